// The spells that one world has loaded, joined to its bindings. Rollback leaves them alone.
#pragma once

#include <span>

#include "vm/link/call_site.h"
#include "vm/link/pack.h"

namespace spellvm {

struct LinkedSpell;

// What a spell reads as a cast's outcome, in the order of spell_outcome.
constexpr char kOutcomeNames[][10] = {"finished", "cancelled", "failed"};

// A name that is, or was, a spell's.
struct SpellName {
  SpellName* chain = nullptr;
  Text text;
  LinkedSpell* current = nullptr;  // A cast by this name runs this version.
  uint64_t instructions = 0;       // What the casts of all its versions have spent.

  uint64_t key() const { return text.hash; }
};

// One version of a spell in one world. It lasts while it is current, or while a cast or a snapshot needs it.
struct LinkedSpell : PreparedSpell {
  SpellName* entry = nullptr;
  SharedSpell* shared = nullptr;
  size_t casts = 0;
  size_t snapshots = 0;      // How many snapshots have casts of it.
  size_t index_in_save = 0;  // It only means something while a save is written.
  bool is_native = false;  // It has no steps of its own, and stands for an ability that is written in the game's code.

  bool is_current() const { return entry->current == this; }
  // A save or a reload can leave another copy of the current version, which is not stale.
  bool is_stale() const { return entry->current == nullptr || entry->current->digest != digest; }
};

// Whatever fails here says why in the memory's error.
class LoadedSpells {
 public:
  LoadedSpells(Memory& memory, Texts& texts, Bindings& bindings, Allocator allocator, const spell_config& config)
      : memory_(memory),
        texts_(texts),
        bindings_(bindings),
        all_(allocator),
        declared_events_(allocator),
        is_strict_(config.strict != 0),
        has_release_(config.engine != nullptr && config.engine->release != nullptr),
        keeps_latest_ops_(config.keep_latest_ops != 0) {}
  LoadedSpells(const LoadedSpells&) = delete;
  LoadedSpells& operator=(const LoadedSpells&) = delete;
  ~LoadedSpells();

  const SpellName* find_name(Name name) const { return names_.find(name); }

  LinkedSpell* find(Name name) const {
    const SpellName* entry = names_.find(name);
    return entry != nullptr ? entry->current : nullptr;
  }

  // Every version, in the order of loading.
  std::span<LinkedSpell* const> all() const { return all_.span(); }

  // Links all of a pack's spells or none, and puts them at the end of all(). A cast by name does not find them.
  spell_status add(const Pack& pack);
  // Does the same, and makes them the current versions.
  spell_status load(const Pack& pack);
  // Leaves the name without a current version. Returns false if it had none.
  bool unload(Name name);

  uint64_t content_hash() const;

  void add_declared_events(const Pack& pack);
  // Whether a declaration_of() may be among those of the loaded packs' host files. It always may, unless the world is
  // strict and every pack has said what they are.
  bool may_declare(uint64_t declaration) const;

  // The caller has taken away a cast or a snapshot of this version.
  void note_less_use(const LinkedSpell& spell) {
    if (SPELLVM_RARELY(!spell.is_current()) && spell.casts == 0 && spell.snapshots == 0) has_unused_ = true;
  }

  // Forgets how many casts each version has, since the state is about to be replaced.
  void reset_cast_counts() {
    for (LinkedSpell* spell : all_) {
      if (std::exchange(spell->casts, 0) > 0) note_less_use(*spell);
    }
  }

  // No strand may be running.
  void free_unused() {
    if (SPELLVM_RARELY(has_unused_)) free_all_unused();
  }

 private:
  spell_status add_one(SharedSpell& shared, Message& missing);
  spell_status link(LinkedSpell& spell, Message& missing);
  spell_status check_strictly(const Signature& import, const Binding& binding);
  bool keep_texts(const Code& code);
  SpellName* obtain_name(const Text& name);
  void free(LinkedSpell* spell);
  void free_all_unused();

  Memory& memory_;
  Texts& texts_;
  Bindings& bindings_;
  Table<SpellName> names_;
  Vector<LinkedSpell*> all_;
  Vector<uint64_t> declared_events_;  // They are sorted.
  bool has_unused_ = false;
  bool has_unknown_events_ = false;
  const bool is_strict_;
  const bool has_release_;
  const bool keeps_latest_ops_;
};

// Writes the pack of a native spell, which only waits until it is ended.
void write_native_pack(ByteWriter& out, const Text& name);

}  // namespace spellvm
