// What the tracer remembers of strands between their runs.
#pragma once

#include <map>
#include <string>

#include "tools/play/trace/narrator.h"

namespace spellvm::tools {

class TracedStrands {
 public:
  struct Record {
    size_t index = 0;  // In Trace::strands.
    bool is_paused = false;
    std::string latest_check;  // The lines of its latest run, if that only checked a wait_until.
  };

  explicit TracedStrands(Narrator& narrator) : narrator_(narrator) {}

  // The reference lasts until the strand ends. An attempt counts as a strand, which ends with its formulas.
  Record& of(Strand& strand);

  // Notes the end of those that the cast no longer has, such as the losers of a race.
  void prune(Cast& cast);
  void end_cast(uint64_t id);
  void end_all();

 private:
  void end(const Record& record);

  Narrator& narrator_;
  std::map<uint64_t, std::map<uint64_t, Record>> casts_;  // By the cast's id, and then by the strand's serial.
};

}  // namespace spellvm::tools
