// Where a cursor stands in a JSON file. It goes by tokens alone, so it also knows of a key that is still being typed,
// which the syntax tree leaves out.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace spellvm::compiler {

// An object or an array around the cursor.
struct Enclosure {
  bool is_object = false;
  std::string key;  // That of the member which holds the cursor.

  // All other members, before and after the cursor, as they are spelt without their quotes. A member that is no string
  // has an empty text.
  std::map<std::string, std::string, std::less<>> members;

  std::string_view member(std::string_view name) const {
    const auto found = members.find(name);
    return found == members.end() ? std::string_view() : found->second;
  }
};

struct Cursor {
  std::vector<Enclosure> around;  // The outermost comes first.
  bool is_at_key = false;
  bool is_in_comment = false;
  bool is_in_string = false;

  // The word, or the inside of the string, that the cursor touches. Both are the cursor's offset if there is none.
  uint32_t start = 0;
  uint32_t end = 0;
};

Cursor cursor_at(std::string_view text, uint32_t offset);

}  // namespace spellvm::compiler
