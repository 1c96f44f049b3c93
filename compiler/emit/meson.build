compiler_sources += files(
  'builder.cpp',
  'builtins.cpp',
  'casts.cpp',
  'conditions.cpp',
  'emit.cpp',
  'emitter.cpp',
  'formulas.cpp',
  'jumps.cpp',
  'loops.cpp',
  'steps.cpp',
  'strands.cpp',
  'tables.cpp',
)
