// Bytecode as text. Part of the tools, not of the runtime library.
#pragma once

#include <functional>
#include <string>

#include "vm/format/code.h"

namespace spellvm {

// Gives the text of a source line, made fit to print, or "" if the file is not at hand.
using SourceLines = std::function<std::string(const Text& file, uint32_t line)>;

// The code must have been verified.
std::string disassemble(const Code& code, const SourceLines& source_lines = {});

}  // namespace spellvm
