#include "compiler/syntax/formula.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <array>

#include "compiler/source/text.h"
#include "compiler/syntax/json.h"
#include "compiler/syntax/lexer.h"

namespace spellvm::compiler {
namespace {

using Kind = FormulaPart::Kind;

constexpr std::array<std::string_view, 14> kSpellings = {
    "+", "-", "*", "/", "%", "^", "==", "!=", "<", "<=", ">", ">=", "in", "not in"};

// Habits from other languages, and what to write here.
constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kForeignHints = {{
    {"=", "compare with ==; a set step changes a variable"},
    {"===", "compare with =="},
    {"!==", "write != instead"},
    {"~=", "write != instead"},
    {"<>", "write != instead"},
    {"**", "write a power with ^"},
    {"&", "write and, or &&"},
    {"|", "write or, or ||"},
    {"if", "write a choice as cond ? a : b"},
    {"\u2018", "put text in straight quotes: 'fire'"},
    {"\u201C", "put text in straight quotes: 'fire'"},
    {"\u00D7", "multiply with *"},
    {"\u2013", "this is a dash; type a plain -"},
    {"\u2212", "this is a typeset minus; type a plain -"},
    {"\u00A0", "this is a no-break space; type a plain one"},
}};

// Each rule adds exactly one part to `pending_`, after it has replaced its operands there. After the first error every
// token reads as the end, so each rule returns without another error.
class Parser {
 public:
  explicit Parser(const Json& string) : text_(*string.string()), places_(string) {
    formula_.source = string.place.source;
    read_token_at(0);
  }

  FormulaTree whole_formula() {
    if (token_.kind == Token::Kind::End) fail("the formula is empty", "give a value; empty text is written ''");
    conditional();
    if (token_.kind != Token::Kind::End) unexpected("an operator", "text in a formula goes in single quotes");
    formula_.parts.push_back(pending_.back());
    return std::move(formula_);
  }

 private:
  using Rule = void (Parser::*)();

  // Where a part begins, in the text and among the pending parts.
  struct Start {
    size_t offset;
    size_t pending;
  };

  Start start() const { return {token_.offset, pending_.size()}; }

  Stretch stretch(size_t offset, size_t length) const {
    const Place place = places_.of(offset, length);
    return {place.offset, place.length};
  }

  Stretch here() const { return stretch(token_.offset, token_.spelling.size()); }
  Stretch since(size_t offset) const { return stretch(offset, std::max(previous_.end(), offset) - offset); }

  void read_token_at(size_t offset) {
    token_ = token_at(text_, offset);
    operator_.reset();
    if (token_.kind != Token::Kind::Symbol && token_.kind != Token::Kind::Word) return;
    const bool is_not_in = token_.spelling == "not" && token_at(text_, token_.end()).spelling == "in";
    const auto* found = std::find(kSpellings.begin(), kSpellings.end(), is_not_in ? "not in" : token_.spelling);
    if (found != kSpellings.end()) operator_ = static_cast<Operator>(found - kSpellings.begin());
  }

  void advance() {
    previous_ = token_;
    if (!formula_.error) read_token_at(token_.end());
  }

  bool accept(std::string_view spelling) {
    if (token_.spelling != spelling) return false;
    advance();
    return true;
  }

  void fail(std::string message, std::string hint, const char* code = "formula") {
    if (!formula_.error) {
      formula_.error = std::make_unique<FormulaTree::Error>(
          FormulaTree::Error{formula_.place_of(here()), code, std::move(message), std::move(hint)});
    }
    read_token_at(text_.size());
  }

  void unexpected(const std::string& wanted, std::string hint) {
    const bool follows_number = previous_.kind == Token::Kind::Number && previous_.end() == token_.offset;
    if (token_.kind == Token::Kind::End) {
      if (previous_.spelling == "%") hint = "% is the remainder; write 50% as 0.5";
      return fail("the formula ends where it needs " + wanted, std::move(hint));
    }
    if (token_.kind == Token::Kind::UnclosedText) return fail("this text is never closed", "add the closing quote");
    if (follows_number && token_.spelling == "," && token_at(text_, token_.end()).kind == Token::Kind::Number) {
      return fail("a number cannot have a decimal comma or a thousands separator", "write it like 0.5 or 1500");
    }
    if (follows_number && token_.kind == Token::Kind::Word) {
      hint = dice_hint(previous_.spelling, token_.spelling).value_or("numbers have no units, and multiplying needs *");
    }
    for (const auto& [spelling, better] : kForeignHints) {
      if (token_.spelling == spelling) hint = better;
    }
    fail("expected " + wanted + ", not " + in_quotes(token_.spelling), std::move(hint));
  }

