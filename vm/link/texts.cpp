#include "vm/link/texts.h"

#include <cstring>

namespace spellvm {

Texts::Known* Texts::add(std::string_view text, Name hash) {
  void* block = heap_.allocate(sizeof(Known) + text.size() + 1);
  if (block == nullptr) return nullptr;
  char* copy = static_cast<char*>(block) + sizeof(Known);
  copy[text.copy(copy, text.size())] = '\0';
  auto* known = new (block) Known{nullptr, {copy, static_cast<uint32_t>(text.size()), hash}, true, false};
  table_.add(heap_, known);
  passing_bytes_ += known->size();
  return known;
}

void Texts::stop_passing(Known& known) {
  known.is_passing = false;
  passing_bytes_ -= known.size();
}

void Texts::keep_handed_out(Known& known) {
  if (handed_out_bytes_ + known.size() > kAllowance / 2) return;
  handed_out_bytes_ += known.size();
  stop_passing(known);
}

bool Texts::keep(std::string_view text, Text& kept) {
  kept = {};
  const Name hash = hash_name(text);
  if (hash == 0) return true;
  Known* known = table_.find(hash);
  if (known == nullptr) known = add(text, hash);
  if (known == nullptr) return false;
  if (known->is_passing) stop_passing(*known);
  kept = known->text;
  return true;
}

bool Texts::note(std::string_view text, Name& hash) {
  hash = hash_name(text);
  if (hash == 0 || table_.find(hash) != nullptr) return true;
  return passing_bytes_ + text.size() > kAllowance / 2 || add(text, hash) != nullptr;
}

bool Texts::is_collection_due(size_t searched_bytes) const {
  const size_t worthwhile = std::min(searched_bytes / 8, kAllowance / 8);
  return has_many_passing() && passing_bytes_ > bytes_after_collection_ + worthwhile;
}

void Texts::mark_in(std::span<const std::byte> words) {
  for (size_t offset = 0; offset + sizeof(Name) <= words.size(); offset += sizeof(Name)) {
    Name hash = 0;
    std::memcpy(&hash, words.data() + offset, sizeof hash);
    if (Known* known = table_.find(hash)) known->is_marked = true;
  }
}

void Texts::free_unmarked() {
  table_.for_each([&](Known* known) {
    if (std::exchange(known->is_marked, false) || !known->is_passing) return;
    stop_passing(*known);
    table_.remove(known);
    heap_.free(known, known->size());
  });
  // Stopping short of the allowance lets a full table be collected again, once its texts are no longer held.
  bytes_after_collection_ = std::min(passing_bytes_, kAllowance / 4);
}

}  // namespace spellvm
