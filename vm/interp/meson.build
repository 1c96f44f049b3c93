interp_sources = files(
  'general.cpp',
  'lists.cpp',
  'memory.cpp',
)
interp_cold_sources = files(
  'accumulator.cpp',
  'forms.cpp',
  'selector.cpp',
)

# These two have flags of their own, and the tests build them in other ways as well.
dispatch_sources = files('interpreter.cpp')
threader_sources = files('threader.cpp')
