compiler_sources += files(
  'deep_stack.cpp',
  'diagnostics.cpp',
  'source.cpp',
  'text.cpp',
)
