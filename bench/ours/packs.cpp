#include "bench/ours/packs.h"

#include <spellvm/compiler.h>

#include <set>
#include <stdexcept>

#include "bench/harness.h"

namespace spellvm::bench {

SourceFile workload_file(const std::string& name) { return {name + ".json", read_file(workload_path(name + ".json"))}; }

std::vector<SourceFile> files_in(const std::string& folder) {
  using Walk = std::filesystem::recursive_directory_iterator;
  const std::set<std::filesystem::path> sorted(Walk(source_root() / folder), Walk());
  std::vector<SourceFile> files;
  for (const std::filesystem::path& path : sorted) {
    if (path.extension() != ".json" || path.stem().extension() == ".scene") continue;
    files.push_back({path.filename().string(), read_file(path)});
  }
  return files;
}

std::string compile(const std::vector<SourceFile>& files) {
  spell_compiler* compiler = nullptr;
  spell_compiler_create(&compiler);
  const std::unique_ptr<spell_compiler, decltype(&spell_compiler_destroy)> owner(compiler, spell_compiler_destroy);
  for (const SourceFile& file : files) {
    const auto add = file.name.ends_with(".host.json") ? spell_compiler_add_host : spell_compiler_add_spell;
    add(compiler, file.name.c_str(), file.text.data(), file.text.size());
  }
  const void* bytes = nullptr;
  size_t size = 0;
  if (spell_compile(compiler, &bytes, &size) != SPELL_OK) throw std::runtime_error(spell_compiler_report(compiler));
  return {static_cast<const char*>(bytes), size};
}

Pack open_pack(const std::vector<SourceFile>& files) {
  const std::string bytes = compile(files);
  spell_pack* pack = nullptr;
  spell_message error;
  if (spell_pack_open(bytes.data(), bytes.size(), nullptr, &pack, &error) != SPELL_OK) {
    throw std::runtime_error(error.text);
  }
  return {pack, spell_pack_close};
}

}  // namespace spellvm::bench
