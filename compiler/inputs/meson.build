compiler_sources += files(
  'csv.cpp',
  'folders.cpp',
  'input_set.cpp',
  'local_values.cpp',
  'spell_index.cpp',
  'stand_in.cpp',
  'tuning.cpp',
  'tuning_values.cpp',
)
