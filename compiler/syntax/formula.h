// The syntax tree of a formula, and its parser.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source.h"

namespace spellvm::compiler {

struct Json;

constexpr uint32_t kMaxFormulaNesting = 256;

// clang-format off
enum class Operator : uint8_t {
  Add, Subtract, Multiply, Divide, Modulo, Power,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, In, NotIn,
};
// clang-format on

const char* spelling_of(Operator op);

// A stretch of bytes. A formula has very many, so they leave out the source, which is the same for all.
struct Stretch {
  uint32_t offset = 0;
  uint32_t length = 0;
};

struct FormulaPart {
  // A run such as `a + b - c` or `a and b and c` is one part, so a tree is only as deep as its formula's nesting.
  enum class Kind : uint8_t {
    Error,
    None,
    Bool,  // `number` is 0 or 1.
    Number,
    Text,           // 'word'
    Name,           // word
    Member,         // a.word
    Call,           // word(a, b, ...)
    Index,          // a[b]
    List,           // [a, b, ...]
    Comprehension,  // [b for word in a if c], where c may be absent
    Negate,
    Not,
    Arithmetic,  // a + b - c ..., from left to right
    Comparison,  // a < b
    And,
    Or,
    Conditional,  // a ? b : c ? d : e ...
  };

  Kind kind = Kind::Error;
  Operator op = Operator::Add;  // In an Arithmetic or Comparison, the operator that comes before this operand.
  Stretch op_range;
  Stretch range;
  Stretch word_range;
  Stretch word;      // It lies in FormulaTree::words.
  Stretch operands;  // They lie in FormulaTree::parts.
  double number = 0;
};

struct FormulaTree {
  struct Error {
    Place place;
    const char* code = "";
    std::string message;
    std::string hint;
  };

  const Source* source = nullptr;
  std::vector<FormulaPart> parts;  // A part comes after its operands, so the last one is the whole formula.
  std::string words;
  std::unique_ptr<const Error>
      error;  // If there is one, the parts are what came before it, completed with Error parts.

  const FormulaPart& whole() const { return parts.back(); }
  Place place_of(Stretch range) const { return {source, range.offset, range.length}; }

  std::string_view word_of(const FormulaPart& part) const {
    return std::string_view(words).substr(part.word.offset, part.word.length);
  }

  std::span<const FormulaPart> operands_of(const FormulaPart& part) const {
    return std::span(parts).subspan(part.operands.offset, part.operands.length);
  }
};

FormulaTree parse_formula(const Json& string);

// Says how to write dice, if the word is one such as the d6 of 8d6.
std::optional<std::string> dice_hint(std::string_view count, std::string_view word);

}  // namespace spellvm::compiler
