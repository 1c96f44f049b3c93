// The little that the tools need of the operating system beyond standard C++.
#pragma once

#include <cstdio>

namespace spellvm::tools {

bool is_terminal(std::FILE* stream);

// Returns once all that was written to the file is on the disk. If that fails, it returns false and sets errno.
bool flush_to_disk(std::FILE* file);

// Stops Windows from changing the line breaks that pass through the stream.
void make_binary(std::FILE* stream);

}  // namespace spellvm::tools
