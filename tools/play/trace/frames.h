// Reads what a running spell holds. Nothing here changes the world.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <memory>

#include "tools/play/trace/narrator.h"
#include "tools/play/trace/spell_notes.h"

namespace spellvm::tools {

// A frame of a cast, with the function that it is for.
struct OpenFrame {
  Cast& cast;
  Frame* frame;
  const Routine* routine;

  uint32_t function() const { return static_cast<uint32_t>(routine - cast.spell().routines.data()); }

  // The operand is as a pack stores it, and may come from a damaged one. If it is out of range, the value has no type.
  // A list is only borrowed.
  Value read(Operand operand, Type type) const;
};

// A spell's notes, with the code whose files and inlined calls their positions refer to.
struct NotedSpell {
  std::optional<SpellNotes> notes;
  std::shared_ptr<SharedSpell> spell;

  const Code& code() const { return spell->code; }
  // The instruction is the running copy's.
  SourcePosition position_of(const Decoded& instruction) const;
  uint32_t point_of(const Decoded& instruction, const Threaded& threaded) const;
};

class NotedSpells {
 public:
  // A save leaves out the notes, so a cast from one takes those of a loaded spell with the same code.
  const NotedSpell& of(const Cast& cast, Narrator& narrator);

 private:
  std::map<const SharedSpell*, NotedSpell> known_;
  std::vector<std::shared_ptr<SharedSpell>> held_;  // While a spell is held, no other can get its address.
};

// Takes the snapshots that a debugger shows.
class Snapshots {
 public:
  using Stack = std::shared_ptr<const CallState>;

  explicit Snapshots(Narrator& narrator) : narrator_(narrator) {}

  // `scope` is the latest variable in scope at `position`. `outer` is what the frames were started by, if anything.
  Stack take(OpenFrame open, const NotedSpell& noted, SourcePosition position, uint32_t scope, Stack outer);

 private:
  std::shared_ptr<const CastState> state_of(Cast& cast);
  ShownValue shown(std::string_view name, const Value& value) const;
  ShownValue shown(const Thing& thing) const;
  ShownValues variables_in(const OpenFrame& open, const SpellNotes& notes, uint32_t& scope) const;
  void charge(const ShownValues& values);

  Narrator& narrator_;
  absl::flat_hash_map<uint64_t, std::shared_ptr<const CastState>> latest_states_;  // By the cast's id.
  std::vector<Stack> latest_levels_;                                               // The outermost comes first.
};

}  // namespace spellvm::tools
