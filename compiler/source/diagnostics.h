// Errors and warnings: where, what, and what to do.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/source/source.h"

namespace spellvm::compiler {

constexpr size_t kMaxDiagnosticsInFile = 100;

enum class Severity : uint8_t { Error, Warning, Note };

const char* severity_name(Severity severity);

// It has copies of all that it shows, so it may outlive its Source.
struct Diagnostic {
  std::string file;
  uint32_t line = 1;
  uint32_t column = 1;  // in characters, as is the length
  uint32_t length = 0;
  uint32_t offset = 0;  // The same place in bytes, not counting a byte-order mark.
  uint32_t end_offset = 0;
  Severity severity = Severity::Error;
  std::string code;
  std::string message;
  std::string hint;

  // The source line in three parts, made harmless, and cut to a window if it is long.
  std::string before;
  std::string marked;
  std::string after;
};

class Diagnostics {
 public:
  Diagnostics() = default;

  // Lists that share a count of searches also share the limit of worth_a_search().
  explicit Diagnostics(size_t& searches) : shared_searches_(&searches) {}

  // Adds what was reported to another list, as if it had been reported here.
  void add(const Diagnostics& other);

  // A second report of one code at one place is dropped, so a mistake in a base spell is told once for all its heirs.
  void report(Severity severity, const Place& place, std::string_view code, std::string message, std::string hint);

  void error(const Place& place, std::string_view code, std::string message, std::string hint) {
    report(Severity::Error, place, code, std::move(message), std::move(hint));
  }
  void warning(const Place& place, std::string_view code, std::string message, std::string hint) {
    report(Severity::Warning, place, code, std::move(message), std::move(hint));
  }

  // Says whether to search a long list of names for a hint. After many searches it says no, so that a flood of
  // mistakes takes only linear time.
  bool worth_a_search(const Place& place);

  // It counts those past a file's limit too.
  size_t error_count() const { return errors_; }

  // File by file, in the order of their places. A file with too many ends in a note that counts the rest.
  std::vector<Diagnostic> sorted() const;

 private:
  struct File {
    std::string name;
    std::vector<Diagnostic> kept;
    std::map<std::pair<uint32_t, std::string>, Severity> seen;  // By offset and code, including those not kept.
  };

  File& file_named(const std::string& name);
  bool note_as_seen(File& file, uint32_t offset, std::string_view code, Severity severity);

  std::vector<File> files_;
  std::map<std::string, size_t> file_numbers_;
  size_t errors_ = 0;
  size_t searches_ = 0;
  size_t* shared_searches_ = nullptr;
};

// For people: the message, the source line, and a caret with the hint. Ends in a line break.
std::string render(const Diagnostic& diagnostic, bool colour = false);

}  // namespace spellvm::compiler
