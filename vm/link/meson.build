link_sources = files(
  'texts.cpp',
  'value.cpp',
)
link_cold_sources = files(
  'binding.cpp',
  'call_site.cpp',
  'loaded_spells.cpp',
  'pack.cpp',
)
