#include "tools/play/trace/follower.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "vm/interp/general.h"

namespace spellvm::tools {
namespace {

// Says what a spell has a Formula function for.
std::string purpose_of(const Code& code, uint32_t function) {
  if (function == code.cooldown) return "cooldown";
  if (function == code.charges) return "charges";
  const auto is_for_function = [&](const auto& entry) { return entry.function == function; };
  if (function == code.requirement || absl::c_any_of(code.requirements, is_for_function)) return "requires";
  const auto value = absl::c_find_if(code.values, is_for_function);
  return value != code.values.end() ? "value " + std::string(value->name.view()) + ":" : "where";
}

}  // namespace

Follower::Follower(Following& following, Execution& run, const Follower* outer)
    : following_(following),
      narrator_(following.narrator),
      run_(run),
      noted_(following.spells.of(run.cast(), narrator_)),
      first_line_(narrator_.trace().lines.size()) {
  if (run.mode == Execution::Mode::Strand) return;
  block_ = ++following.blocks;
  if (outer != nullptr) outer_stack_ = outer->latest_stack_;
}

// ---- Along the route ----

void Follower::begin() {
  following_.failure.reset();
  if (run_.mode != Execution::Mode::Strand) return follow(0);
  following_.strands.prune(run_.cast());
  resume_strand();
}

// While a strand runs, it still knows where it last stopped. A new one has its first instruction there.
void Follower::resume_strand() {
  Strand& strand = *run_.strand;
  const Decoded& stopped_at = strand.instruction();
  const bool was_paused = std::exchange(following_.strands.of(strand).is_paused, false);
  if (target_of(stopped_at, OperandKind::Back) != nullptr && (was_paused || run_.ip != strand.position())) {
    go_on_after(stopped_at, true);
  } else if (run_.ip != strand.position()) {
    go_on_after(stopped_at, false);
  } else if (!was_paused && run_.ip == stopped_at.routine->entry) {
    follow(0);
  }
}

void Follower::before(const Decoded& instruction) {
  if (!noted_.notes) {
    const TracePlace place = narrator_.place_of(noted_.code(), noted_.position_of(instruction));
    const bool is_new_line = place.line != step_place_.line || place.file != step_place_.file;
    if (is_new_line && instruction.opcode != Opcode::Return) add_step("step", noted_.position_of(instruction), 0);
  } else if (instruction.opcode == Opcode::Return && !formulas_.empty() && formulas_.back().frame == run_.frame()) {
    close_formula(narrator_.words_for(instruction.type, run_.at(instruction.operands[0])));
  }
}

void Follower::after(const Decoded& instruction) {
  // The route has been followed past the jumps already.
  if (group_of(instruction.opcode) == OpcodeGroup::Jump) return;
  if (instruction.opcode == Opcode::Call || instruction.opcode == Opcode::Evaluate) return follow(0);
  if (instruction.opcode == Opcode::Return) return go_on_after(run_.threaded().decoded_at(run_.ip - 1), false);
  go_on_after(instruction, run_.ip != run_.threaded().cell_of(instruction) + 1);
}

void Follower::go_on_after(const Decoded& instruction, bool has_turned) {
  if (!noted_.notes) return;
  const uint32_t point = noted_.point_of(instruction, run_.threaded());
  follow(has_turned ? noted_.notes->routes[open_frame().function()].points[point].target : point + 1);
}

void Follower::follow(uint32_t point) {
  if (!noted_.notes) return;
  const SpellNotes::Route& route = noted_.notes->routes[open_frame().function()];
  while (point < route.points.size()) {
    const RoutePoint& here = route.points[point];
    if (here.kind == PointKind::Work || here.kind == PointKind::Turn) return;
    tell(here, route.scopes[point]);
    point = here.kind == PointKind::Jump && is_taken(here) ? here.target : point + 1;
  }
}

bool Follower::is_taken(const RoutePoint& jump) const {
  if (jump.opcode == Opcode::Jump) return true;
  const bool has_type = jump.opcode == Opcode::JumpIfEqual || jump.opcode == Opcode::JumpIfNotEqual;
  const Type type = has_type ? jump.type : Type::Number;
  const Value left = open_frame().read(jump.a, type);
  const Value right = open_frame().read(jump.b, type);
  return is_jump_taken(jump.opcode, type, left.slots, right.slots);
}

void Follower::end() {
  const bool is_waiting =
      run_.mode == Execution::Mode::Strand && run_.stop != Stop::Returned && run_.stop != Stop::Ended;
  if (run_.stop == Stop::Sleep && run_.decoded().opcode == Opcode::Wait && narrator_.is_open(step_line_)) {
    narrator_.extend(*step_line_, " " + duration_in_words(static_cast<Flicks>(run_.result.bits)));
  }
  if (run_.stop == Stop::Paused) following_.strands.of(*run_.strand).is_paused = true;
  if (!following_.keeps_moments) {
    if (is_waiting) drop_repeated_check();
  } else if (is_waiting || run_.stop == Stop::Failed) {
    const Decoded& instruction = run_.decoded();
    const uint32_t scope =
        noted_.notes
            ? noted_.notes->routes[open_frame().function()].scopes[noted_.point_of(instruction, run_.threaded())]
            : 0;
    const Moment moment = moment_at(Moment::Kind::Wait, noted_.position_of(instruction), scope);
    if (run_.stop == Stop::Failed || run_.stop == Stop::Paused) following_.failure = moment;
    if (run_.stop != Stop::Failed) narrator_.trace().moments.push_back(moment);
  }
}

// A wait_until is checked in every tick, which is only worth telling when something about it has changed.
void Follower::drop_repeated_check() {
  const std::span<const TraceLine> lines = std::span(narrator_.trace().lines).subspan(first_line_);
  std::string check;
  if (run_.stop == Stop::NextFrame && !lines.empty() && lines[0].text.starts_with("wait_until ")) {
    for (const TraceLine& line : lines) absl::StrAppend(&check, line.place.line, " ", line.text, "\n");
  }
  std::string& latest = following_.strands.of(*run_.strand).latest_check;
  if (!check.empty() && check == latest) narrator_.retract(first_line_);
  latest = std::move(check);
}

// ---- The notes ----

uint32_t Follower::depth_at(const SourcePosition& position) const {
  uint32_t depth = run_.frame()->depth;
  for (uint32_t call = position.inlined; call != 0; call = noted_.code().inlined_calls[call - 1].position.inlined)
    ++depth;
  return depth;
}

std::string Follower::words_for(Operand operand, Type type) const {
  const Value value = open_frame().read(operand, type);
  return narrator_.words_for(value.type, value.slots);
}

void Follower::tell(const RoutePoint& point, uint32_t scope) {
  switch (point.kind) {
    case PointKind::Step: return add_step(noted_.notes->texts[point.text], point.position, scope);
    case PointKind::Assignment: return add_assignment(point);
    case PointKind::Formula: return open_formula(point, scope);
    case PointKind::Verdict: return close_formula(point.a != 0 ? "true" : "false");
    case PointKind::Result: return close_formula(words_for(point.a, point.type));
    case PointKind::Part: {
      if (formulas_.empty()) return;
      std::string part = noted_.notes->texts[point.text] + " is " + words_for(point.a, point.type);
      if (!absl::c_linear_search(formulas_.back().parts, part)) formulas_.back().parts.push_back(std::move(part));
      return;
    }
    default: return;
  }
}

Moment Follower::moment_at(Moment::Kind kind, const SourcePosition& position, uint32_t scope) {
  const Scheduler& clock = narrator_.world().scheduler;
  latest_stack_ = following_.snapshots.take(open_frame(), noted_, position, scope, outer_stack_);
  narrator_.charge(sizeof(Moment));
  return {kind,
          narrator_.trace().lines.size(),
          clock.now(),
          clock.tick(),
          following_.strands.of(*run_.strand).index,
          block_,
          depth_at(position),
          latest_stack_};
}

void Follower::add_step(std::string text, const SourcePosition& position, uint32_t scope) {
  if (narrator_.is_cut()) return;
  if (following_.keeps_moments) narrator_.trace().moments.push_back(moment_at(Moment::Kind::Step, position, scope));
  step_place_ = narrator_.place_of(noted_.code(), position);
  step_line_ = narrator_.add(TraceLine::Kind::Step, &run_.cast(), std::move(text), step_place_, depth_at(position));
}

void Follower::add_assignment(const RoutePoint& point) {
  const std::string text = noted_.notes->texts[point.text] + " = " + words_for(point.a, point.type);
  const TracePlace place = narrator_.place_of(noted_.code(), point.position);
  if (place == step_place_ && narrator_.is_open(step_line_)) {
    const std::string& title = narrator_.trace().lines[*step_line_].text;
    narrator_.extend(*step_line_, (title == "let" || title == "set" ? " " : " -> ") + text);
  } else {
    narrator_.add(TraceLine::Kind::Step, &run_.cast(), text, place, depth_at(point.position));
  }
}

void Follower::open_formula(const RoutePoint& point, uint32_t scope) {
  std::string text = noted_.notes->texts[point.text];
  const OpenFrame open = open_frame();
  if (open.routine->function->kind == FunctionKind::Formula && point.position.inlined == 0) {
    text = purpose_of(noted_.code(), open.function()) + " " + text;
  }
  add_step(text, point.position, scope);
  formulas_.push_back({open.frame, std::move(text), step_place_, depth_at(point.position), step_line_, {}});
}

// If the formula called a function, that one's steps have come between, and so the line is repeated.
void Follower::close_formula(const std::string& value) {
  if (formulas_.empty()) return;
  const OpenFormula formula = std::move(formulas_.back());
  formulas_.pop_back();
  const bool is_literal = formula.text.substr(formula.text.find(' ') + 1) == value;
  std::string outcome = is_literal ? "" : " -> " + value;
  if (!formula.parts.empty()) outcome += " (" + absl::StrJoin(formula.parts, ", ") + ")";
  if (narrator_.is_open(formula.line)) {
    narrator_.extend(*formula.line, outcome);
  } else {
    narrator_.add(TraceLine::Kind::Step, &run_.cast(), formula.text + outcome, formula.place, formula.depth);
  }
}

}  // namespace spellvm::tools
