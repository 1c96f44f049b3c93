// The page of `run --html`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "stdlib/arena/runner.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tools {

// Follows a run. Of one that is too big for a browser it keeps the start, and the page says so.
class RunPage {
 public:
  RunPage(const arena::Scene& scene, std::string title);

  void hear(const spell_notice& notice);

  // After each step.
  void sample(const arena::Runner& runner);

  // After the run has closed. Returns the HTML. The trace may be null.
  std::string finish(const arena::Runner& runner, const Trace* trace);

 private:
  struct Sample {
    double time = 0;
    double x = 0;
    double y = 0;
    double health = 0;
    bool alive = false;
  };

  // A sample for each tick in which something about the entity changed.
  using Track = std::vector<Sample>;

  void sample_entity(const arena::Arena& arena, spell_entity entity);
  std::string json_entity(spell_entity entity) const;

  const arena::Scene& scene_;
  std::string title_;
  std::string lines_;
  std::unique_ptr<Timeline> timeline_;
  std::vector<Track> tracks_;          // by entity
  std::vector<spell_entity> present_;  // at the latest sample
  double now_ = 0;
  size_t room_;
  size_t open_ops_ = 0;
  bool cut_short_ = false;
};

}  // namespace spellvm::tools
