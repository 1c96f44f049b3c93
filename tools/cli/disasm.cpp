#include <absl/strings/str_split.h>

#include <filesystem>
#include <map>
#include <memory>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "vm/format/disassembler.h"

namespace spellvm::tools {
namespace {

// The files that a pack was built from, as far as they are still there.
class SourceFiles {
 public:
  std::string line(const std::string& path, uint32_t number) {
    const auto [entry, is_new] = sources_.try_emplace(path);
    if (is_new) entry->second = open(path);
    const compiler::Source* source = entry->second.get();
    if (source == nullptr || number == 0 || number > source->locate(source->text().size()).line) return "";
    return excerpt_of(source->line(number));
  }

 private:
  // A pack may be a stranger's, so it gets to show no other kind of file.
  static std::unique_ptr<compiler::Source> open(const std::string& path) {
    std::error_code error;
    std::string text;
    if (!has_suffix(path, kJsonSuffix) || !std::filesystem::is_regular_file(compiler::path_of(path), error))
      return nullptr;
    if (compiler::read_file(path, text)) return nullptr;
    return std::make_unique<compiler::Source>(path, std::move(text));
  }

  static std::string excerpt_of(std::string_view line) {
    constexpr size_t kMostBytes = 160;
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.size() <= kMostBytes) return compiler::harmless(line);
    size_t end = kMostBytes;
    while (end > 0 && compiler::is_continuation_byte(line[end])) --end;
    return compiler::harmless(line.substr(0, end)) + "...";
  }

  std::map<std::string, std::unique_ptr<compiler::Source>> sources_;
};

// The names and texts in a pack may hold anything, such as characters that reverse the rest of a line.
void print_listing(const std::string& listing) {
  const std::vector<std::string> lines = absl::StrSplit(listing, '\n');
  for (const std::string& line : lines) print(compiler::harmless(line) + (&line == &lines.back() ? "" : "\n"));
}

}  // namespace

Exit disasm(const DisasmOptions& options) {
  Files files;
  const Project project = load_spells(files, options.paths, options.references);

  Region memory;
  const std::span<const Code> spells = code_of(project, memory);
  SourceFiles sources;
  const auto source_line = [&](const Text& file, uint32_t line) {
    return sources.line(std::string(file.view()), line);
  };
  for (const Code& spell : spells)
    print_listing((&spell == spells.data() ? "" : "\n") + disassemble(spell, source_line));
  return Exit::Success;
}

}  // namespace spellvm::tools
