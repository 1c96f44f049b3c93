compiler_sources += files(
  'deep_stack.cpp',
  'diagnostics.cpp',
  'paths.cpp',
  'source.cpp',
  'text.cpp',
)
