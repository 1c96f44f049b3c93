subdir('maths')

public_headers = include_directories('include')
cpp.has_header('xxhash.h', required: true)

# The runtime reports failures as values, so it builds wherever exceptions are turned off. It never reads errno.
vm_args = cpp.get_supported_arguments('-fno-exceptions', '-fno-rtti', '-fno-math-errno')

# What the runtime and the compiler share.
format_lib = static_library('spellvm-format',
  maths_sources,
  'format/bytes.cpp',
  'format/file.cpp',
  'format/instruction.cpp',
  'format/pack_reader.cpp',
  'format/pack_writer.cpp',
  'format/text.cpp',
  'format/verifier.cpp',
  'maths/arithmetic.cpp',
  'support/arena.cpp',
  'support/message.cpp',
  cpp_args: vm_args,
  include_directories: source_root,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
format_dep = declare_dependency(link_with: format_lib, include_directories: [source_root, public_headers])

disassembler_dep = declare_dependency(
  link_with: static_library('spellvm-disassembler', 'format/disassembler.cpp',
    dependencies: format_dep,
    build_by_default: false),
  dependencies: format_dep)
