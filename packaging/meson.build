# How games find the libraries: as a Meson subproject, by pkg-config, and by CMake's find_package.
fs = import('fs')
pkgconfig = import('pkgconfig')

install_data('../LICENSE', '../NOTICES.txt', install_dir: get_option('datadir') / 'doc/spellvm')
if not meson.is_subproject()
  meson.add_dist_script('one_file.py', '--dist')
endif

# What a C program must add to link the static libraries.
cpp_libraries = []
if cpp.get_argument_syntax() != 'msvc'
  cpp_libraries = [cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') == '' ? '-lstdc++' : '-lc++', '-lm']
endif

packages = {'spellvm': {
  'description': 'An embeddable virtual machine for game abilities',
  'shared': spellvm_shared,
  'static': spellvm_static,
  'headers': public_headers,
  'private': cpp_libraries,
}}

if get_option('compiler')
  # As flags, since Requires.private would make the users of the shared library install these packages too.
  third_party = cpp.get_supported_link_arguments('-pthread')
  pkg_config = find_program('pkg-config', required: false)
  names = []
  foreach each : compiler_deps
    names += each.type_name() == 'pkgconfig' ? each.name() : []
  endforeach
  # Asked for all of them at once, pkg-config puts each archive before those that it needs.
  if pkg_config.found() and names.length() > 0
    third_party += run_command(pkg_config, '--static', '--libs-only-L', '--libs-only-l', names, check: true,
      env: {'PKG_CONFIG_PATH': ':'.join(get_option('pkg_config_path'))}).stdout().split()
  endif
  packages += {'spellvm-compiler': {
    'description': 'Compiles JSON spells to packs for spellvm',
    'shared': compiler_shared,
    'static': compiler_static,
    'headers': compiler_headers,
    'private': third_party + cpp_libraries,
  }}
endif

major_version = meson.project_version().split('.')[0]
cmake_targets = {}
foreach name, package : packages
  # The first of these also answers a dependency() that asks for neither kind.
  foreach kind : installs_shared ? ['shared', 'static'] : ['static', 'shared']
    meson.override_dependency(name, declare_dependency(link_with: package[kind], include_directories: package['headers']),
      static: kind == 'static')
  endforeach

  # Without the shared library, a program needs the private flags whether or not it asks for them.
  pkgconfig.generate(name: name, description: package['description'],
    libraries: ['-L${libdir}', '-l' + name] + (installs_shared ? [] : package['private']),
    libraries_private: installs_shared ? package['private'] : [])

  target = name.split('-')[-1]
  archive = 'STATIC FILE @0@ NEEDS "@1@"'.format(fs.name(package['static'].full_path()), '" "'.join(package['private']))
  if not installs_shared
    cmake_targets += {target: archive}
  else
    if host_machine.system() in ['windows', 'cygwin']
      link_name = 'IMPLIB ' + (cpp.get_argument_syntax() == 'msvc' ? name + '.lib' : 'lib@0@.dll.a'.format(name))
    elif host_machine.system() == 'darwin'
      link_name = ''
    else
      link_name = 'SONAME lib@0@.so.@1@'.format(name, major_version)
    endif
    cmake_targets += {target: 'SHARED FILE @0@ @1@'.format(fs.name(package['shared'].full_path()), link_name)}
  endif
  if installs_static
    cmake_targets += {target + '-static': archive}
  endif
endforeach

cmake_imports = []
foreach target, library : cmake_targets
  cmake_imports += '_spellvm_import(@0@ @1@)'.format(target, library)
endforeach

# Meson's own module for these two files would make every build need CMake.
foreach file : ['spellvm-config.cmake', 'spellvm-config-version.cmake']
  configure_file(input: file + '.in', output: file, format: 'cmake@', install_dir: get_option('libdir') / 'cmake/spellvm',
    configuration: {
      'VERSION': meson.project_version(),
      'POINTER_SIZE': cpp.sizeof('void*'),
      'BINDIR': get_option('prefix') / get_option('bindir'),
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'TARGETS': '\n'.join(cmake_imports),
      'COMPONENTS': ', '.join(cmake_targets.keys()),
    })
endforeach
