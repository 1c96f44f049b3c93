#include "vm/format/text.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

namespace spellvm {

uint64_t hash_bytes(std::span<const uint8_t> bytes) {
  static constexpr uint8_t kNothing = 0;
  return XXH64(bytes.data() != nullptr ? bytes.data() : &kNothing, bytes.size(), 0);
}

Hasher::Hasher() {
  static_assert(sizeof(XXH64_state_t) <= sizeof state_);
  XXH64_reset(new (state_) XXH64_state_t, 0);
}

void Hasher::add(std::span<const uint8_t> bytes) {
  if (!bytes.empty()) XXH64_update(std::launder(reinterpret_cast<XXH64_state_t*>(state_)), bytes.data(), bytes.size());
}

uint64_t Hasher::hash() const { return XXH64_digest(std::launder(reinterpret_cast<const XXH64_state_t*>(state_))); }

Name hash_name(std::string_view text) {
  return text.empty() ? 0 : hash_bytes({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

Text make_text(Region& region, std::string_view text) {
  if (text.empty()) return {};
  const std::span<char> copy = region.array<char>(text.size() + 1);
  if (copy.empty()) return {};
  text.copy(copy.data(), text.size());
  return {copy.data(), static_cast<uint32_t>(text.size()), hash_name(text)};
}

}  // namespace spellvm
