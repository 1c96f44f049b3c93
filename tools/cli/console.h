// What the program prints: results, errors and diagnostics.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "compiler/source/diagnostics.h"
#include "tools/files/failure.h"
#include "tools/files/system.h"
#include "tools/play/palette.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tools {

bool uses_colour(std::FILE* stream);

// The text must be harmless already. Throws if standard output cannot take it.
void print(std::string_view text, std::FILE* stream = stdout);
void flush_output();

// On standard error, after all that was printed. These make the text harmless.
void print_error(std::string_view message);
void print_diagnostics(std::span<const compiler::Diagnostic> diagnostics);

// A timeline that goes to standard output.
std::unique_ptr<Timeline> make_printed_timeline(bool json);

// Runs a command, and prints what it throws.
Exit report_failures(const std::function<Exit()>& command);

}  // namespace spellvm::tools
