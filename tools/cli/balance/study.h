// Many runs of one scene, and what came of them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spellvm::tools {

constexpr std::array<std::string_view, 3> kMeasures = {"damage", "healing", "duration"};
constexpr std::array<std::string_view, 9> kStatistics = {"mean", "sd", "min", "p5", "p25", "p50", "p75", "p95", "max"};

// The runs with one value of each param. With --by, each spell or caster has a trial of its own.
struct Trial {
  std::vector<std::string> values;                            // as they were typed
  std::array<std::vector<double>, kMeasures.size()> samples;  // one for each run, sorted
};

// A param or stat that the study tries several values of, or else the column of --by.
struct VariedParam {
  std::string name;
  bool is_number = false;
};

struct Study {
  std::vector<VariedParam> params;
  uint64_t runs = 0;  // of each trial
  uint64_t first_seed = 0;
  std::vector<Trial> trials;
};

// In the order of kStatistics. The standard deviation is the sample's, and percentiles are interpolated, as by a
// spreadsheet's STDEV and PERCENTILE.
std::array<double, kStatistics.size()> statistics_of(const std::vector<double>& sorted);

std::string as_table(const Study& study, bool colour);
std::string as_csv(const Study& study);

}  // namespace spellvm::tools
