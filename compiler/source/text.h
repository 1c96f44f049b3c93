// Users' text: quoting it, showing it safely, and guessing what it meant.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace spellvm::compiler {

struct Character {
  char32_t code = 0;
  size_t size = 1;    // in bytes
  bool valid = true;  // false for a byte that starts no UTF-8 character
};

Character character_at(std::string_view text, size_t offset);

inline bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

// Whether a terminal would obey the character, or change the direction of the text because of it.
bool is_control(char32_t code);

// The text in double quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

// The text with nothing left that a terminal would obey. Each character stays one character.
std::string harmless(std::string_view text);

// Reads a decimal number of any length, and rounds it correctly. It gives nothing if the number is too large.
std::optional<double> finite_number_of(std::string_view digits);

// Gives "a", "b" or "c" for a message, cut short if there are many.
std::string alternatives(std::span<const std::string_view> names);

// Finds the name that a misspelt word most likely meant.
class Closest {
 public:
  explicit Closest(std::string_view word);

  void consider(std::string_view name);

  // The result is empty if no name was close.
  const std::string& best() const { return best_; }

  // `did you mean "name"?`, or `otherwise` if no name was close.
  std::string hint(std::string otherwise) const;

 private:
  std::string word_;
  std::string best_;
  size_t best_distance_;
};

// Says what a misspelt name may have meant, or else lists the first few that there are.
class NameHint {
 public:
  explicit NameHint(std::string_view word) : closest_(word) {}

  void consider(std::string_view name);

  // `plural` is such as "units".
  std::string text(std::string_view plural) const;

 private:
  Closest closest_;
  std::string listed_;
  size_t count_ = 0;
};

}  // namespace spellvm::compiler
