format_sources = files(
  'bytes.cpp',
  'file.cpp',
  'instruction.cpp',
  'pack_reader.cpp',
  'pack_writer.cpp',
  'text.cpp',
  'verifier.cpp',
)

# Only the program needs this.
disassembler_sources = files('disassembler.cpp')
