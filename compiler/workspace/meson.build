compiler_sources += files(
  'queries.cpp',
  'workspace.cpp',
)
