#include "tools/play/trace/frames.h"

#include <absl/algorithm/container.h>

namespace spellvm::tools {
namespace {

constexpr size_t kMostLevels = 32;
constexpr size_t kMostThings = 100;

// Goes from a block's frame to its parent's. It returns false for any other frame.
bool step_outwards(OpenFrame& open) {
  if (!is_block(open.routine->function->kind)) return false;
  open.routine = &open.cast.spell().routines[open.routine->function->parent];
  open.frame = open.frame->link;
  return true;
}

// A running root frame may lack the slots of the point.
Slot root_slot_of(const Cast& cast, uint32_t stored) {
  if (stored < kPointSlot || stored >= kFixedRootSlots) return cast.slots()[cast.spell().root_slot(stored)];
  return vec3_value(cast.point()).slots[stored - kPointSlot];
}

std::shared_ptr<SharedSpell> held_copy_of(SharedSpell& spell) {
  hold(spell);
  return {&spell, [](SharedSpell* held) { let_go(*held); }};
}

}  // namespace

Value OpenFrame::read(Operand operand, Type type) const {
  Value value{type};
  const uint32_t first = index_of(operand);
  if (space_of(operand) == Space::Constant) {
    if (is_list(type) || first + width_of(type) > cast.code().constants.size()) return {};
    std::copy_n(cast.spell().constants + first, width_of(type), value.slots);
    return value;
  }
  OpenFrame holder =
      space_of(operand) == Space::Root ? OpenFrame{cast, &cast.instance.root, cast.spell().routines.data()} : *this;
  for (uint32_t hops = hops_of(operand); hops > 0; --hops) {
    if (!step_outwards(holder)) return {};
  }
  const Function& stored = *holder.routine->function;
  if (first + width_of(type) > (is_list(type) ? stored.lists : stored.slots)) return {};
  for (uint32_t i = 0; i < width_of(type); ++i) {
    const uint32_t slot = first + i + (is_list(type) ? stored.slots : 0);
    value.slots[i] = stored.kind == FunctionKind::Main ? root_slot_of(cast, slot) : holder.frame->slots()[slot];
  }
  return value;
}

SourcePosition NotedSpell::position_of(const Decoded& instruction) const {
  return spell->prepared.instructions[instruction.index].position;
}

uint32_t NotedSpell::point_of(const Decoded& instruction, const Threaded& threaded) const {
  const SpellNotes::Route& route = notes->routes[instruction.routine - threaded.routines.data()];
  return route.point_of_code[threaded.cell_of(instruction) - instruction.routine->entry];
}

const NotedSpell& NotedSpells::of(const Cast& cast, Narrator& narrator) {
  const LinkedSpell& spell = cast.spell();
  if (const auto found = known_.find(spell.shared); found != known_.end()) return found->second;
  held_.push_back(held_copy_of(*spell.shared));
  const LinkedSpell* current = spell.entry->current;
  const bool borrows = spell.code->debug.empty() && current != nullptr && current->digest == spell.digest;
  SharedSpell& source = borrows ? *current->shared : *spell.shared;
  const NotedSpell& noted = known_[spell.shared] = {read_spell_notes(source.code), held_copy_of(source)};
  if (!noted.notes && !source.code.files[0].view().empty()) {
    narrator.add(TraceLine::Kind::Note, &cast, "this spell has no debugging data, so only its lines are shown");
  }
  return noted;
}

ShownValue Snapshots::shown(std::string_view name, const Value& value) const {
  return {std::string(name), narrator_.words_for(value.type, value.slots), type_name(value.type)};
}

ShownValue Snapshots::shown(const Thing& thing) const {
  if (thing.has(kThingIsRate))
    return shown("time_rate", {Type::Number, false, {{.number = static_cast<const Rate&>(thing).factor}}});
  if (thing.has(kThingIsTie)) return shown("tied", word_value(Type::Cast, thing.id));
  const Value id = word_value(thing.has(kThingIsEntity) ? Type::Entity : Type::Handle, thing.id);
  return {narrator_.words_for(id.type, id.slots), std::string(thing.site->binding->name.view()), type_name(id.type)};
}

void Snapshots::charge(const ShownValues& values) {
  for (const ShownValue& value : values) narrator_.charge(sizeof value + value.name.size() + value.text.size());
}

std::shared_ptr<const CastState> Snapshots::state_of(Cast& cast) {
  const OpenFrame root{cast, &cast.instance.root, cast.spell().routines.data()};
  const auto at = [&](std::string_view name, uint32_t slot, Type type) {
    return shown(name, root.read(place(Space::Frame, slot), type));
  };
  CastState state;
  state.about = {at("caster", kCasterSlot, Type::Entity), at("target", kTargetSlot, Type::Entity),
                 at("point", kPointSlot, Type::Vec3)};
  for (const Variable& param : cast.code().params)
    state.params.push_back(at(param.name.view(), param.index, param.type));
  for (const Variable& var : cast.code().vars) state.vars.push_back(at(var.name.view(), var.index, var.type));
  const auto add_things_of = [&](const Strand& strand) {
    for (const Thing* thing : strand.things) {
      if (state.things.size() == kMostThings) return;
      state.things.push_back(shown(*thing));
    }
  };
  add_things_of(cast);
  for (const ChildStrand* child : cast.children()) add_things_of(*child);

  std::shared_ptr<const CastState>& latest = latest_states_[cast.id()];
  if (latest != nullptr && *latest == state) return latest;
  narrator_.charge(sizeof state);
  for (const ShownValues* values : {&state.about, &state.params, &state.vars, &state.things}) charge(*values);
  return latest = std::make_shared<const CastState>(std::move(state));
}

// It leaves `scope` at the variables of the caller, if the function was inlined.
ShownValues Snapshots::variables_in(const OpenFrame& open, const SpellNotes& notes, uint32_t& scope) const {
  ShownValues values;
  while (scope != 0) {
    const DebugVariable& variable = notes.variables[scope - 1];
    scope = variable.previous;
    if (variable.type == Type::Nothing) break;
    const std::string& name = notes.texts[variable.name];
    if (absl::c_any_of(values, [&](const ShownValue& inner) { return inner.name == name; })) continue;
    // A fork cannot reach the variables around it, but for its copies and for constants.
    OpenFrame holder = open;
    while (holder.function() != variable.function && step_outwards(holder)) continue;
    if (holder.function() != variable.function && space_of(variable.operand) != Space::Constant) continue;
    values.push_back(shown(name, holder.read(variable.operand, variable.type)));
  }
  std::reverse(values.begin(), values.end());
  return values;
}

Snapshots::Stack Snapshots::take(OpenFrame open, const NotedSpell& noted, SourcePosition position, uint32_t scope,
                                 Stack outer) {
  const Threaded& threaded = open.cast.spell();
  const Code& code = noted.code();
  const std::shared_ptr<const CastState> cast_state = state_of(open.cast);
  std::vector<CallState> levels;
  while (levels.size() < kMostLevels) {
    const InlinedCall* inlined = position.inlined != 0 ? &code.inlined_calls[position.inlined - 1] : nullptr;
    const Text& function = inlined != nullptr ? inlined->function : open.routine->function->name;
    levels.push_back({narrator_.trace().keep(function.view()), narrator_.place_of(code, position),
                      noted.notes ? variables_in(open, *noted.notes, scope) : ShownValues(),
                      narrator_.number_of(open.cast), cast_state, nullptr});
    if (inlined != nullptr) {
      position = inlined->position;
      continue;
    }
    if (!open.frame->has(Frame::kCalled)) break;
    const Decoded& call = threaded.decoded_at(threaded.call_of(*open.frame));
    open.frame = open.frame->link;
    open.routine = call.routine;
    position = noted.position_of(call);
    if (noted.notes) scope = noted.notes->routes[open.function()].scopes[noted.point_of(call, threaded)];
  }

  latest_levels_.resize(std::max(latest_levels_.size(), levels.size()));
  for (size_t index = 0; index < levels.size(); ++index) {
    CallState& level = levels[levels.size() - 1 - index];
    level.caller = std::move(outer);
    if (latest_levels_[index] == nullptr || *latest_levels_[index] != level) {
      narrator_.charge(sizeof level);
      charge(level.variables);
      latest_levels_[index] = std::make_shared<const CallState>(std::move(level));
    }
    outer = latest_levels_[index];
  }
  return outer;
}

}  // namespace spellvm::tools
