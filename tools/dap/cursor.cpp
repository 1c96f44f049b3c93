#include "tools/dap/cursor.h"

namespace spellvm::tools::dap {
namespace {

std::ptrdiff_t direction_of(Move move) { return move == Move::Back || move == Move::ContinueBack ? -1 : 1; }

}  // namespace

const Moment* Cursor::moment() const { return is_inside(at_) ? &trace_.moments[at_] : nullptr; }

Cursor::Index Cursor::next_stop(Index from, Index direction) const {
  Index index = from + direction;
  while (is_inside(index) && trace_.moments[index].kind == Moment::Kind::Wait) index += direction;
  return index;
}

// If the strand or handler has no further step, the goal is whatever comes next after it.
Cursor::Index Cursor::goal_of(Move move, const Moment* from) const {
  if (move == Move::Continue) return std::ssize(trace_.moments);
  if (move == Move::ContinueBack) return -1;
  const Index direction = direction_of(move);
  Index last = at_;
  for (Index index = next_stop(at_, direction); move != Move::In && from != nullptr && is_inside(index);
       index = next_stop(index, direction)) {
    const Moment& moment = trace_.moments[index];
    if (moment.strand != from->strand || moment.block != from->block) continue;
    if (moment.depth + (move == Move::Out ? 1 : 0) <= from->depth) return index;
    last = index;
  }
  return next_stop(last, direction);
}

std::optional<Cursor::Reason> Cursor::reason_to_stop(Index index) const {
  const Moment& moment = trace_.moments[index];
  if (moment.kind == Moment::Kind::Error) return Reason::Error;
  if (has_breakpoint_(moment.stack->place)) return Reason::Breakpoint;
  return std::nullopt;
}

Cursor::Reason Cursor::move(Move move, size_t strand) {
  if (at_ >= std::ssize(trace_.moments)) return Reason::End;
  const Index goal = goal_of(move, moment_of(strand));
  const Index direction = direction_of(move);
  for (at_ = next_stop(at_, direction); is_inside(at_); at_ = next_stop(at_, direction)) {
    const std::optional<Reason> reason = reason_to_stop(at_);
    if (at_ == goal) return reason == Reason::Error ? Reason::Error : Reason::Step;
    if (reason) return *reason;
  }
  if (at_ < 0) at_ = next_stop(-1, 1);
  return is_inside(at_) ? Reason::Start : Reason::End;
}

std::vector<size_t> Cursor::strands() const {
  std::vector<size_t> live;
  for (size_t index = 0; index < trace_.strands.size() && moment() != nullptr; ++index) {
    const TracedStrand& strand = trace_.strands[index];
    const auto at = static_cast<size_t>(at_);
    if ((strand.first_moment <= at && at < strand.end_moment) || index == moment()->strand) live.push_back(index);
  }
  return live;
}

const Moment* Cursor::moment_of(size_t strand) const {
  for (Index index = at_; is_inside(index); --index) {
    const Moment& moment = trace_.moments[index];
    if (moment.strand == strand && (index == at_ || moment.block == 0)) return &moment;
  }
  return nullptr;
}

const CastState& Cursor::state_of(const CallState& level) const {
  for (Index index = at_; level.cast != 0 && is_inside(index); --index) {
    const CallState& innermost = *trace_.moments[index].stack;
    if (innermost.cast == level.cast) return *innermost.cast_state;
  }
  return *level.cast_state;
}

}  // namespace spellvm::tools::dap
