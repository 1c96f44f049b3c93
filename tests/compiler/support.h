// What the compiler's tests share. In their JSON a backtick stands for a double quote, which keeps it readable.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "vm/format/code.h"

namespace spellvm::compiler {

std::string json(std::string text);
std::string repeated(const std::string& text, size_t count);

// The pattern `count` times, with # as the number and @ as the one after it.
std::string numbered(const std::string& pattern, size_t count);

// Compiles files named a.json, b.json, ... If they have no errors, reads the pack back, which verifies it.
struct Compiled {
  explicit Compiled(const std::vector<std::string>& files, const std::string& host = "{}");

  // The diagnostics' codes, with spaces between.
  std::string codes() const;

  // The opcodes of one function of the first spell, with spaces between.
  std::string opcodes(size_t function = 0) const;

  std::vector<Diagnostic> diagnostics;
  std::vector<uint8_t> pack;
  Region region;
  std::span<const Code> spells;
};

inline Compiled compile(const std::string& spell) { return Compiled({spell}); }

// A spell that only logs the formula, with a param of each of the usual types.
std::string logging(const std::string& formula);

}  // namespace spellvm::compiler
