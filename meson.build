project('spellvm', 'c', 'cpp',
  version: '1.0.0',
  meson_version: '>= 1.0',
  default_options: ['buildtype=release', 'optimization=2', 'c_std=c99', 'cpp_std=c++20', 'warning_level=2'])

cpp = meson.get_compiler('cpp')

# A fused multiply-add rounds once, not twice, so results would depend on the processor.
add_project_arguments(cpp.get_supported_arguments('-ffp-contract=off'), language: ['c', 'cpp'])

source_root = include_directories('.')

subdir('vm')
if get_option('compiler')
  subdir('stdlib')
  subdir('compiler')
  if get_option('tests') and not meson.is_subproject()
    subdir('tests')
    subdir('bench')
  endif
endif
