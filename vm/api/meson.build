api_sources = files(
  'calls.cpp',
  'commands.cpp',
  'standard_engine.cpp',
  'typed_callbacks.cpp',
  'worlds.cpp',
)
api_cold_sources = files(
  'basics.cpp',
  'inspection.cpp',
  'questions.cpp',
  'state.cpp',
)
