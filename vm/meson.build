subdir('maths')

public_headers = include_directories('include')

# Only xxHash's header is used, so a cross build can take the build machine's. It gets a copy, because it must not see the
# headers beside that one.
xxhash_dep = dependency('libxxhash', required: not meson.is_cross_build())
if not xxhash_dep.found()
  xxhash_header = dependency('libxxhash', native: true).get_variable('includedir') / 'xxhash.h'
  configure_file(input: xxhash_header, output: 'xxhash.h', copy: true)
endif

# CMakeLists.txt reads the lists below whose names end in _flags, and packaging/spellvm.cpp.in has pragmas for them.

# The runtime reports failures as values, so it builds wherever exceptions are turned off. It never reads errno.
vm_flags = ['-fno-exceptions', '-fno-rtti', '-fno-math-errno']
vm_args = cpp.get_supported_arguments(vm_flags)

# SSE4.1 makes floor and % several times as fast. Every x86-64 processor since 2011 has it.
sse4_flags = ['-msse4.1']
if host_machine.cpu_family() == 'x86_64' and get_option('sse4')
  vm_args += cpp.get_supported_arguments(sse4_flags)
endif

# Nothing is ever thrown through the runtime, so its unwind tables, a tenth of its size, only serve debuggers and crash
# reporters. A build with debugging information keeps them.
if host_machine.system() != 'windows' and not get_option('debug')
  vm_args += cpp.get_supported_arguments('-fno-asynchronous-unwind-tables', '-fno-unwind-tables')
endif

# A checked build asserts its invariants, and validates each world after the game's calls.
if get_option('checked').enabled() or (get_option('checked').auto() and get_option('optimization') in ['0', 'g'])
  vm_args += '-DSPELLVM_CHECKED'
endif

subdir('support')
subdir('format')
subdir('interp')
subdir('link')
subdir('sim')
subdir('state')
subdir('api')

# A folder's cold sources read files, prepare spells and keep history. No spell runs them, so they are built for size.
for_size = get_option('optimization') in ['2', '3'] ? ['optimization=s'] : []

# Each library with this option is one translation unit, so that the short calls between its files are inlined.
one_unit = ['unity=on', 'unity_size=100']

# The runtime and the compiler share this.
format_cold_lib = static_library('spellvm-format-cold', format_cold_sources,
  cpp_args: vm_args,
  include_directories: source_root,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: for_size,
  pic: true)
format_lib = static_library('spellvm-format',
  support_sources, maths_sources, format_sources,
  link_whole: format_cold_lib,
  dependencies: xxhash_dep.partial_dependency(compile_args: true, includes: true),
  cpp_args: vm_args,
  include_directories: source_root,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
format_dep = declare_dependency(link_with: format_lib, include_directories: [source_root, public_headers])

disassembler_dep = declare_dependency(
  link_with: static_library('spellvm-disassembler', disassembler_sources,
    dependencies: format_dep,
    build_by_default: false),
  dependencies: format_dep)

# Vectorising packs the interpreter's registers together at every dispatch. Splitting functions only adds to the size. The
# runtime's loops over slots are a few turns long, which a call of memcpy only slows.
runtime_flags = [
  '-Wno-invalid-offsetof', '-Wno-missing-field-initializers',
  '-fno-tree-vectorize', '-fno-slp-vectorize', '-fno-reorder-blocks-and-partition', '-fno-tree-loop-distribute-patterns',
]
runtime_args = vm_args + cpp.get_supported_arguments(runtime_flags)

# Each of these was measured to cost the dispatch loop a fifth of its speed or more: clang merges the handlers' jumps into
# one, and branch protection puts an instruction before every handler.
dispatch_flags = [
  '-fcf-protection=none', '-fno-stack-protector', '-fno-crossjumping', '-fno-gcse',
  '-mllvm=-tail-dup-pred-size=5000', '-mllvm=-tail-dup-succ-size=5000',
]
dispatch_args = cpp.get_supported_arguments(dispatch_flags)
if get_option('dispatch') == 'switch'
  dispatch_args += '-DSPELLVM_SWITCH_DISPATCH'
endif

# Intel's Skylake family does not keep a jump in its decoded cache if the jump touches a 32-byte boundary. The first
# spelling is for the GNU assembler, the second for clang's.
aligned_jump_flags = [
  '-Wa,-mbranches-within-32B-boundaries,-malign-branch=jcc+fused+jmp+call+ret+indirect',
  '-mbranches-within-32B-boundaries',
]
aligned_jumps = cpp.first_supported_argument(aligned_jump_flags)

dispatch_lib = static_library('spellvm-dispatch', dispatch_sources,
  cpp_args: runtime_args + dispatch_args + aligned_jumps,
  include_directories: source_root,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)

threader_lib = static_library('spellvm-threader', threader_sources,
  cpp_args: runtime_args,
  include_directories: source_root,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: for_size,
  pic: true)

world_args = runtime_args + (host_machine.system() == 'windows' ? ['-DSPELL_BUILDING_SHARED'] : [])

# Outside the dispatch loop, padding only adds to the size. So does inlining beyond what the source asks for.
world_args += cpp.get_supported_arguments('-fno-align-jumps', '-fno-align-labels', '-fno-align-loops', '-fno-align-functions',
  '-fno-inline-functions')

runtime_libs = []
# Each part has its sources and its options.
foreach name, part : {
  'link': [interp_sources + link_sources, []],
  'link-cold': [interp_cold_sources + link_cold_sources, for_size],
  'sim': [sim_sources + api_sources, []],
  'state': [state_sources, []],
  'state-cold': [sim_cold_sources + state_cold_sources + api_cold_sources, for_size],
}
  runtime_libs += static_library('spellvm-' + name, part[0],
    cpp_args: world_args,
    include_directories: [source_root, public_headers],
    gnu_symbol_visibility: 'inlineshidden',
    override_options: one_unit + part[1],
    pic: true)
endforeach

runtime_libs += [dispatch_lib, threader_lib, format_lib]
spellvm_static = static_library('spellvm', link_whole: runtime_libs, kwargs: as_static_library)
spellvm_shared = can_share ? shared_library('spellvm', link_whole: runtime_libs, kwargs: as_shared_library) : spellvm_static
install_subdir('include/spellvm', install_dir: get_option('includedir'))

spellvm_dep = declare_dependency(link_with: spellvm_static, include_directories: public_headers)
