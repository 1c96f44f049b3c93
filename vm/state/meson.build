state_sources = files(
  'cast_reader.cpp',
  'cast_writer.cpp',
  'checksum.cpp',
  'codec.cpp',
  'history.cpp',
  'recorder.cpp',
  'replay.cpp',
  'save_reader.cpp',
  'snapshot.cpp',
  'state_writer.cpp',
)
