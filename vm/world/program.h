// What a world knows that rollback leaves alone: the texts of strings, the host's ops, and the loaded spells.
#pragma once

#include <spellvm/spellvm.h>

#include <span>

#include "vm/interp/threaded.h"
#include "vm/world/pack.h"
#include "vm/world/value.h"

namespace spellvm {

using World = spell_world;
struct Call;

struct KnownText {
  KnownText* chain;
  Text text;

  uint64_t key() const { return text.hash; }
};

struct Parameter {
  Text name;
  Type type = Type::Nothing;
  bool has_default = false;
  Slot default_value[3] = {};
};

// An op or query that the host supplies. It lasts as long as the world, even once another has taken its name.
struct Binding {
  // The arguments are slots, in the order of `parameters`.
  using Invoke = void (*)(World& world, const Slot* arguments, Call& call);

  Binding* chain = nullptr;
  Text name;
  std::span<Parameter> parameters;
  uint32_t words = 0;
  Type returns = Type::Nothing;
  uint8_t flags = 0;  // Signature::Flags
  bool takes_lists = false;
  Invoke invoke = nullptr;             // Null for a cosmetic op that was left unbound.
  Link::Function short_way = nullptr;  // Optional, for a link with the same flags and order of parameters.
  spell_callback callback = nullptr;
  void* user = nullptr;

  uint64_t key() const { return name.hash; }
};

// The most slots of arguments that a call keeps on the C stack.
constexpr uint32_t kFewWords = 12;

// A name that is, or was, a spell's.
struct SpellEntry {
  SpellEntry* chain = nullptr;
  Name name = 0;
  struct Program* current = nullptr;
  uint64_t instructions = 0;

  uint64_t key() const { return name; }
};

// One version of a spell in one world.
struct Program : Threaded {
  Pack* pack = nullptr;
  SpellEntry* entry = nullptr;

  uint64_t digest = 0;
  size_t casts = 0;
  size_t snapshots = 0;  // That have casts of it.
  bool is_native = false;

  bool has_tag(Name tag) const;
};

// False if memory ran out.
bool learn_text(World& world, std::string_view text, Text& known);

// Copies the signature into a new binding, which takes its name. Null on failure.
Binding* add_binding(World& world, const spell_signature& signature, spell_status& status);

// Says in the world's error what is missing.
spell_status link_import(World& world, const Signature& import, Link& link);
void unlink_import(World& world, Link& link);

// Puts a spell's arguments into the binding's order.
void arrange_arguments(const Link& link, const Slot* given, Slot* arranged);

// Makes a program of each spell, all or none, at the end of World::programs. They are not yet what a cast by name
// finds.
spell_status add_programs(World& world, Pack& pack);
spell_status load_pack(World& world, Pack& pack);
spell_status define_native(World& world, std::string_view name);

// Frees the versions that have been replaced and that no cast or snapshot needs.
void collect_programs(World& world);

}  // namespace spellvm
