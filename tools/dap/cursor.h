// A position in a trace, and the ways in which a debugger moves it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tools/play/trace/trace.h"

namespace spellvm::tools::dap {

enum class Move : uint8_t { Continue, Over, In, Out, Back, ContinueBack };

// Invariant: once it has moved, it is at a step or an error, or else past the end.
class Cursor {
 public:
  using HasBreakpoint = std::function<bool(const TracePlace&)>;

  enum class Reason : uint8_t { Step, Breakpoint, Error, Start, End };

  Cursor(const Trace& trace, HasBreakpoint has_breakpoint)
      : trace_(trace), has_breakpoint_(std::move(has_breakpoint)) {}

  // Steps are those of the strand that is given. A breakpoint or an error on the way ends any move.
  Reason move(Move move, size_t strand);

  // It is null before the first move, and past the end.
  const Moment* moment() const;

  // Those that are live at this moment.
  std::vector<size_t> strands() const;

  // Gives this moment for its own strand, and for any other the one at which it began to wait. It may be null.
  const Moment* moment_of(size_t strand) const;

  // Gives what a cast held at the latest moment up to this one.
  const CastState& state_of(const CallState& level) const;

 private:
  using Index = std::ptrdiff_t;

  bool is_inside(Index index) const { return index >= 0 && index < std::ssize(trace_.moments); }
  Index next_stop(Index from, Index direction) const;
  Index goal_of(Move move, const Moment* from) const;
  std::optional<Reason> reason_to_stop(Index index) const;

  const Trace& trace_;
  HasBreakpoint has_breakpoint_;
  Index at_ = -1;
};

}  // namespace spellvm::tools::dap
