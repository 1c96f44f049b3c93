project('spellvm', 'c', 'cpp',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: [
    'buildtype=release', 'optimization=2', 'default_library=both', 'c_std=c99', 'cpp_std=c++20', 'warning_level=2'])

cpp = meson.get_compiler('cpp')

# A fused multiply-add rounds once, not twice, so results would depend on the processor.
add_project_arguments(cpp.get_supported_arguments('-ffp-contract=off'), language: ['c', 'cpp'])

# Lets the linker drop the functions that a library or a game does not use.
add_project_arguments(cpp.get_supported_arguments('-ffunction-sections', '-fdata-sections'), language: 'cpp')

if host_machine.system() == 'windows'
  # Without these, <windows.h> turns words such as max into macros, and MSVC reads our text and macros in its old ways.
  add_project_arguments('-DNOMINMAX=1', '-DWIN32_LEAN_AND_MEAN', '-D_CRT_SECURE_NO_WARNINGS',
    cpp.get_supported_arguments('/utf-8', '/Zc:preprocessor', '/bigobj', '-Wa,-mbig-obj'), language: 'cpp')
endif

source_root = include_directories('.')

# Hidden visibility does not reach the standard library's templates, so the shared libraries have a version script too.
# Giving code and constants pages of their own would add several of padding.
shared_link_args = cpp.get_supported_link_arguments('-Wl,--gc-sections', '-Wl,-z,noseparate-code',
  '-Wl,--version-script=' + meson.current_source_dir() / 'packaging/exports.map')

# The program, the tests and a game's own build may each ask for either kind of library, so both are declared.
# default_library says which are built unasked, and installed. Emscripten has only the static kind.
can_share = host_machine.system() != 'emscripten'
installs_shared = can_share and get_option('default_library') != 'static'
installs_static = not can_share or get_option('default_library') != 'shared'
as_static_library = {'install': installs_static, 'build_by_default': installs_static, 'pic': true}
as_shared_library = {
  'install': installs_shared,
  'build_by_default': installs_shared,
  'link_args': shared_link_args,
  'version': meson.project_version(),
}

subdir('vm')
if get_option('compiler')
  subdir('stdlib')
  subdir('compiler')
  subdir('tools')

  # Declared here, so that it is built at the top of the build folder.
  spellvm_exe = executable('spellvm', cli_sources,
    link_whole: cli_main,
    dependencies: [lsp_dep, dap_dep, scene_dep, disassembler_dep],
    override_options: in_few_units,
    install: true)

  if get_option('tests') and not meson.is_subproject()
    subdir('tests')
    subdir('examples')
    subdir('bench')
  endif
endif
subdir('packaging')
