compiler_sources += files(
  'inlining.cpp',
)
