// The little that the tools need of the operating system beyond standard C++.
#pragma once

#include <cstdio>
#include <filesystem>

namespace spellvm::tools {

bool is_terminal(std::FILE* stream);

// Returns once all that was written to the file is on the disk. If that fails, it returns false and sets errno.
bool flush_to_disk(std::FILE* file);

// Opens a file for binary writing, unless it exists. If that fails, it returns null and sets errno.
std::FILE* create_new_file(const std::filesystem::path& path);

// Makes Windows leave the bytes of the standard streams as they are, and its console show UTF-8 and colours.
void set_up_standard_streams();

}  // namespace spellvm::tools
