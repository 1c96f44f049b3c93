compiler_deps = [
  dependency('simdjson', include_type: 'system'),
  dependency('absl_strings', include_type: 'system'),
  dependency('absl_str_format', include_type: 'system'),
  dependency('absl_flat_hash_map', include_type: 'system'),
  dependency('threads'),
]

standard_host = configure_file(
  input: 'workspace/standard_host.cpp.in',
  output: 'standard_host.cpp',
  configuration: {'TEXT': import('fs').read('../stdlib/engine/standard.host.json')})

# Each folder adds its own files, and includes only from the folders before it.
compiler_sources = files('compile.cpp')
subdir('source')
subdir('syntax')
subdir('check')
subdir('lint')
subdir('lower')
subdir('emit')
subdir('workspace')
subdir('inputs')

# Reading the headers is most of the work of compiling these files, so they go in a few units.
in_few_units = ['unity=on', 'unity_size=13']

compiler_core = static_library('compiler-core', compiler_sources, standard_host,
  include_directories: source_root,
  dependencies: [format_dep, compiler_deps],
  gnu_symbol_visibility: 'inlineshidden',
  override_options: in_few_units,
  pic: true)

# The C++ side of the compiler, for the spellvm program and the tests.
compiler_internal_dep = declare_dependency(
  link_with: compiler_core,
  include_directories: source_root,
  dependencies: [format_dep, compiler_deps])

compiler_headers = [include_directories('include'), public_headers]
compiler_api = static_library('compiler-api', 'api.cpp',
  cpp_args: '-DSPELL_BUILDING_SHARED',
  include_directories: [source_root, compiler_headers],
  dependencies: compiler_deps,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
compiler_parts = {'link_whole': [compiler_api, compiler_core, format_lib], 'dependencies': compiler_deps}
compiler_static = static_library('spellvm-compiler', kwargs: compiler_parts + as_static_library)
# The Python and C# packages put simdjson and Abseil beside this library, where an old-style RPATH finds them and what
# they need in turn. Installing removes it.
beside_itself = {
  'build_rpath': host_machine.system() == 'linux' ? '$ORIGIN' : '',
  'link_args': shared_link_args + cpp.get_supported_link_arguments('-Wl,--disable-new-dtags'),
}
compiler_shared = compiler_static
if can_share
  compiler_shared = shared_library('spellvm-compiler', kwargs: compiler_parts + as_shared_library + beside_itself)
endif
install_headers('include/spellvm/compiler.h', subdir: 'spellvm')

compiler_dep = declare_dependency(link_with: compiler_shared, include_directories: compiler_headers)
