// The compiler's speed, from text in memory to a pack.
#include <absl/strings/substitute.h>

#include <iterator>

#include "bench/harness.h"
#include "bench/ours/workloads.h"
#include "bench/ours/world.h"

namespace spellvm::bench {
namespace {

// Copies of the spells in workloads/, each under a name of its own.
std::vector<SourceFile> many_files(int count) {
  const SourceFile originals[] = {workload_file("compute/targeting"), workload_file("compute/damage_formula"),
                                  workload_file("state/ward"), workload_file("compute/cone_sweep"),
                                  workload_file("game/fireball")};
  std::vector<SourceFile> files;
  files.reserve(count);
  for (int index = 0; index < count; ++index) {
    files.push_back({"spell" + std::to_string(index) + ".json", originals[index % std::size(originals)].text});
  }
  return files;
}

// One spell, whose constants and strings all differ.
std::vector<SourceFile> many_steps(int count) {
  constexpr char kFiveSteps[] = R"json(,
      {"op": "set", "name": "total", "value": "min(total + target.health * 0.1, $0)"},
      {"op": "if", "cond": "total > 50", "then": [
        {"op": "play_sfx", "path": "sfx/$0.ogg"},
        {"op": "deal_damage", "amount": "total"}
      ]},
      {"op": "wait", "seconds": 0.1})json";
  std::string text = R"([{"op": "let", "name": "total", "value": 0})";
  for (int step = 0; step < count; step += 5) absl::SubstituteAndAppend(&text, kFiveSteps, step);
  return {{"long.json", text + "]"}};
}

class Compiling : public Workload {
 public:
  Compiling(const std::function<std::vector<SourceFile>()>& make_files, int items)
      : files_(make_files()), items_(items) {}

  void run_slice() override { compile(files_); }

  Figures figures() override {
    size_t bytes = 0;
    for (const SourceFile& file : files_) bytes += file.text.size();
    return {{"items", items_}, {"files", files_.size()}, {"bytes", bytes}};
  }

 private:
  std::vector<SourceFile> files_;
  int items_;
};

}  // namespace

void add_compiler_workloads() {
  add<Compiling>(
      "compile_library", [] { return files_in("stdlib/spells"); }, 1);
  for (const int count : {100, 1'000}) {
    add<Compiling>(
        "compile_files/" + std::to_string(count), [=] { return many_files(count); }, count);
  }
  for (const int count : {1'000, 10'000}) {
    add<Compiling>(
        "compile_steps/" + std::to_string(count), [=] { return many_steps(count); }, count);
  }
}

}  // namespace spellvm::bench
