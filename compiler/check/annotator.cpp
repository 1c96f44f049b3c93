#include "compiler/check/annotator.h"

namespace spellvm::compiler {

Symbol symbol_of(const CheckedVariable& variable) {
  if (variable.declared_field != nullptr) return symbol_of(*variable.declared_field);
  Symbol symbol{.name = variable.name, .type = variable.type, .place = variable.place};
  symbol.declaration = variable.declaration;
  symbol.entry = variable.event;
  if (variable.declaration != nullptr) symbol.description = variable.declaration->description;
  switch (variable.kind) {
    case CheckedVariable::Kind::Param: symbol.kind = Symbol::Kind::Param; break;
    case CheckedVariable::Kind::Var: symbol.kind = Symbol::Kind::Var; break;
    case CheckedVariable::Kind::Parameter: symbol.kind = Symbol::Kind::Parameter; break;
    case CheckedVariable::Kind::Let:
    case CheckedVariable::Kind::Event: break;
    case CheckedVariable::Kind::Bound:
      if (variable.name == "cancelled") return symbol_of(*find_builtin_name(variable.name));
      break;
    case CheckedVariable::Kind::Field:
      return {.kind = Symbol::Kind::HostParam, .name = variable.name, .type = variable.type};
  }
  return symbol;
}

Symbol symbol_of(const FunctionDeclaration& function) {
  return {.kind = function.is_value ? Symbol::Kind::Value : Symbol::Kind::Function,
          .name = function.name,
          .type = function.returns.value_or(Type::Nothing),
          .place = function.place,
          .description = function.description,
          .function = &function,
          .params = function.params};
}

Symbol symbol_of(const CheckedFunction& function) {
  Symbol symbol = symbol_of(*function.declaration);
  symbol.type = function.returns.value_or(Type::Nothing);
  symbol.params = function.declared_params;
  return symbol;
}

Symbol symbol_of(const SpellFile& spell) {
  return {.kind = Symbol::Kind::Spell, .name = spell.name, .place = spell.place, .description = spell.description};
}

Symbol symbol_of(const HostEntry& entry, Symbol::Kind kind) {
  return {.kind = kind,
          .name = entry.name,
          .type = entry.returns,
          .place = entry.place,
          .description = entry.description,
          .entry = &entry};
}

Symbol symbol_of(const HostParam& param) {
  return {.kind = Symbol::Kind::HostParam,
          .name = param.name,
          .type = param.type,
          .place = param.place,
          .description = param.description,
          .host_param = &param};
}

Symbol symbol_of(const BuiltinName& builtin) {
  return {.kind = Symbol::Kind::BuiltinName,
          .name = builtin.name,
          .type = builtin.type,
          .description = builtin.description};
}

Symbol symbol_of(const BuiltinFunction& builtin) {
  return {.kind = Symbol::Kind::BuiltinFunction,
          .name = builtin.name,
          .type = builtin.overloads[0].result,
          .description = builtin.description};
}

Place without_quotes(const Place& place) {
  const std::string_view text = place.source->text().substr(place.offset, place.length);
  uint32_t quote = text.starts_with('"') || text.starts_with('\'') ? 1 : 0;
  if (text.starts_with("\\\"")) quote = 2;
  return text.size() < size_t{2} * quote ? place : Place{place.source, place.offset + quote, place.length - 2 * quote};
}

}  // namespace spellvm::compiler
