link_sources = files(
  'prepared_spell.cpp',
  'texts.cpp',
  'value.cpp',
)
link_cold_sources = files(
  'binding.cpp',
  'call_site.cpp',
  'description.cpp',
  'loaded_spells.cpp',
  'pack.cpp',
)
