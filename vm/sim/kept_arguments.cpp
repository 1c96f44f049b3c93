#include "vm/sim/kept_arguments.h"

#include <cstring>

namespace spellvm {
namespace {

uint32_t kept_size(const List* list, Type type) {
  return std::min(length_of(list, item_of(type)), kMostKeptItems) * item_size(item_of(type));
}

uint32_t kept_words(const List* list, Type type) {
  return sizeof(List) / sizeof(Slot) + (kept_size(list, type) + 7) / 8;
}

}  // namespace

uint32_t kept_list_words(const Binding& binding, const Slot* arguments) {
  uint32_t words = 0;
  for (size_t i = 0; i < binding.words; ++i) {
    const Type type = binding.open_site->sources[i].type;
    if (is_list(type)) words += kept_words(arguments[i].list, type);
  }
  return words;
}

void keep_arguments(const Binding& binding, const Slot* arguments, Slot* words, Slot* lists) {
  for (size_t i = 0; i < binding.words; ++i) {
    const Type type = binding.open_site->sources[i].type;
    words[i] = arguments[i];
    if (!is_list(type)) continue;
    const uint32_t bytes = kept_size(arguments[i].list, type);
    List* copy = words[i].list = new (lists) List{1, bytes, bytes};
    if (bytes > 0) std::memcpy(copy->bytes(), arguments[i].list->bytes(), bytes);
    lists += kept_words(arguments[i].list, type);
  }
}

}  // namespace spellvm
