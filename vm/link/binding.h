// The ops and queries that the game supplies.
#pragma once

#include <spellvm/spellvm.h>

#include <span>

#include "vm/interp/threaded.h"
#include "vm/link/value.h"
#include "vm/support/table.h"

namespace spellvm {

struct Call;
struct CallSite;

// What a call leaves behind, which decides what must be done around the callback.
enum class ResultKind : uint8_t { Plain, List, Handle, OwnedEntity };

// How a callback takes its arguments: as the struct of a typed callback, or as an array of spell_value.
enum class ArgumentForm : uint8_t { Struct, Values };

// How to reach one of the game's functions.
struct Callee {
  // Calls it with arguments in its own form, and leaves its answer in the call. Returns false if the callback
  // returned a number that is not finite.
  using Invoke = bool (*)(const CallSite& site, spell_call* handle, const void* arguments, Call& call);

  ArgumentForm form = ArgumentForm::Values;
  Invoke invoke = nullptr;  // A cosmetic op that was left unbound has none.
  // Gives the copy of the call routine that suits a site and has `invoke` built in. Without it, there is none.
  HostCall::Perform (*choose_routine)(const CallSite& site) = nullptr;
  void (*function)() = nullptr;  // Only `invoke` knows its real type.
  void* user = nullptr;
};

struct Parameter {
  Text name;
  Type type = Type::Nothing;
  bool has_default = false;
  uint32_t offset = 0;  // Where its field or its spell_value lies among the callback's arguments.
  Slot default_value[3] = {};
};

// A binding lasts as long as the world, even once another has taken its name, as loaded spells go on calling it.
struct Binding : Callee {
  Binding* chain = nullptr;
  Text name;
  std::span<Parameter> parameters;
  uint32_t words = 0;           // How many slots its arguments take.
  uint32_t arguments_size = 0;  // How many bytes they take in the callback's form.
  Type returns = Type::Nothing;
  uint8_t flags = 0;  // Signature::Flags
  bool takes_lists = false;
  // An *open* site belongs to no instruction, and takes every argument from a row of slots. It serves spell_perform(),
  // and things that have no instruction.
  CallSite* open_site = nullptr;

  uint64_t key() const { return name.hash; }
};

// Whatever fails here says why in the memory's error.
class Bindings {
 public:
  Bindings(Memory& memory, Texts& texts, bool allows_unbound_cosmetics)
      : memory_(memory), texts_(texts), allows_unbound_cosmetics_(allows_unbound_cosmetics) {}

  const Binding* find(Name name) const { return table_.find(name); }

  // Copies the signature into a new binding, which takes over its name.
  spell_status add(const spell_signature& signature, const Callee& callee);

  // Finds the binding that serves a spell's import, or gives SPELL_UNBOUND.
  spell_status match(const Signature& import, const Binding*& binding);

  template <class Visit>
  void for_each(Visit visit) const {
    table_.for_each(visit);
  }

 private:
  Binding* create(std::string_view name, size_t parameter_count);
  spell_status read_parameters(const spell_signature& signature, Binding& binding);
  spell_status read_default(const spell_value& given, Parameter& parameter);
  spell_status publish(Binding& binding);
  spell_status add_placeholder(const Signature& import);
  spell_status run_out();

  Memory& memory_;
  Texts& texts_;
  Table<Binding> table_;
  bool allows_unbound_cosmetics_;
};

// Gives the first word of an import's argument for a parameter, or kNotPassed.
constexpr uint32_t kNotPassed = UINT32_MAX;
uint32_t first_word_for(const Parameter& parameter, const Signature& import);

}  // namespace spellvm
