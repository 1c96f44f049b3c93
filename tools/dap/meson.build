dap_sources = files(
  'adapter.cpp',
  'breakpoints.cpp',
  'cursor.cpp',
  'launch.cpp',
  'views.cpp',
)

dap_dep = declare_dependency(
  link_with: static_library('spellvm-dap', dap_sources, dependencies: scene_dep, override_options: in_few_units),
  dependencies: scene_dep)
