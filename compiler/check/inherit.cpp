#include "compiler/check/inherit.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

bool is_stand_in(const CheckedSpell& spell) { return spell.file->place.source->name().starts_with(kStandInPrefix); }

// Goes depth first with a stack of its own, since a chain of bases may be as long as the list of files.
class Linker {
 public:
  Linker(const SpellSet& spells, CopyBudget& copies) : spells_(spells), copies_(copies) {}

  void link(CheckedSpell& first) {
    if (first.is_linked) return;
    enter(first);
    while (!path_.empty()) {
      Visit& visit = path_.back();
      const std::vector<NameNode>& bases = visit.spell->file->bases;
      if (visit.next_base < bases.size()) {
        follow(*visit.spell, bases[visit.next_base++]);
      } else {
        leave(*visit.spell);
      }
    }
  }

 private:
  struct Visit {
    CheckedSpell* spell;
    size_t next_base = 0;
  };

  void enter(CheckedSpell& spell) {
    on_path_.insert(&spell);
    path_.push_back({&spell});
  }

  void follow(CheckedSpell& heir, const NameNode& name) {
    CheckedSpell* base = spells_.find_spell(name.text);
    if (base == nullptr) {
      report_unknown_spell(spells_, name.text, name.place, heir.diagnostics);
    } else if (is_stand_in(*base)) {
      heir.diagnostics.error(name.place, "unknown-spell",
                             in_quotes(name.text) + " is in a pack, so it can be cast but not extended",
                             "give its spell file instead");
    } else if (on_path_.contains(base)) {
      const std::string through = base == &heir ? "" : " through " + in_quotes(name.text);
      heir.diagnostics.error(name.place, "extends", in_quotes(heir.name()) + " extends itself" + through,
                             "move what the spells share into a base of their own");
    } else if (!base->is_linked) {
      enter(*base);
    }
  }

  // A spell whose base has no lineage gets none either, and no further error.
  void leave(CheckedSpell& spell) {
    path_.pop_back();
    on_path_.erase(&spell);
    spell.is_linked = true;
    std::vector<const SpellFile*> lineage;
    absl::flat_hash_set<const SpellFile*> merged;
    for (const NameNode& name : spell.file->bases) {
      const CheckedSpell* base = spells_.find_spell(name.text);
      if (base == nullptr || base->lineage.empty() || is_stand_in(*base)) return;
      spell.depth = std::max(spell.depth, base->depth + 1);
      if (spell.depth > kMaxExtendsDepth) {
        return spell.diagnostics.error(name.place, "limit",
                                       "extends goes deeper than the limit of " + std::to_string(kMaxExtendsDepth),
                                       "merge some of the bases");
      }
      if (!copies_.spend(base->lineage.size(), name.place, spell.diagnostics)) return;
      for (const SpellFile* ancestor : base->lineage) {
        if (merged.insert(ancestor).second) lineage.push_back(ancestor);
      }
    }
    lineage.push_back(spell.file);
    if (!spell.file->broken) spell.lineage = std::move(lineage);
  }

  const SpellSet& spells_;
  CopyBudget& copies_;
  std::vector<Visit> path_;
  absl::flat_hash_set<const CheckedSpell*> on_path_;
};

}  // namespace

void link_spells(const SpellSet& spells, std::span<CheckedSpell* const> unlinked, CopyBudget& copies) {
  Linker linker(spells, copies);
  for (CheckedSpell* spell : unlinked) {
    const SpellFile& file = *spell->file;
    const SpellFile& first = *spells.find_spell(file.name)->file;
    if (&first != &file && !file.broken && !first.broken) {
      spell->diagnostics.error(
          file.place, "name-in-use",
          "there is already a spell named " + in_quotes(file.name) + ", in " + first.place.source->name(),
          R"(give one of them another "name")");
    }
    linker.link(*spell);
  }
}

void report_unknown_spell(const SpellSet& spells, std::string_view name, const Place& place, Diagnostics& diagnostics) {
  if (spells.lost_words.contains(std::string(name))) return;
  Closest closest(name.ends_with(".json") ? name.substr(0, name.size() - 5) : name);
  if (diagnostics.worth_a_search(place)) {
    for (const CheckedSpell* spell : spells.all) closest.consider(spell->name());
  }
  diagnostics.error(place, "unknown-spell", "there is no spell named " + in_quotes(name),
                    closest.hint(name.ends_with(".json") ? "a spell's name has no .json"
                                                         : "compile its file together with this one"));
}

bool may_lack_name(const CheckedSpell& spell, std::string_view name) {
  return std::any_of(spell.lineage.begin(), spell.lineage.end(), [&](const SpellFile* file) {
    return file->is_cut_off || (!file->lost_words.empty() && file->lost_words.contains(std::string(name)));
  });
}

}  // namespace spellvm::compiler
