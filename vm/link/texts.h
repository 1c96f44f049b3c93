// The texts of a world's strings. A running spell only has their hashes, so no text can change the simulation.
#pragma once

#include <span>
#include <string_view>

#include "vm/format/text.h"
#include "vm/support/table.h"

namespace spellvm {

// A text from loaded code is kept as long as the world. So is one that the game has been handed, since the API promises
// that. Any other text that the game sends is only passing: it is freed once nothing holds its hash.
class Texts {
 public:
  // The texts that the game sends may take this much. Half of it is for those that it has been handed back.
  static constexpr size_t kAllowance = size_t{32} << 20;

  explicit Texts(Heap& heap) : heap_(heap) {}

  // Gives the empty text if the hash is unknown.
  Text find(Name hash) const {
    const Known* known = hash != 0 ? table_.find(hash) : nullptr;
    return known != nullptr ? known->text : Text{};
  }

  // Does the same, for a text that is about to be handed to the game.
  Text hand_out(Name hash) {
    Known* known = hash != 0 ? table_.find(hash) : nullptr;
    if (known == nullptr) return {};
    if (SPELLVM_RARELY(known->is_passing)) keep_handed_out(*known);
    return known->text;
  }

  bool is_kept(Name hash) const {
    const Known* known = table_.find(hash);
    return hash == 0 || (known != nullptr && !known->is_passing);
  }

  // These two return false if memory ran out. Past the allowance, note() gives the hash but drops the text.
  bool keep(std::string_view text, Text& known);
  bool note(std::string_view text, Name& hash);

  // A collection looks through `searched_bytes` of state, so it waits until enough texts have come to be worth that.
  bool has_many_passing() const { return passing_bytes_ > bytes_after_collection_ + kFewBytes; }
  bool is_collection_due(size_t searched_bytes) const;

  // Slots have no types, so any word that equals a passing text's hash keeps that text.
  void mark_in(std::span<const std::byte> words);
  void free_unmarked();

 private:
  static constexpr size_t kFewBytes = size_t{128} << 10;

  // The text's bytes follow it.
  struct Known {
    Known* chain;
    Text text;
    bool is_passing;
    bool is_marked;

    uint64_t key() const { return text.hash; }
    size_t size() const { return sizeof(Known) + text.size + 1; }
  };

  Known* add(std::string_view text, Name hash);
  void stop_passing(Known& known);
  void keep_handed_out(Known& known);

  Heap& heap_;
  Table<Known> table_;
  size_t passing_bytes_ = 0;
  size_t bytes_after_collection_ = 0;
  size_t handed_out_bytes_ = 0;
};

}  // namespace spellvm
