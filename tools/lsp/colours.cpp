// Semantic tokens, with which an editor colours the names in a file and all that is inside its formulas.
#include <array>

#include "compiler/check/annotator.h"
#include "tools/lsp/requests.h"

namespace spellvm::tools::lsp {
namespace {

using compiler::Token;

enum class Colour : uint8_t {
  Parameter,
  Variable,
  Property,
  Function,
  Method,
  Class,
  Event,
  Keyword,
  Number,
  String,
  Operator
};
constexpr std::array kColourNames = {"parameter", "variable", "property", "function", "method",  "class",
                                     "event",     "keyword",  "number",   "string",   "operator"};

struct Span {
  uint32_t length = 0;
  Colour colour = Colour::Variable;
};

// By their offsets.
using Spans = std::map<uint32_t, Span>;

Colour colour_of(Symbol::Kind kind) {
  switch (kind) {
    case Symbol::Kind::Param:
    case Symbol::Kind::Value:
    case Symbol::Kind::Parameter: return Colour::Parameter;
    case Symbol::Kind::Var:
    case Symbol::Kind::Local:
    case Symbol::Kind::BuiltinName: return Colour::Variable;
    case Symbol::Kind::HostParam: return Colour::Property;
    case Symbol::Kind::Function:
    case Symbol::Kind::Query:
    case Symbol::Kind::BuiltinFunction: return Colour::Function;
    case Symbol::Kind::Op: return Colour::Method;
    case Symbol::Kind::Spell: return Colour::Class;
    case Symbol::Kind::Event: return Colour::Event;
  }
  return Colour::Variable;
}

Colour colour_of(const Token& token) {
  if (token.kind == Token::Kind::Word) return compiler::is_keyword(token.spelling) ? Colour::Keyword : Colour::Variable;
  if (token.kind == Token::Kind::Number) return Colour::Number;
  return token.kind == Token::Kind::Symbol ? Colour::Operator : Colour::String;
}

void add_formula(const std::string& text, const Place& place, Spans& spans) {
  Json string;
  string.place = place;
  string.value = text;
  const compiler::StringPlaces places(string);
  for (Token token = compiler::token_at(text, 0); token.kind != Token::Kind::End;
       token = compiler::token_at(text, token.end())) {
    const Place spelt = places.of(token.offset, token.spelling.size());
    spans[spelt.offset] = {spelt.length, colour_of(token)};
  }
}

void add_references(const std::vector<Reference>& references, const File& file, Spans& spans) {
  for (const auto& [place, role, symbol] : references) {
    if (place.source == &file.source()) spans[place.offset] = {place.length, colour_of(symbol.kind)};
  }
}

Spans spans_of(const Codebase& codebase, const File& file) {
  Spans spans;
  std::vector<const compiler::Document*> documents = codebase.scene_parts();
  if (file.document != nullptr) documents = {file.document};
  for (const compiler::Document* document : documents) {
    for (const compiler::StringReading& reading : document->spell.annotations.strings) {
      if (reading.is_formula && reading.string->place.source == &file.source())
        add_formula(reading.string->text, reading.string->place, spans);
    }
    add_references(document->spell.annotations.references, file, spans);
  }
  const Json* actions = file.scene.find("actions");
  if (actions != nullptr && actions->array() != nullptr) {
    for (const Json& action : *actions->array()) {
      const Json* formula = action.find("expect");
      if (formula != nullptr && formula->string() != nullptr) add_formula(*formula->string(), formula->place, spans);
    }
  }
  add_references(outer_references(codebase, file), file, spans);
  return spans;
}

}  // namespace

std::string semantic_token_legend() {
  std::vector<std::string> names;
  names.reserve(kColourNames.size());
  for (const char* name : kColourNames) names.push_back(json_string(name));
  return json_object({{"tokenTypes", json_array(names)}, {"tokenModifiers", "[]"}});
}

// Each token is five numbers, of which the first two say how far it is from the token before.
std::string semantic_tokens(const Request& request) {
  const std::string_view text = request.file.source().text();
  std::vector<std::string> data;
  uint32_t last_start = 0;
  uint32_t last_end = 0;
  uint32_t last_line = 0;
  for (const auto& [offset, span] : spans_of(request.codebase, request.file)) {
    const std::string_view spelt = text.substr(offset, span.length);
    if (offset < last_end || spelt.empty() || spelt.find_first_of("\r\n") != std::string_view::npos) continue;
    const uint32_t line = request.file.source().locate(offset).line - 1;
    const bool starts_line = data.empty() || line != last_line;
    const uint32_t across = starts_line ? request.file.position_at(offset).character
                                        : utf16_length(text.substr(last_start, offset - last_start));
    for (const uint32_t number :
         {line - last_line, across, utf16_length(spelt), static_cast<uint32_t>(span.colour), 0U}) {
      data.push_back(std::to_string(number));
    }
    last_start = offset;
    last_end = offset + span.length;
    last_line = line;
  }
  return json_object({{"data", json_array(data)}});
}

}  // namespace spellvm::tools::lsp
