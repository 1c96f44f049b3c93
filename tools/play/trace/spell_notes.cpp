#include "tools/play/trace/spell_notes.h"

#include "vm/format/bytes.h"

namespace spellvm::tools {
namespace {

template <class Item>
Item read_fields(ByteReader& in) {
  Item item;
  for_each_field(item, [&]<class... Fields>(Fields&... fields) {
    ((fields = static_cast<Fields>(in.number_up_to(sizeof(Fields) == 1 ? UINT8_MAX : UINT32_MAX))), ...);
  });
  return item;
}

bool is_jump(Opcode opcode) {
  return find_opcode(static_cast<uint8_t>(opcode)) != nullptr && group_of(opcode) == OpcodeGroup::Jump;
}

bool is_type(Type type) { return type == Type::Nothing || is_value_type(static_cast<uint8_t>(type)); }

bool fits(const RoutePoint& point, size_t index, size_t count, const SpellNotes& notes, const Code& code) {
  const bool has_text = point.text < notes.texts.size();
  const bool has_place = point.position.file < code.files.size() && point.position.inlined <= code.inlined_calls.size();
  if (!is_type(point.type)) return false;
  switch (point.kind) {
    case PointKind::Work:
    case PointKind::Verdict:
    case PointKind::Result: return true;
    case PointKind::Turn: return point.target <= index;
    case PointKind::Jump: return point.target > index && point.target <= count && is_jump(point.opcode);
    case PointKind::Scope: return point.target <= notes.variables.size();
    case PointKind::Part: return has_text;
    case PointKind::Step:
    case PointKind::Formula:
    case PointKind::Assignment: return has_text && has_place;
  }
  return false;
}

SpellNotes::Route read_route(ByteReader& in, const Function& function, const SpellNotes& notes, const Code& code) {
  SpellNotes::Route route;
  const size_t count = in.count();
  uint32_t scope = 0;
  for (size_t index = 0; index < count && !in.failed(); ++index) {
    const RoutePoint& point = route.points.emplace_back(read_fields<RoutePoint>(in));
    if (!fits(point, index, count, notes, code)) in.fail();
    if (point.kind == PointKind::Scope) scope = point.target;
    route.scopes.push_back(scope);
  }
  for (size_t index = 0; index < function.instructions.size(); ++index) {
    if (route.point_of_code.emplace_back(in.number32()) >= count) in.fail();
  }
  return route;
}

}  // namespace

std::optional<SpellNotes> read_spell_notes(const Code& code) {
  ByteReader in(code.debug);
  SpellNotes notes;
  for (size_t left = in.count(); left > 0; --left) notes.texts.emplace_back(in.text());
  for (size_t left = in.count(); left > 0; --left) {
    const DebugVariable& variable = notes.variables.emplace_back(read_fields<DebugVariable>(in));
    const bool is_sound = variable.name < notes.texts.size() && is_type(variable.type) &&
                          variable.function < code.functions.size() && variable.previous < notes.variables.size();
    if (!is_sound) in.fail();
  }
  for (const Function& function : code.functions) notes.routes.push_back(read_route(in, function, notes, code));
  if (in.failed()) return std::nullopt;
  return notes;
}

}  // namespace spellvm::tools
