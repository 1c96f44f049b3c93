// One function's instructions, labels and slots.
//
// Slots and lists are handed out like a stack. A list that is not handed out is always empty: one that stayed shared
// would make a later write to the other holder copy it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "compiler/emit/debug_writer.h"
#include "compiler/emit/tables.h"

namespace spellvm::compiler {

using Label = uint32_t;
using Operands = std::array<Operand, 4>;
using Arguments = std::span<const Argument>;

// Where a result is wanted, if anywhere in particular.
using Target = std::optional<Operand>;

// The heights of the stack of slots and of the stack of lists.
struct Mark {
  uint32_t slots = 0;
  uint32_t lists = 0;
};

inline bool is_constant(Operand operand) { return space_of(operand) == Space::Constant; }
inline bool is_in_frame(Operand operand) { return space_of(operand) == Space::Frame; }

// The slot that lies `count` after this one, in the same space.
inline Operand slot_after(Operand operand, uint32_t count) { return operand + spellvm::place(Space::Frame, count); }

// Whether the operand was handed out after the mark.
inline bool is_above(Mark mark, Operand operand, Type type) {
  return is_in_frame(operand) && index_of(operand) >= (is_list(type) ? mark.lists : mark.slots);
}

class Builder {
 public:
  explicit Builder(Tables& tables) : tables_(tables) {}

  Mark mark() const { return top_; }
  Operand allocate(Type type);
  Operand allocate_slots(uint32_t count);

  // Empties the lists above the mark, on a path that leaves their scope.
  void drop_lists(Mark mark);
  // The same for the lists below `end`, whether or not they are still handed out.
  void drop_lists(Mark mark, uint32_t end);
  // Takes back all that is above the mark, and empties its lists.
  void release(Mark mark);
  // The same without the emptying, where the frame ends anyway or no path leads.
  void forget(Mark mark) { top_ = mark; }

  // Sets the place in the source of the instructions that follow.
  void at(const Place& place) { place_ = place; }
  // They are inside a function that is inlined at the present place, until leave_inlined() gets what this returned.
  uint32_t enter_inlined(std::string_view function) {
    return std::exchange(inlined_, tables_.inlined_call(function, tables_.position(place_, inlined_)));
  }
  void leave_inlined(uint32_t outer) { inlined_ = outer; }

  Label label();
  void bind(Label label);
  // Makes a label that leads where `label` does in the code, but is bound apart on the route.
  Label alias_of(Label label);

  Route& route() { return route_; }
  const Route& route() const { return route_; }
  void note(RoutePoint point, const Place& place);

  // Jump operands are labels. Operands that the interpreter would be slow with go through the frame.
  void emit(Opcode opcode, Operands operands, Type type = Type::Nothing, Arguments arguments = {});

  // Emits an instruction that writes a `result` to its first operand, and uses up the temporaries above the mark.
  // Without a target, the result takes their place.
  Operand produce(Mark mark, Target target, Type result, Opcode opcode, std::array<Operand, 3> inputs,
                  Type type = Type::Nothing, Arguments arguments = {});

  // Hands a temporary list over to `to`.
  void move_temporary_list(Operand to, Operand from, Type type);

  // Gives the operand itself if it is in the frame, a constant or a list. Otherwise it gives a copy in the frame.
  Operand load(Operand operand, Type type);

  // Fills in the function's instructions and sizes, and gives its route as it is stored.
  std::vector<uint8_t> finish(Function& function);

 private:
  void append(Opcode opcode, Operands operands, Type type, Arguments arguments = {});
  Operand copy_to_frame(Operand operand, Type type);

  Tables& tables_;
  std::vector<EmittedInstruction> instructions_;
  std::vector<uint32_t> labels_;
  std::vector<std::pair<Label, Label>> aliases_;
  Route route_;
  std::vector<Type> item_types_;  // of each list; Nothing once it is known to be empty
  Mark top_;
  Mark highest_;
  Place place_;
  uint32_t inlined_ = 0;
};

}  // namespace spellvm::compiler
