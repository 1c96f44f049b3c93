// Writes a spell's annotations as the checker goes. It does nothing unless it is switched on.
#pragma once

#include "compiler/check/tree.h"
#include "compiler/syntax/builtins.h"

namespace spellvm::compiler {

Symbol symbol_of(const CheckedVariable& variable);
Symbol symbol_of(const FunctionDeclaration& function);
Symbol symbol_of(const CheckedFunction& function);
Symbol symbol_of(const SpellFile& spell);
Symbol symbol_of(const HostEntry& entry, Symbol::Kind kind);
Symbol symbol_of(const HostParam& param);
Symbol symbol_of(const BuiltinName& builtin);
Symbol symbol_of(const BuiltinFunction& builtin);

// The place of a name in a formula stays as it is. That of a JSON string or a quoted text loses its quotes.
Place without_quotes(const Place& place);

class Annotator {
 public:
  explicit Annotator(Annotations& annotations) : annotations_(annotations) {}

  // Says which file is being annotated. Null switches the annotator off.
  void cover(const Source* source) { source_ = source; }
  bool is_on() const { return source_ != nullptr; }

  // `named` is anything that symbol_of() takes.
  template <typename Named>
  void refer(const Place& place, const Named& named, Reference::Role role = Reference::Role::Reads) {
    if (is_on() && place.source == source_)
      annotations_.references.push_back({without_quotes(place), role, symbol_of(named)});
  }

  void refer(const Place& place, const HostEntry& entry, Symbol::Kind kind) {
    if (is_on())
      annotations_.references.push_back({without_quotes(place), Reference::Role::Reads, symbol_of(entry, kind)});
  }

  void note_late_name(const Place& place, std::string_view name, Type type, bool only_params) {
    if (is_on()) annotations_.late_names.push_back({without_quotes(place), name, type, only_params});
  }

  void note_type(const Expr& expr) {
    if (is_on() && expr.type != Type::Nothing) annotations_.types.push_back({expr.place, expr.type});
  }

  void note_string(const StringReading& reading) {
    if (is_on()) annotations_.strings.push_back(reading);
  }

  void note_scope(const Place& range, const CheckedVariable* latest) {
    if (is_on() && range.source != nullptr) annotations_.scopes.push_back({range, latest});
  }

 private:
  Annotations& annotations_;
  const Source* source_ = nullptr;
};

}  // namespace spellvm::compiler
