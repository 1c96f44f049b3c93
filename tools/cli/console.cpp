#include "tools/cli/console.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "compiler/source/text.h"

namespace spellvm::tools {
namespace {

[[noreturn]] void fail_to_print() {
  throw Failure(Exit::Usage, "cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace

bool uses_colour(std::FILE* stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  if (no_colour != nullptr && *no_colour != '\0') return false;
  return is_terminal(stream) && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void print(std::string_view text, std::FILE* stream) {
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() && stream == stdout) fail_to_print();
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_print();
}

void print_error(std::string_view message) {
  std::fflush(stdout);
  const Palette palette(uses_colour(stderr));
  std::string line = "spellvm: ";
  line.append(palette.red).append("error:").append(palette.plain);
  print(line + " " + compiler::harmless(message) + "\n", stderr);
}

void print_diagnostics(std::span<const compiler::Diagnostic> diagnostics) {
  if (diagnostics.empty()) return;
  flush_output();
  const bool colour = uses_colour(stderr);
  for (const compiler::Diagnostic& diagnostic : diagnostics) print(compiler::render(diagnostic, colour), stderr);
}

Exit report_failures(const std::function<Exit()>& command) {
  try {
    return command();
  } catch (const Failure& failure) {
    print_error(failure.what());
    return failure.status();
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return Exit::Errors;
}

std::unique_ptr<Timeline> make_printed_timeline(bool json) {
  const auto sink = [](std::string_view lines) { print(lines); };
  return json ? make_json_timeline(sink) : make_plain_timeline(sink, uses_colour(stdout));
}

}  // namespace spellvm::tools
