link_sources = files(
  'binding.cpp',
  'call_site.cpp',
  'loaded_spells.cpp',
  'pack.cpp',
  'texts.cpp',
  'value.cpp',
)
