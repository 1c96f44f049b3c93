// Follows one stretch of interpreting along its spell's routes, and tells of each note that it passes.
#pragma once

#include "tools/play/trace/frames.h"
#include "tools/play/trace/strands.h"
#include "vm/sim/execution.h"

namespace spellvm::tools {

// What all followers of one trace share.
struct Following {
  Following(Narrator& narrator, bool keeps_moments)
      : narrator(narrator), strands(narrator), snapshots(narrator), keeps_moments(keeps_moments) {}

  Narrator& narrator;
  NotedSpells spells;
  TracedStrands strands;
  Snapshots snapshots;
  bool keeps_moments;
  uint64_t blocks = 0;            // How many handlers, defers and formulas have run.
  std::optional<Moment> failure;  // The latest run stopped here, for a reason that may be reported as an error.
};

class Follower {
 public:
  // `outer` follows the run in the middle of whose step this one began, if any.
  Follower(Following& following, Execution& run, const Follower* outer);

  // The caller runs each instruction between before() and after(). It calls end() in place of after() once one stops.
  void begin();
  void before(const Decoded& instruction);
  void after(const Decoded& instruction);
  void end();

 private:
  // A formula whose value is not known yet.
  struct OpenFormula {
    const Frame* frame;
    std::string text;
    TracePlace place;
    uint32_t depth;
    Narrator::LineIndex line;
    std::vector<std::string> parts;
  };

  OpenFrame open_frame() const { return {run_.cast(), run_.frame(), run_.decoded().routine}; }
  uint32_t depth_at(const SourcePosition& position) const;
  std::string words_for(Operand operand, Type type) const;

  void resume_strand();
  void go_on_after(const Decoded& instruction, bool has_turned);
  void follow(uint32_t point);
  bool is_taken(const RoutePoint& jump) const;
  void tell(const RoutePoint& point, uint32_t scope);

  void add_step(std::string text, const SourcePosition& position, uint32_t scope);
  void add_assignment(const RoutePoint& point);
  void open_formula(const RoutePoint& point, uint32_t scope);
  void close_formula(const std::string& value);
  void drop_repeated_check();

  Moment moment_at(Moment::Kind kind, const SourcePosition& position, uint32_t scope);

  Following& following_;
  Narrator& narrator_;
  Execution& run_;
  const NotedSpell& noted_;
  uint64_t block_ = 0;
  size_t first_line_;
  Narrator::LineIndex step_line_;
  TracePlace step_place_;
  std::vector<OpenFormula> formulas_;
  Snapshots::Stack outer_stack_;
  Snapshots::Stack latest_stack_;
};

}  // namespace spellvm::tools
