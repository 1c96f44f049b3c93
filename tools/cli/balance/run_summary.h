// What one run of a scene came to.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "tools/cli/balance/study.h"
#include "tools/files/project.h"

namespace spellvm::tools {

enum class Grouping : uint8_t { None, BySpell, ByCaster };

// How many casts were refused, by the spell and the reason.
using Refusals = std::map<std::pair<std::string, std::string>, uint64_t>;

struct RunSummary {
  // In the order of kMeasures, for each spell or caster. Without grouping, all is under "".
  std::map<std::string, std::array<double, kMeasures.size()>> measures;
  Refusals refusals;
  std::string first_error;
};

RunSummary summarise_run(const Project& project, Grouping grouping);

}  // namespace spellvm::tools
