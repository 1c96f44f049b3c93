// Paths are UTF-8 on every platform, whereas Windows would read a plain string in the code page of the game.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace spellvm::compiler {

inline std::filesystem::path path_of(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

// It has / between folders.
inline std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

// As fopen(), it gives null and sets errno if it fails.
inline std::FILE* open_to_read(const std::string& path) {
#ifdef _WIN32
  return _wfopen(path_of(path).c_str(), L"rb");
#else
  return std::fopen(path.c_str(), "rb");
#endif
}

}  // namespace spellvm::compiler
