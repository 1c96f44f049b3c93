// How the program speaks: exit statuses, messages and colour.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "compiler/read/diagnostics.h"

namespace spellvm::cli {

// The worse, the higher.
enum class Exit : uint8_t {
  Success = 0,
  Errors = 1,  // in the input or the timeline, or a test differs
  Usage = 2,   // or a file that cannot be read or written
};

// Ends a command.
class Failure : public std::runtime_error {
 public:
  Failure(Exit status, const std::string& message) : std::runtime_error(message), status_(status) {}

  Exit status() const { return status_; }

 private:
  Exit status_;
};

bool is_terminal(std::FILE* stream);
bool uses_colour(std::FILE* stream);

// Escape codes, or empty texts for a stream without colour.
struct Palette {
  explicit Palette(bool colour);

  std::string_view bold, dim, red, green, yellow, cyan, plain;
};

// The text must be harmless already. Throws if standard output cannot take it.
void print(std::string_view text, std::FILE* stream = stdout);
void flush_output();

// On standard error, after all that was printed. These make the text harmless.
void print_error(std::string_view message);
void print_diagnostics(std::span<const compiler::Diagnostic> diagnostics);

// Runs a command, and prints what it throws.
Exit report_failures(const std::function<Exit()>& command);

// "1 error", "2 errors".
std::string count_of(size_t count, std::string_view noun);

}  // namespace spellvm::cli
