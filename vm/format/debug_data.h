// A spell's debugging data, which the compiler writes and only the tracer reads. The runtime just carries its bytes.
//
// Tracing may not change the code, yet a step may have no instruction, and the compiler reorders and removes jumps. So
// each function has a *route*: its code as it was first laid out, with notes between the instructions. After each real
// instruction, the tracer goes along the route to the next one, and passes just the notes that the source says it must.
// Jumps change no value, so on the way it can take them itself.
//
//   section  = count text...   count variable...   function...
//   function = count point...   then, for each of its instructions, the index of that instruction's point
#pragma once

#include <cstdint>

#include "vm/format/instruction.h"

namespace spellvm {

// Packs hold these numbers.
enum class PointKind : uint8_t {
  Work,        // An instruction that goes on to the next one, if to any.
  Turn,        // A loop's turn, back to `target`.
  Jump,        // A forward jump to `target`, whether or not the code still has it.
  Scope,       // From here on, in the order of the points, `target` is the latest variable in scope.
  Step,        // A step begins. The text is its op, and what it names.
  Formula,     // A condition or a result is about to be worked out. The text is the step's op, and the formula.
  Part,        // A part of that formula, which is the text, has the value `a`.
  Verdict,     // The formula is true if `a` is 1, and otherwise false.
  Result,      // The formula has the value `a`. Without this or a Verdict, it is what the function returns.
  Assignment,  // The variable that the text names has been given the value `a`.
};

struct RoutePoint {
  PointKind kind = PointKind::Work;
  Opcode opcode = Opcode::Jump;
  Type type = Type::Nothing;
  Operand a = 0;
  Operand b = 0;
  uint32_t target = 0;
  uint32_t text = 0;  // An index into the section's texts.
  SourcePosition position = {};
};

// Variables are numbered from 1, and 0 is none. One without a type marks where an inlined function's own begin.
struct DebugVariable {
  uint32_t name = 0;  // An index into the section's texts.
  Type type = Type::Nothing;
  uint32_t function = 0;  // The operand is as this function would name it.
  Operand operand = 0;
  uint32_t previous = 0;  // The latest that was in scope when this one was declared.
};

// These give `field` each part that is stored, in order. All are stored as numbers.
template <class Field>
void for_each_field(DebugVariable& variable, Field field) {
  field(variable.name, variable.type, variable.function, variable.operand, variable.previous);
}

template <class Field>
void for_each_field(RoutePoint& point, Field field) {
  auto& [file, line, column, inlined] = point.position;
  field(point.kind);
  switch (point.kind) {
    case PointKind::Work: break;
    case PointKind::Turn:
    case PointKind::Scope: field(point.target); break;
    case PointKind::Jump: field(point.target, point.opcode, point.type, point.a, point.b); break;
    case PointKind::Step:
    case PointKind::Formula: field(point.text, file, line, column, inlined); break;
    case PointKind::Part: field(point.text, point.type, point.a); break;
    case PointKind::Verdict: field(point.a); break;
    case PointKind::Result: field(point.type, point.a); break;
    case PointKind::Assignment: field(point.text, point.type, point.a, file, line, column, inlined); break;
  }
}

}  // namespace spellvm
