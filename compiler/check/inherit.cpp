#include "compiler/check/inherit.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// Goes depth first with a stack of its own, since a chain of bases may be as long as the list of files.
class Linker {
 public:
  Linker(Program& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics), nodes_(program.spells.size()) {}

  void link(size_t first) {
    if (nodes_[first].seen) return;
    enter(first);
    while (!path_.empty()) {
      const size_t number = path_.back();
      const std::vector<SpellFile::Base>& bases = program_.files[number].bases;
      if (nodes_[number].next_base < bases.size()) {
        follow(number, bases[nodes_[number].next_base++]);
      } else {
        leave(number);
      }
    }
  }

 private:
  struct Node {
    bool seen = false;
    bool on_path = false;
    size_t next_base = 0;
    uint32_t depth = 0;
  };

  void enter(size_t number) {
    nodes_[number].seen = nodes_[number].on_path = true;
    path_.push_back(number);
  }

  void follow(size_t heir, const SpellFile::Base& base) {
    const auto found = program_.spell_numbers.find(base.name);
    if (found == program_.spell_numbers.end()) {
      report_unknown_spell(program_, base.name, base.place, diagnostics_);
    } else if (nodes_[found->second].on_path) {
      const std::string through = found->second == heir ? "" : " through " + in_quotes(base.name);
      diagnostics_.error(base.place, "extends", in_quotes(program_.files[heir].name) + " extends itself" + through,
                         "move what the spells share into a base of their own");
    } else if (!nodes_[found->second].seen) {
      enter(found->second);
    }
  }

  // A spell whose base has no lineage gets none either, and no further error.
  void leave(size_t number) {
    path_.pop_back();
    Node& node = nodes_[number];
    node.on_path = false;
    const SpellFile& file = program_.files[number];
    std::vector<const SpellFile*> lineage;
    absl::flat_hash_set<const SpellFile*> merged;
    for (const SpellFile::Base& name : file.bases) {
      const Spell* base = program_.find_spell(name.name);
      if (base == nullptr || base->lineage.empty()) return;
      node.depth = std::max(node.depth, nodes_[program_.spell_numbers[name.name]].depth + 1);
      if (node.depth > kMaxExtendsDepth) {
        return diagnostics_.error(name.place, "limit",
                                  "extends goes deeper than the limit of " + std::to_string(kMaxExtendsDepth),
                                  "merge some of the bases");
      }
      for (const SpellFile* ancestor : base->lineage) {
        if (merged.insert(ancestor).second) lineage.push_back(ancestor);
      }
    }
    lineage.push_back(&file);
    if (!file.broken) program_.spells[number].lineage = std::move(lineage);
  }

  Program& program_;
  Diagnostics& diagnostics_;
  std::vector<Node> nodes_;
  std::vector<size_t> path_;
};

}  // namespace

void link_spells(Program& program, Diagnostics& diagnostics) {
  for (const SpellFile& file : program.files) {
    const auto [first, is_new] = program.spell_numbers.try_emplace(file.name, program.spells.size());
    program.spells.emplace_back().file = &file;
    const SpellFile& other = program.files[first->second];
    if (!is_new && !file.broken && !other.broken) {
      diagnostics.error(file.place, "name-in-use",
                        "there is already a spell named " + in_quotes(file.name) + ", in " + other.place.source->name(),
                        R"(give one of them another "name")");
    }
  }
  Linker linker(program, diagnostics);
  for (size_t number = 0; number < program.spells.size(); ++number) linker.link(number);
}

void report_unknown_spell(const Program& program, std::string_view name, const Place& place, Diagnostics& diagnostics) {
  Closest closest(name.ends_with(".json") ? name.substr(0, name.size() - 5) : name);
  if (diagnostics.worth_a_search(place)) {
    for (const SpellFile& file : program.files) closest.consider(file.name);
  }
  diagnostics.error(place, "unknown-spell", "there is no spell named " + in_quotes(name),
                    closest.hint(name.ends_with(".json") ? "a spell's name has no .json"
                                                         : "compile its file together with this one"));
}

}  // namespace spellvm::compiler
