api_sources = files(
  'calls.cpp',
  'commands.cpp',
  'typed_callbacks.cpp',
)
api_cold_sources = files(
  'basics.cpp',
  'inspection.cpp',
  'questions.cpp',
  'standard_engine.cpp',
  'state.cpp',
  'worlds.cpp',
)
