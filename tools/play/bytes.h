// The tools keep packs, saves and recordings in strings.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/format/bytes.h"

namespace spellvm::tools {

inline Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

// A spell_writer whose user pointer is a std::string.
inline int32_t append_to_string(void* string, const void* bytes, size_t size) {
  static_cast<std::string*>(string)->append(static_cast<const char*>(bytes), size);
  return 1;
}

}  // namespace spellvm::tools
