format_sources = files(
  'bytes.cpp',
  'text.cpp',
)
format_cold_sources = files(
  'file.cpp',
  'instruction.cpp',
  'pack_reader.cpp',
  'pack_writer.cpp',
  'purity.cpp',
  'verifier.cpp',
)

# Only the program needs this.
disassembler_sources = files('disassembler.cpp')
