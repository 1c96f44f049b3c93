// The breakpoints that the editor has set.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/dap/launch.h"

namespace spellvm::tools::dap {

struct Breakpoint {
  uint64_t id = 0;
  uint32_t line = 0;       // It counts from 1.
  bool is_reached = true;  // Before the launch, it is taken that it will be.
};

class Breakpoints {
 public:
  // Replaces those of one file. One inside a step of several lines moves to the line of its op.
  const std::vector<Breakpoint>& set(const std::string& path, const std::vector<uint32_t>& lines);

  // From now on it knows which lines the run reaches. It gives those breakpoints so far that the run does not.
  std::vector<Breakpoint> use(const Launch& launch);

  bool is_at(const TracePlace& place) const;

 private:
  const Launch* launch_ = nullptr;
  std::map<std::string, std::vector<Breakpoint>> by_file_;
  std::map<std::string, std::set<uint32_t>> reached_;
  uint64_t latest_id_ = 0;
};

}  // namespace spellvm::tools::dap
