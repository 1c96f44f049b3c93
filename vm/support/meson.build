support_sources = files(
  'arena.cpp',
  'heap.cpp',
  'message.cpp',
  'serial_index.cpp',
)
