// The lines of a JSON timeline, and how one that was expected differs from one that was played.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/json.h"

namespace spellvm::tools {

struct TimelineLine {
  std::string_view text;  // From its first character that is not blank, up to the line break.
  size_t number = 0;
};

// Leaves out blank lines and comments.
std::vector<TimelineLine> lines_of(std::string_view text);

class ParsedLine {
 public:
  explicit ParsedLine(std::string_view text);

  // Null if the line is not one JSON object, and then problem() says why.
  const compiler::Json* object() const { return problem_.empty() ? &*json_ : nullptr; }
  const std::string& problem() const { return problem_; }

  std::string_view text() const { return source_->text(); }

 private:
  std::unique_ptr<compiler::Source> source_;
  std::optional<compiler::Json> json_;
  std::string problem_;
};

struct Mismatch {
  std::string words;                       // Such as "args.amount should be 60, but is 50".
  const compiler::Json* object = nullptr;  // The expected object that has the member.
  const compiler::Member* member = nullptr;
  const compiler::Json* actual = nullptr;  // Null if the actual line lacks the key.
};

// Compares two objects. A key that the expected one lacks is not compared, at any depth. Numbers may differ by 1e-8,
// and of an error's `file` only the last part counts.
std::vector<Mismatch> mismatches(const compiler::Json& expected, const compiler::Json& actual);

}  // namespace spellvm::tools
