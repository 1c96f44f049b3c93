api_sources = files(
  'basics.cpp',
  'calls.cpp',
  'commands.cpp',
  'inspection.cpp',
  'standard_engine.cpp',
  'state.cpp',
  'worlds.cpp',
)
