// Paths are UTF-8 on every platform, whereas Windows would read a plain string in the code page of the game.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace spellvm::compiler {

// Use these two in place of a path's own conversions.
std::filesystem::path path_of(std::string_view utf8);
std::string utf8_of(const std::filesystem::path& path);  // It has / between folders.

inline std::string file_name_of(std::string_view path) { return utf8_of(path_of(path).filename()); }

// As fopen(), it gives null and sets errno if it fails.
std::FILE* open_to_read(const std::string& path);

}  // namespace spellvm::compiler
