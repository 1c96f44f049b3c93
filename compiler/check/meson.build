compiler_sources += files(
  'calls.cpp',
  'check.cpp',
  'effects.cpp',
  'fold.cpp',
  'formulas.cpp',
  'inherit.cpp',
  'scope.cpp',
  'steps.cpp',
  'strand_steps.cpp',
  'variable_steps.cpp',
)
