compiler_sources += files(
  'diagnostics.cpp',
  'source.cpp',
  'text.cpp',
)
