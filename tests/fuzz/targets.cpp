// libFuzzer's entry points. FUZZ_TARGET says what the input is, and FUZZ_SEEDS where to leave seeds, if anywhere.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <spellvm/compiler.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "tests/fuzz/game.h"

namespace spellvm::fuzz {
namespace {

// What a formula can name. It takes the place of the @.
constexpr const char* kFormulaSpell = R"(formula.json
{"params": {"x": 2.5, "n": 3, "yes": true, "word": "fire", "xs": [3, 1, 2], "v": {"type": "vec3", "default": [1, 2, 3]}},
 "steps": [{"op": "log", "value": "@"}]})";

std::string text_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

// Form feeds part the files, and the first line of each is its name.
void compile_and_play(const std::string& files) {
  spell_compiler* compiler = nullptr;
  spell_compiler_create(&compiler);
  for (const absl::string_view file : absl::StrSplit(files, '\f')) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(file, absl::MaxSplits('\n', 1));
    const auto& [name, json] = parts;
    const auto add = name.ends_with(".host.json") ? spell_compiler_add_host : spell_compiler_add_spell;
    add(compiler, name.c_str(), json.data(), json.size());
  }
  const void* pack = nullptr;
  size_t size = 0;
  if (spell_compile(compiler, &pack, &size) == SPELL_OK) play_pack({static_cast<const uint8_t*>(pack), size});
  spell_compiler_report(compiler);
  spell_compiler_destroy(compiler);
}

void play_json(Bytes bytes) { compile_and_play(text_of(bytes)); }

void play_formula(Bytes bytes) {
  const std::string formula = absl::StrReplaceAll(text_of(bytes), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}});
  compile_and_play(absl::StrReplaceAll(kFormulaSpell, {{"@", formula}}));
}

void (*target)(Bytes) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const std::map<std::string, void (*)(Bytes)> targets = {{"json", play_json},
                                                          {"formula", play_formula},
                                                          {"pack", play_pack},
                                                          {"save", play_save},
                                                          {"recording", play_recording}};
  const char* name = std::getenv("FUZZ_TARGET");
  if (name == nullptr || !targets.contains(name)) {
    std::fputs("Set FUZZ_TARGET to json, formula, pack, save or recording.\n", stderr);
    std::exit(2);
  }
  target = targets.at(name);
  keep_seeds_in(std::getenv("FUZZ_SEEDS"));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  target({data, size});
  return 0;
}

}  // namespace spellvm::fuzz
