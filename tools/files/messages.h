// The framing of messages, which the language server and the debug adapter share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

namespace spellvm::tools {

// Gives the body of the next message, or nothing once the stream has ended. What is no header is skipped, and a message
// past the compiler's limit on a file comes back empty.
std::optional<std::string> read_message(std::FILE* stream);
void write_message(std::FILE* stream, std::string_view body);

// Gives 0 unless exactly that many hexadecimal digits start the text.
uint32_t hex_at(std::string_view text, size_t digits);

}  // namespace spellvm::tools
