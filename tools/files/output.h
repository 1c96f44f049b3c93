// Writing output files, so that a failure loses nothing. What cannot be done is thrown as a Failure.
#pragma once

#include <string>
#include <string_view>

namespace spellvm::tools {

// Refuses a path that is a folder, that has no folder to go in, or that names a read-only file.
void check_writable(const std::string& path);

// Afterwards a file is either whole or as it was, even if the power fails. A link stays a link. A device, a pipe or
// /dev/stdout is written to, not replaced.
void write_file(const std::string& path, std::string_view contents);

}  // namespace spellvm::tools
