# How games find the libraries: as a Meson subproject, by pkg-config, and by CMake's find_package.
fs = import('fs')
pkgconfig = import('pkgconfig')

# What a C program must add to link the static libraries.
cpp_libraries = []
if cpp.get_argument_syntax() != 'msvc'
  cpp_libraries = [cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') == '' ? '-lstdc++' : '-lc++', '-lm']
endif

packages = {'spellvm': {
  'description': 'An embeddable virtual machine for game abilities',
  'libraries': spellvm_libs,
  'headers': public_headers,
  'private': cpp_libraries,
}}

if get_option('compiler')
  # As flags, since Requires.private would make the users of the shared library install these packages too.
  third_party = cpp.get_supported_link_arguments('-pthread')
  pkg_config = find_program('pkg-config', required: false)
  foreach each : compiler_deps
    if pkg_config.found() and each.type_name() == 'pkgconfig'
      third_party += run_command(pkg_config, '--static', '--libs-only-L', '--libs-only-l', each.name(), check: true,
        env: {'PKG_CONFIG_PATH': ':'.join(get_option('pkg_config_path'))}).stdout().split()
    endif
  endforeach
  packages += {'spellvm-compiler': {
    'description': 'Compiles JSON spells to packs for spellvm',
    'libraries': compiler_lib,
    'headers': compiler_headers,
    'private': third_party + cpp_libraries,
  }}
endif

cmake_targets = []
foreach name, package : packages
  shared = package['libraries'].get_shared_lib()
  static = package['libraries'].get_static_lib()
  headers = package['headers']
  meson.override_dependency(name, declare_dependency(link_with: shared, include_directories: headers), static: false)
  meson.override_dependency(name, declare_dependency(link_with: static, include_directories: headers), static: true)

  pkgconfig.generate(name: name, description: package['description'],
    libraries: ['-L${libdir}', '-l' + name],
    libraries_private: package['private'])

  cmake_targets += '_spellvm_import(@0@ "@1@" "@2@")'.format(
    name.split('-')[-1], name, ';'.join([fs.name(static.full_path())] + package['private']))
endforeach

# Meson's own module for these two files would make every build need CMake.
libdir = get_option('prefix') / get_option('libdir')
foreach file : ['spellvm-config.cmake', 'spellvm-config-version.cmake']
  configure_file(input: file + '.in', output: file, format: 'cmake@', install_dir: get_option('libdir') / 'cmake/spellvm',
    configuration: {
      'VERSION': meson.project_version(),
      'POINTER_SIZE': cpp.sizeof('void*'),
      'LIBDIR': libdir,
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'TARGETS': '\n'.join(cmake_targets),
    })
endforeach
