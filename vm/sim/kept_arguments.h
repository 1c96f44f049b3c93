// A copy of an op's arguments that outlasts the call. Sharing the cast's lists would let something cosmetic change what
// the memory guard counts, so the copy has lists of its own.
#pragma once

#include "vm/link/call_site.h"

namespace spellvm {

// A copy keeps this many items of each list.
constexpr uint32_t kMostKeptItems = 256;

// The arguments are in the binding's order. This gives the room that their lists need.
uint32_t kept_list_words(const Binding& binding, const Slot* arguments);

// Writes the binding's words to `words`, and the lists that those point to to `lists`.
void keep_arguments(const Binding& binding, const Slot* arguments, Slot* words, Slot* lists);

}  // namespace spellvm
