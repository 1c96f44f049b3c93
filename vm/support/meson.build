support_sources = files(
  'region.cpp',
  'heap.cpp',
  'message.cpp',
  'serial_index.cpp',
)
