// A call site holds all that is the same each time one instruction calls the game, worked out when its spell is loaded.
#pragma once

#include <span>

#include "vm/link/binding.h"

namespace spellvm {

// The position of a call that the game makes itself, by spell_perform().
constexpr uint32_t kNoPosition = UINT32_MAX;

// What the world needs to know of a thing. Saves hold the first four numbers.
enum ThingFlags : uint8_t {
  kThingIsEntity = 1,
  // No guard and no checksum counts a thing that is cosmetic or kept, so it makes no difference when it ends.
  kThingIsOutsideGuards = 2,
  // A kept thing is never released. It has a record only so that the cast can pass it on with its host value.
  kThingIsKept = 4,
  kThingIsFromDefer = 8,
  kSavedThingFlags = 15,
  kThingIsCosmetic = 16,
  kThingIsPending = 32,  // Its op has not returned.
  kThingIsGone = 64,     // The game ended it while it was pending.
  kThingIsQueued = 128,  // It is in its step's queue: see Things.
};

// One block holds a site and all that it points to.
struct CallSite : HostCall {
  // A word of an argument that goes to the callback as it is.
  struct Copy {
    uint32_t slot;
    uint32_t offset;  // Where it goes in `arguments`.
    Space space;
    bool is_number;
  };

  // Where one word of the arguments comes from.
  struct Source {
    Slot value;       // If the word is fixed, this is it.
    Operand operand;  // If it is not, it lies here.
    uint32_t offset;  // Where it goes in `arguments`.
    Type type;        // Each word of a vec3 is a Number.
    bool is_fixed;
  };

  const Binding* binding;
  // The callback's arguments in its own form. The constants are filled in once, and each call writes the rest.
  std::byte* arguments;
  std::span<Copy> copies;
  // These need more than a copy: strings, bools, handles, lists, and whatever lies in an outer frame.
  std::span<const Source*> conversions;
  // A thing keeps only the words that are not fixed. These are their operands.
  std::span<Operand> varying;
  std::span<Source> sources;  // Every word, in the binding's order.

  const Decoded* instruction;  // A binding's open site has none.
  uint32_t position;
  Operand result;
  uint32_t result_words;  // 0 if the spell does not want the result.
  uint32_t block_size;
  Type returns;
  ResultKind result_kind;
  bool is_op;
  bool is_cosmetic;
  bool makes_thing;
  uint8_t thing_flags;
  // A callback may be looking at `arguments`, so a call from inside it must use a copy.
  bool is_in_use;
};

// These two give null if memory ran out.
CallSite* create_site(Heap& heap, const Texts& texts, const Binding& binding, const Threaded& spell,
                      const Decoded& host);
// The open site reads the binding's words from the running frame's first slots, and puts the result after them.
CallSite* create_open_site(Heap& heap, const Texts& texts, const Binding& binding);

inline void free_site(Heap& heap, CallSite* site) { heap.free(site, site->block_size); }

// Writes a string among a callback's arguments.
inline void write_string(ArgumentForm form, std::byte* place, const Text& text) {
  if (form == ArgumentForm::Struct) {
    *reinterpret_cast<spell_string*>(place) = to_string(text);
    return;
  }
  auto& value = *reinterpret_cast<spell_value*>(place);
  value.text = text.data;
  value.count = text.size;
  value.id = text.hash;
}

}  // namespace spellvm