  void expect(std::string_view spelling, const char* hint) {
    if (!accept(spelling)) unexpected(in_quotes(spelling), hint);
  }

  void reach(uint32_t depth) {
    deepest_ = std::max(deepest_, depth);
    if (depth <= kMaxFormulaNesting) return;
    fail("the formula is nested deeper than the limit of " + std::to_string(kMaxFormulaNesting),
         "give parts of it names with let", "limit");
  }

  void nested(Rule rule) {
    reach(++depth_);
    if (formula_.error) {
      finish(Kind::Error, start());
    } else {
      (this->*rule)();
    }
    --depth_;
  }

  // Makes a part of all that was read since `from`, with the parts that are pending since then as its operands.
  FormulaPart& finish(Kind kind, Start from) {
    FormulaPart part;
    part.kind = kind;
    part.range = since(from.offset);
    part.operands = {static_cast<uint32_t>(formula_.parts.size()),
                     static_cast<uint32_t>(pending_.size() - from.pending)};
    formula_.parts.insert(formula_.parts.end(), pending_.begin() + from.pending, pending_.end());
    pending_.resize(from.pending);
    return pending_.emplace_back(part);
  }

  void set_word(FormulaPart& part, const Token& token, std::string_view word) {
    part.word_range = stretch(token.offset, token.spelling.size());
    part.word = {static_cast<uint32_t>(formula_.words.size()), static_cast<uint32_t>(word.size())};
    formula_.words += word;
  }

  // Gives an empty token if the name is missing.
  Token take_name() {
    const Token name = token_;
    if (name.kind != Token::Kind::Word || is_keyword(name.spelling)) {
      unexpected("a name", "add the name");
      return {.offset = name.offset, .spelling = ""};
    }
    advance();
    return name;
  }

  void conditional() {
    const Start from = start();
    either();
    if (token_.spelling != "?") return;
    while (accept("?")) {
      nested(&Parser::conditional);
      expect(":", "write a choice as cond ? a : b");
      either();
    }
    finish(Kind::Conditional, from);
  }

  void logic(Kind kind, std::string_view word, std::string_view symbol, Rule operand) {
    const Start from = start();
    (this->*operand)();
    if (token_.spelling != word && token_.spelling != symbol) return;
    while (accept(word) || accept(symbol)) (this->*operand)();
    finish(kind, from);
  }

  void either() { logic(Kind::Or, "or", "||", &Parser::both); }
  void both() { logic(Kind::And, "and", "&&", &Parser::negation); }
  void negation() { token_.spelling == "not" ? prefixed(Kind::Not, &Parser::negation) : comparison(); }

  void prefixed(Kind kind, Rule operand) {
    const Start from = start();
    advance();
    nested(operand);
    finish(kind, from);
  }

  bool is_at_operator(Operator first, Operator last) const { return operator_ >= first && operator_ <= last; }

  void operator_and(Rule operand) {
    const Operator op = operator_.value_or(Operator::Add);
    const size_t offset = token_.offset;
    advance();
    if (op == Operator::NotIn) advance();
    const Stretch range = since(offset);
    (this->*operand)();
    pending_.back().op = op;
    pending_.back().op_range = range;
  }

  void comparison() {
    const Start from = start();
    sum();
    if (!is_at_operator(Operator::Equal, Operator::NotIn)) return;
    operator_and(&Parser::sum);
    finish(Kind::Comparison, from);
    if (is_at_operator(Operator::Equal, Operator::NotIn))
      fail("comparisons cannot be chained", "write a < b and b < c");
  }

  void arithmetic(Operator first, Operator last, Rule operand) {
    const Start from = start();
    (this->*operand)();
    if (!is_at_operator(first, last)) return;
    while (is_at_operator(first, last)) operator_and(operand);
    finish(Kind::Arithmetic, from);
  }

  void sum() { arithmetic(Operator::Add, Operator::Subtract, &Parser::product); }
  void product() { arithmetic(Operator::Multiply, Operator::Modulo, &Parser::unary); }

  // The exponent takes every later ^ with it, so powers group from right to left.
  void exponent() { nested(&Parser::unary); }

