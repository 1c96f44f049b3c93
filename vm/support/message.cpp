#include "vm/support/message.h"

#include <algorithm>
#include <charconv>

namespace spellvm {

void Message::append(std::string_view text) {
  size_t count = std::min(text.size(), kCapacity - 1 - size_);
  // What does not fit is cut between characters, so that the rest is still UTF-8.
  while (count > 0 && count < text.size() && (text[count] & 0xC0) == 0x80) --count;
  std::copy_n(text.data(), count, text_ + size_);
  size_ += count;
  text_[size_] = '\0';
}

void Message::append(const char* text) { append(std::string_view(text)); }

void Message::append(uint64_t number) {
  char digits[20];
  const char* end = std::to_chars(digits, digits + sizeof digits, number).ptr;
  append(std::string_view(digits, static_cast<size_t>(end - digits)));
}

}  // namespace spellvm
