// A pack in memory. Its spells are verified and threaded once, never change, and are shared by worlds on any threads.
#pragma once

#include <spellvm/spellvm.h>

#include <atomic>
#include <span>

#include "vm/format/pack.h"
#include "vm/interp/threaded.h"

namespace spellvm {

// A param, var or value, which other casts and the game can read by its name.
struct Readable {
  Name name;
  uint32_t place;  // Its first slot in a running root frame or, for a value, its function.
  Type type;
  bool is_value;
};

// A spell's threaded code, and all else that is the same for each of its casts, worked out beforehand.
struct PreparedSpell : Threaded {
  // Up to this many params are searched one by one. More are sorted by their names' hashes.
  static constexpr size_t kFewParams = 12;

  Name name = 0;
  uint64_t digest = 0;      // Two spells with the same digest do the same: see digest_of().
  uint64_t owner_mask = 0;  // A cast's owner is its slot owner_slot, masked with this.
  uint32_t owner_slot = 0;
  Owner owner = Owner::Caster;
  Recast recast = Recast::Stack;
  bool has_variables = false;
  bool has_root_lists = false;
  bool has_list_defaults = false;
  bool has_start_formulas = false;  // It has a `requires`, a `cooldown` or `charges`.
  bool draws_random_numbers = false;
  bool reaches_casts = false;  // It can hold a cast as a value, or hears of casts.
  // A simple spell's casts can do without CastExtras. It has no calls that can wait, exits, other strands, waits for
  // events, `cast` steps or handles that it keeps.
  bool is_simple = true;
  uint32_t fixed_slots = 0;  // The caster, the target and, if it is read, the point.
  uint32_t root_words = 0;   // The root frame's slots, and the random state if there is one.
  uint32_t root_memory = 0;  // What the root frame counts toward the memory guard.
  // What the root's words hold at first, from fixed_slots on. Its lists are all empty.
  std::span<const Slot> first_words;
  std::span<const Name> tags;  // Its name comes first.
  std::span<const Name> sorted_tags;
  std::span<const Readable> readables;  // They are sorted by name, with a value after its namesakes.
  std::span<const Variable* const> param_index;

  bool has_tag(Name tag) const;
  // Gives null if the spell has no param of that name and type.
  SPELLVM_INLINE const Variable* find_param(Name param, Type type) const {
    if (SPELLVM_RARELY(param_index.size() > kFewParams)) return search_params(param, type);
    for (const Variable* candidate : param_index) {
      if (candidate->name.hash == param && candidate->type == type) return candidate;
    }
    return nullptr;
  }

  // Gives null if there is none of that name and type. Nothing stands for any type.
  const Readable* find_readable(Name wanted, Type type = Type::Nothing) const;

  // The first slot of a param or var in a running root frame.
  uint32_t slot_of(const Variable& variable) const {
    return is_list(variable.type) ? routines[0].plain_slots + variable.index : root_slot(variable.index);
  }

 private:
  const Variable* search_params(Name param, Type type) const;
};

// One spell of a pack. It has memory of its own, so that a cast which outlives a reload keeps only its own code.
struct SharedSpell {
  explicit SharedSpell(Allocator allocator) : region(allocator) {}

  Region region;
  Code code;
  PreparedSpell prepared;
  spell_spell_info info = {};
  std::atomic<size_t> holders{1};
};

}  // namespace spellvm

struct spell_pack {
  explicit spell_pack(spellvm::Allocator allocator) : spells(allocator), region(allocator) {}
  spell_pack(const spell_pack&) = delete;
  spell_pack& operator=(const spell_pack&) = delete;
  ~spell_pack();

  spellvm::Vector<spellvm::SharedSpell*> spells;
  spellvm::Region region;
  std::span<spell_signature> imports;
  std::span<const uint64_t> declared_events;
};

namespace spellvm {

using Pack = spell_pack;

spell_status open_pack(Bytes file, Allocator allocator, Pack*& pack, Message& error);
void close_pack(Pack* pack);

void hold(SharedSpell& spell);
void let_go(SharedSpell& spell);

spell_status status_of(ReadResult result);

}  // namespace spellvm