  void unary() {
    if (token_.spelling == "-") return prefixed(Kind::Negate, &Parser::unary);
    if (token_.spelling == "!") return prefixed(Kind::Not, &Parser::unary);
    const Start from = start();
    postfix();
    if (operator_ != Operator::Power) return;
    operator_and(&Parser::exponent);
    finish(Kind::Arithmetic, from);
  }

  // Each suffix pushes all that came before it one level down.
  void postfix() {
    const Start from = start();
    const uint32_t deepest_outside = std::exchange(deepest_, depth_);
    primary();
    while (token_.spelling == "." || token_.spelling == "[") {
      reach(deepest_ + 1);
      if (accept(".")) {
        const Token name = take_name();
        set_word(finish(Kind::Member, from), name, name.spelling);
      } else if (accept("[")) {
        nested(&Parser::conditional);
        expect("]", "close the index");
        finish(Kind::Index, from);
      }
    }
    if (token_.spelling == "(" && pending_.back().kind == Kind::Member) {
      const std::string name(formula_.word_of(pending_.back()));
      fail("there are no methods", "write " + name + "(x, ...), or x." + name + " without brackets");
    }
    deepest_ = std::max(deepest_, deepest_outside);
  }

  void primary() {
    const Start from = start();
    if (token_.kind == Token::Kind::Number) return number();
    if (token_.kind == Token::Kind::Word && !is_keyword(token_.spelling)) return name_or_call();
    if (token_.spelling == "[") return list();
    if (token_.kind == Token::Kind::Text) {
      advance();
      set_word(finish(Kind::Text, from), previous_, text_of(previous_));
    } else if (accept("true") || accept("false")) {
      finish(Kind::Bool, from).number = previous_.spelling == "true" ? 1 : 0;
    } else if (accept("none")) {
      finish(Kind::None, from);
    } else if (accept("(")) {
      nested(&Parser::conditional);
      expect(")", token_.spelling == "," ? "write a vector as vec3(x, y, z)" : "close the bracket");
    } else {
      unexpected("a value", "add a number, a name or a call");
      finish(Kind::Error, from);
    }
  }

  void number() {
    const Start from = start();
    const std::optional<double> value = finite_number_of(token_.spelling);
    if (!value) fail("this number is too large", "the largest is about 1.8e308");
    advance();
    finish(Kind::Number, from).number = value.value_or(0);
  }

  void items_until(std::string_view closer) {
    while (token_.spelling != closer) {
      nested(&Parser::conditional);
      if (!accept(",")) break;
    }
  }

  void name_or_call() {
    const Start from = start();
    const Token name = take_name();
    const bool is_call = accept("(");
    if (is_call) {
      items_until(")");
      expect(")", "separate arguments with commas, and close the bracket");
    }
    set_word(finish(is_call ? Kind::Call : Kind::Name, from), name, name.spelling);
  }

  void list() {
    const Start from = start();
    advance();
    items_until("]");
    const bool is_comprehension = pending_.size() == from.pending + 1 && accept("for");
    Token name;
    if (is_comprehension) {
      name = take_name();
      expect("in", "write [f(e) for e in list if cond]");
      nested(&Parser::conditional);
      std::swap(pending_[from.pending], pending_.back());
      if (accept("if")) nested(&Parser::conditional);
    }
    expect("]", "separate items with commas, and close the list");
    FormulaPart& part = finish(is_comprehension ? Kind::Comprehension : Kind::List, from);
    if (is_comprehension) set_word(part, name, name.spelling);
  }

  std::string_view text_;
  StringPlaces places_;
  FormulaTree formula_;
  absl::InlinedVector<FormulaPart, 8> pending_;
  Token token_;
  Token previous_;
  std::optional<Operator> operator_;  // What the token means, if it is an operator.
  uint32_t depth_ = 0;
  uint32_t deepest_ = 0;
};

}  // namespace

const char* spelling_of(Operator op) { return kSpellings[static_cast<size_t>(op)].data(); }

std::optional<std::string> dice_hint(std::string_view count, std::string_view word) {
  const bool is_die = word.size() > 1 && (word[0] == 'd' || word[0] == 'D') &&
                      word.find_first_not_of("0123456789", 1) == std::string_view::npos;
  if (!is_die) return std::nullopt;
  return "write dice as roll(" + std::string(count) + ", " + std::string(word.substr(1)) + ")";
}

FormulaTree parse_formula(const Json& string) { return Parser(string).whole_formula(); }

}  // namespace spellvm::compiler
