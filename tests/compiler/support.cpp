#include "tests/compiler/support.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "compiler/compile.h"
#include "vm/format/pack.h"

namespace spellvm::compiler {

std::string json(std::string text) {
  std::replace(text.begin(), text.end(), '`', '"');
  return text;
}

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

std::string numbered(const std::string& pattern, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    for (const char c : pattern)
      text += c == '#' || c == '@' ? std::to_string(i + (c == '@' ? 1 : 0)) : std::string(1, c);
  }
  return text;
}

std::string logging(const std::string& formula) {
  return "{`params`: {`n`: 3, `b`: true, `s`: `x`, `xs`: [1, 2]}, `steps`: [{`op`: `log`, `value`: `" + formula +
         "`}]}";
}

Compiled::Compiled(const std::vector<std::string>& files, const std::string& host) {
  Compiler compiler;
  compiler.add_host("game.host.json", json(host));
  for (size_t i = 0; i < files.size(); ++i) {
    compiler.add_spell((i < 26 ? std::string(1, static_cast<char>('a' + i)) : std::to_string(i)) + ".json",
                       json(files[i]));
  }
  pack = compiler.build().value_or(std::vector<uint8_t>());
  diagnostics = compiler.diagnostics().sorted();
  std::erase_if(diagnostics, [](const Diagnostic& found) { return found.severity == Severity::Warning; });
  if (compiler.diagnostics().error_count() == 0) diagnostics.clear();  // a note may count further warnings
  REQUIRE(pack.empty() != diagnostics.empty());
  if (pack.empty()) return;
  Message error;
  read_pack(pack, region, spells, error);
  REQUIRE(std::string(error.view()).empty());
}

std::string Compiled::codes() const {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : " ") + diagnostic.code;
  return text;
}

std::string Compiled::opcodes(size_t function) const {
  if (!diagnostics.empty()) return render(diagnostics[0]);
  std::string text;
  for (const Instruction& instruction : spells[0].functions[function].instructions) {
    text += (text.empty() ? "" : " ") + std::string(info_of(instruction.opcode).name);
  }
  return text;
}

}  // namespace spellvm::compiler
