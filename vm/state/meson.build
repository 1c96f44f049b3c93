state_sources = files(
  'cast_writer.cpp',
  'checksum.cpp',
  'encoder.cpp',
  'snapshot.cpp',
  'state_writer.cpp',
)
state_cold_sources = files(
  'cast_reader.cpp',
  'decoder.cpp',
  'history.cpp',
  'recorder.cpp',
  'replay.cpp',
  'save_reader.cpp',
  'saved_clocks.cpp',
  'saved_ops.cpp',
)
