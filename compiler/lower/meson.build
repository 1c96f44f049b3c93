compiler_sources += files(
  'folding.cpp',
  'hoisting.cpp',
  'inlining.cpp',
  'liveness.cpp',
)
