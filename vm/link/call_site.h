// A call site holds all that is the same each time one instruction calls the game, worked out when its spell is loaded.
#pragma once

#include <span>

#include "vm/link/binding.h"

namespace spellvm {

// The position of a call that the game makes itself, by spell_perform().
constexpr uint32_t kNoPosition = UINT32_MAX;

// What the world needs to know of a thing. Saves hold those in kSavedThingFlags.
enum ThingFlags : uint16_t {
  kThingIsEntity = 1,
  // No guard and no checksum counts a thing that is cosmetic or kept, so it makes no difference when it ends.
  kThingIsOutsideGuards = 2,
  // A kept thing is never released. It has a record only so that the cast can pass it on with its host value.
  kThingIsKept = 4,
  kThingIsFromDefer = 8,
  kThingIsCosmetic = 16,
  kThingIsPending = 32,  // Its op has not returned.
  kThingIsGone = 64,     // The game ended it while it was pending.
  kThingIsQueued = 128,  // It is in its step's queue: see Things.
  kThingIsOpen = 256,    // Its site is a binding's open site.
  // No op made these two, and the game hears nothing of them: see ties.h.
  kThingIsTie = 512,
  kThingIsRate = 1024,
  kThingHasLatestOps = 2048,
  kThingIsInner = kThingIsTie | kThingIsRate,
  kSavedThingFlags = kThingIsEntity | kThingIsOutsideGuards | kThingIsKept | kThingIsFromDefer | kThingIsInner,
};

// A call goes the slow way, by perform_with_care(), if its site and its execution share one of these flags.
enum Care : uint8_t { kCareWhenWatched = 1, kCareInFormula = 2 };

// One block holds a site, then its callback's arguments, then the arrays that it points to. The arguments are in the
// callback's own form. The constants among them are filled in once, and each call writes the rest.
struct CallSite : HostCall {
  // There is a copy of the call routine for each number of words up to this.
  static constexpr size_t kFewWords = 4;

  // A word of an argument that goes to the callback as it is.
  struct Copy {
    uint32_t slot;
    uint32_t offset;  // Where it goes among the arguments.
    Space space;
    bool is_number;
  };

  // Where one word of the arguments comes from.
  struct Source {
    Slot value;       // If the word is fixed, this is it.
    Operand operand;  // If it is not, it lies here.
    uint32_t offset;  // Where it goes among the arguments.
    Type type;        // Each word of a vec3 is a Number.
    bool is_fixed;
  };

  std::byte* arguments() const { return reinterpret_cast<std::byte*>(const_cast<CallSite*>(this) + 1); }

  // What every call reads comes first, with some of the binding's fields, which are one load further away.
  void (*function)();
  void* user;
  uint32_t parameter_count;
  uint32_t ops;  // What a call adds to its cast's count of ops: 1, or 0 for a query.
  uint32_t result_slot;
  uint8_t result_words;  // It is 0 if the spell does not want the result.
  uint8_t care;          // Those of the Care flags that apply to this site.
  Type returns;
  ResultKind result_kind;
  Copy first_copies[kFewWords];

  // These are about the thing that a call makes, if it does.
  uint32_t thing_size;
  uint32_t thing_words;  // What it counts toward the memory guard, without its lists.
  uint16_t thing_flags;
  bool makes_thing;
  bool is_cosmetic;
  bool is_bound;  // A cosmetic op may have been left unbound, and then the game has nothing to release.
  spell_string op;

  const Binding* binding;
  std::span<Copy> copies;
  // These need more than a copy: strings, bools, handles, lists, and whatever lies in an outer frame.
  std::span<const Source*> conversions;
  // A thing keeps only the words that are not fixed. These are their operands.
  std::span<Operand> varying;
  std::span<Source> sources;   // Every word, in the binding's order.
  const Decoded* instruction;  // A binding's open site has none.
  Perform own_routine;         // While a callback looks at the arguments and calls the world, `perform` is another.
  uint32_t position;
  Operand result;
  uint32_t block_size;

  bool is_op() const { return ops != 0; }
  // Whether it is a query whose answer is wanted, and all that varies is an entity that goes from the running frame to
  // this offset.
  bool is_query_about_entity(size_t offset) const;
};

// What the memory guard counts for a thing beside its arguments, in words, and how many bytes its record takes.
constexpr uint32_t kThingWords = 10;
constexpr uint32_t kThingBytes = 64;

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
