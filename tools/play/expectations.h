// Checks a scene's `expect` actions while it is played.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "stdlib/arena/runner.h"
#include "tools/play/scene/formulas.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tools {

class ExpectationChecker {
 public:
  // Follows the runner from now on. The timeline, which must hear the same run, gives entities and casts their names.
  ExpectationChecker(arena::Runner& runner, std::span<const Expectation> expectations, const Timeline& timeline);
  ExpectationChecker(const ExpectationChecker&) = delete;
  ExpectationChecker& operator=(const ExpectationChecker&) = delete;

  // Once the run is over, this says which expectations were false, failed or were never reached. It is empty if all
  // held.
  std::string report(bool colour) const;

 private:
  struct Unmet {
    compiler::Diagnostic error;
    std::string values;  // A line for each part of the formula.
  };

  void check(const Expectation& expectation);

  arena::Runner& runner_;
  std::span<const Expectation> expectations_;
  const Timeline& timeline_;
  std::vector<bool> reached_;
  std::vector<Unmet> unmet_;
};

}  // namespace spellvm::tools
