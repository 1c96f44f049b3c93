#include "compiler/syntax/formula.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "compiler/source/text.h"
#include "compiler/syntax/fields.h"
#include "compiler/syntax/lexer.h"

namespace spellvm::compiler {
namespace {

constexpr std::array kSpellings = {"+", "-", "*", "/", "%", "^", "==", "!=", "<", "<=", ">", ">=", "in", "not in"};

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

// After the first error every token reads as the end, so each rule returns without another report.
class Parser {
 public:
  Parser(const Json& string, Diagnostics& diagnostics)
      : formula_(*string.string()), places_(string), diagnostics_(diagnostics), token_(token_at(formula_, 0)) {}

  Expr whole_formula() {
    if (token_.kind == Token::Kind::End) fail("the formula is empty", "give a value; empty text is written ''");
    Expr expr = conditional();
    if (token_.kind != Token::Kind::End) unexpected("an operator", "text in a formula goes in single quotes");
    if (failed_) return make_expr(ExprKind::Invalid, places_.of(0, formula_.size()));
    return expr;
  }

 private:
  using Rule = Expr (Parser::*)();

  Place here() const { return places_.of(token_.offset, token_.spelling.size()); }
  Place since(size_t start) const { return places_.of(start, std::max(previous_.end(), start) - start); }

  void advance() {
    previous_ = token_;
    if (!failed_) token_ = token_at(formula_, token_.end());
  }

  bool accept(std::string_view spelling) {
    if (token_.spelling != spelling) return false;
    advance();
    return true;
  }

  void fail(std::string message, std::string hint, const char* code = "formula") {
    if (!failed_) diagnostics_.error(here(), code, std::move(message), std::move(hint));
    failed_ = true;
    token_ = token_at(formula_, formula_.size());
  }

  void unexpected(const std::string& wanted, std::string hint) {
    const bool follows_number = previous_.kind == Token::Kind::Number && previous_.end() == token_.offset;
    if (token_.kind == Token::Kind::End) {
      if (previous_.spelling == "%") hint = "% is the remainder; write 50% as 0.5";
      return fail("the formula ends where it needs " + wanted, std::move(hint));
    }
    if (token_.kind == Token::Kind::UnclosedText) return fail("this text is never closed", "add the closing quote");
    if (follows_number && token_.spelling == "," && token_at(formula_, token_.end()).kind == Token::Kind::Number) {
      return fail("a number cannot have a decimal comma or a thousands separator", "write it like 0.5 or 1500");
    }
    if (follows_number && token_.kind == Token::Kind::Word) hint = "numbers have no units, and multiplying needs *";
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

  Expr nested(Rule rule) {
    reach(++depth_);
    Expr expr = failed_ ? Expr() : (this->*rule)();
    --depth_;
    return expr;
  }

  // Makes `expr` the first operand of a new node that takes its place.
  static void wrap(Expr& expr, ExprKind kind) {
    Expr outer = make_expr(kind, expr.place);
    outer.operands.push_back(std::move(expr));
    expr = std::move(outer);
  }

  Expr conditional() {
    const size_t start = token_.offset;
    Expr expr = either();
    if (token_.spelling != "?") return expr;
    wrap(expr, ExprKind::Conditional);
    while (accept("?")) {
      expr.operands.push_back(nested(&Parser::conditional));
      expect(":", "write a choice as cond ? a : b");
      expr.operands.push_back(either());
    }
    expr.place = since(start);
    return expr;
  }

  Expr logic(ExprKind kind, std::string_view word, std::string_view symbol, Rule operand) {
    const size_t start = token_.offset;
    Expr expr = (this->*operand)();
    if (token_.spelling != word && token_.spelling != symbol) return expr;
    wrap(expr, kind);
    while (accept(word) || accept(symbol)) expr.operands.push_back((this->*operand)());
    expr.place = since(start);
    return expr;
  }

  Expr either() { return logic(ExprKind::Or, "or", "||", &Parser::both); }
  Expr both() { return logic(ExprKind::And, "and", "&&", &Parser::negation); }
  Expr negation() { return accept("not") ? prefixed(ExprKind::Not, &Parser::negation) : comparison(); }

  Expr prefixed(ExprKind kind, Rule operand) {
    const size_t start = previous_.offset;
    Expr expr = nested(operand);
    wrap(expr, kind);
    expr.place = since(start);
    return expr;
  }

  std::optional<Operator> peek_operator(Operator first, Operator last) const {
    const bool is_not_in = token_.spelling == "not" && token_at(formula_, token_.end()).spelling == "in";
    for (auto op = static_cast<size_t>(first); op <= static_cast<size_t>(last); ++op) {
      if ((is_not_in ? "not in" : token_.spelling) == kSpellings[op]) return static_cast<Operator>(op);
    }
    return std::nullopt;
  }

  void take_operator(Operator op, Expr& expr) {
    const size_t start = token_.offset;
    advance();
    if (op == Operator::NotIn) advance();
    expr.links.push_back({.op = op, .place = since(start)});
  }

  Expr comparison() {
    const size_t start = token_.offset;
    Expr expr = sum();
    const std::optional<Operator> op = peek_operator(Operator::Equal, Operator::NotIn);
    if (!op) return expr;
    wrap(expr, ExprKind::Comparison);
    take_operator(*op, expr);
    expr.operands.push_back(sum());
    expr.place = since(start);
    if (peek_operator(Operator::Equal, Operator::NotIn)) fail("comparisons cannot be chained", "write a < b and b < c");
    return expr;
  }

  Expr arithmetic(Operator first, Operator last, Rule operand) {
    const size_t start = token_.offset;
    Expr expr = (this->*operand)();
    if (!peek_operator(first, last)) return expr;
    wrap(expr, ExprKind::Arithmetic);
    while (const std::optional<Operator> op = peek_operator(first, last)) {
      take_operator(*op, expr);
      expr.operands.push_back((this->*operand)());
    }
    expr.place = since(start);
    return expr;
  }

  Expr sum() { return arithmetic(Operator::Add, Operator::Subtract, &Parser::product); }
  Expr product() { return arithmetic(Operator::Multiply, Operator::Modulo, &Parser::unary); }

  // The exponent takes every later ^ with it, so powers group from right to left.
  Expr exponent() { return nested(&Parser::unary); }

  Expr unary() {
    if (accept("-")) return prefixed(ExprKind::Negate, &Parser::unary);
    if (accept("!")) return prefixed(ExprKind::Not, &Parser::unary);
    const size_t start = token_.offset;
    Expr expr = postfix();
    if (token_.spelling != "^") return expr;
    wrap(expr, ExprKind::Arithmetic);
    take_operator(Operator::Power, expr);
    expr.operands.push_back(exponent());
    expr.place = since(start);
    return expr;
  }

  // Each suffix pushes all that came before it one level down.
  Expr postfix() {
    const size_t start = token_.offset;
    const uint32_t deepest_outside = std::exchange(deepest_, depth_);
    Expr expr = primary();
    while (token_.spelling == "." || token_.spelling == "[") {
      reach(deepest_ + 1);
      if (accept(".")) {
        wrap(expr, ExprKind::Member);
        take_name(expr);
      } else if (accept("[")) {
        wrap(expr, ExprKind::Index);
        expr.operands.push_back(nested(&Parser::conditional));
        expect("]", "close the index");
      }
      expr.place = since(start);
    }
    if (token_.spelling == "(" && expr.kind == ExprKind::Member) {
      fail("there are no methods", "write " + expr.text + "(x, ...), or x." + expr.text + " without brackets");
    }
    deepest_ = std::max(deepest_, deepest_outside);
    return expr;
  }

  void take_name(Expr& expr) {
    if (token_.kind != Token::Kind::Word || is_keyword(token_.spelling)) return unexpected("a name", "add the name");
    expr.text = token_.spelling;
    expr.name_place = here();
    advance();
  }

  Expr primary() {
    const Place place = here();
    if (token_.kind == Token::Kind::Number) return number();
    if (token_.kind == Token::Kind::Text) {
      advance();
      return make_text(text_of(previous_), place);
    }
    if (accept("true")) return make_constant(Type::Bool, 1, place);
    if (accept("false")) return make_constant(Type::Bool, 0, place);
    if (accept("none")) return make_expr(ExprKind::None, place);
    if (token_.kind == Token::Kind::Word && !is_keyword(token_.spelling)) return name_or_call();
    if (token_.spelling == "[") return list();
    if (accept("(")) {
      Expr expr = nested(&Parser::conditional);
      expect(")", token_.spelling == "," ? "write a vector as vec3(x, y, z)" : "close the bracket");
      return expr;
    }
    unexpected("a value", "add a number, a name or a call");
    return make_expr(ExprKind::Invalid, place);
  }

  Expr number() {
    Expr expr = make_constant(Type::Number, 0, here());
    if (!absl::SimpleAtod(std::string(token_.spelling), &expr.number) || !std::isfinite(expr.number)) {
      fail("this number is too large", "the largest is about 1.8e308");
    }
    advance();
    return expr;
  }

  Expr name_or_call() {
    const size_t start = token_.offset;
    Expr expr = make_expr(ExprKind::Name, here());
    take_name(expr);
    if (!accept("(")) return expr;
    expr.kind = ExprKind::Call;
    while (token_.spelling != ")") {
      expr.operands.push_back(nested(&Parser::conditional));
      if (!accept(",")) break;
    }
    expect(")", "separate arguments with commas, and close the bracket");
    expr.place = since(start);
    return expr;
  }

  Expr list() {
    const size_t start = token_.offset;
    Expr expr = make_expr(ExprKind::List, here());
    advance();
    while (token_.spelling != "]") {
      expr.operands.push_back(nested(&Parser::conditional));
      if (!accept(",")) break;
    }
    if (expr.operands.size() == 1 && accept("for")) {
      expr.kind = ExprKind::Comprehension;
      take_name(expr);
      expect("in", "write [f(e) for e in list if cond]");
      expr.operands.insert(expr.operands.begin(), nested(&Parser::conditional));
      if (accept("if")) expr.operands.push_back(nested(&Parser::conditional));
    }
    expect("]", "separate items with commas, and close the list");
    expr.place = since(start);
    return expr;
  }

  std::string_view formula_;
  StringPlaces places_;
  Diagnostics& diagnostics_;
  Token token_;
  Token previous_;
  uint32_t depth_ = 0;
  uint32_t deepest_ = 0;
  bool failed_ = false;
};

Expr parse_array(const Json& json, Type expected, Strings strings, Diagnostics& diagnostics) {
  const bool is_vec3 = expected == Type::Vec3;
  if (is_vec3 && json.array()->size() != 3) {
    diagnostics.error(json.place, "type", "a vec3 has 3 numbers, not " + std::to_string(json.array()->size()),
                      "write [x, y, z]");
    return make_expr(ExprKind::Invalid, json.place);
  }
  Expr expr = is_vec3 ? make_builtin(Builtin::Vec3, Type::Vec3, json.place) : make_expr(ExprKind::List, json.place);
  const Type item_type = is_list(expected) ? item_of(expected) : Type::Nothing;
  expr.operands.reserve(json.array()->size());
  for (const Json& item : *json.array()) expr.operands.push_back(parse_value(item, item_type, strings, diagnostics));
  return expr;
}

Expr parse_object(const Json& json, Type expected, Diagnostics& diagnostics) {
  const Json* formula = json.find("expr");
  if (formula == nullptr) {
    report_wrong_kind(json, "a value", expected == Type::Vec3 ? "write [x, y, z]" : R"(a formula is {"expr": "..."})",
                      diagnostics);
    return make_expr(ExprKind::Invalid, json.place);
  }
  check_keys(json, "a formula", {{"expr", kRequired}}, diagnostics);
  return parse_value(*formula, expected, Strings::AreFormulas, diagnostics);
}

}  // namespace

const char* spelling_of(Operator op) { return kSpellings[static_cast<size_t>(op)]; }

Expr parse_value(const Json& json, Type expected, Strings strings, Diagnostics& diagnostics) {
  if (json.is_null()) return make_expr(ExprKind::None, json.place);
  if (json.boolean() != nullptr) return make_constant(Type::Bool, *json.boolean() ? 1 : 0, json.place);
  if (json.number() != nullptr) return make_constant(Type::Number, *json.number(), json.place);
  if (json.array() != nullptr) return parse_array(json, expected, strings, diagnostics);
  if (json.object() != nullptr) return parse_object(json, expected, diagnostics);
  // A lone string can never be a list, so where one is expected it can only be a formula.
  if (strings == Strings::AreFormulas || is_list(expected)) return Parser(json, diagnostics).whole_formula();
  Expr text = make_text(*json.string(), json.place);
  text.is_plain_text = true;
  return text;
}

}  // namespace spellvm::compiler
