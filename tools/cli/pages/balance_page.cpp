#include "tools/cli/pages/balance_page.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/pages/page.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

constexpr size_t kBins = 60;

template <class Numbers>
std::string json_numbers(const Numbers& numbers) {
  return '[' + absl::StrJoin(numbers, ",", [](std::string* out, double n) { write_json_number(n, *out); }) + ']';
}

template <class Texts>
std::string json_texts(const Texts& texts) {
  return '[' + absl::StrJoin(texts, ",", [](std::string* out, std::string_view t) { write_quoted(t, *out); }) + ']';
}

// Bin n is centred on low + n * (high - low) / (kBins - 1).
std::array<double, kBins> histogram_of(const std::vector<double>& samples, double low, double high) {
  std::array<double, kBins> counts{};
  for (const double sample : samples) {
    const double share = (sample - low) / (high - low);
    ++counts[std::isfinite(share) ? static_cast<size_t>(std::round(share * (kBins - 1))) : kBins / 2];
  }
  return counts;
}

// All trials share one scale, so that they can be compared by eye.
std::string json_measure(const Study& study, size_t measure) {
  double low = study.trials[0].samples[measure].front();
  double high = low;
  for (const Trial& trial : study.trials) {
    low = std::min(low, trial.samples[measure].front());
    high = std::max(high, trial.samples[measure].back());
  }

  std::vector<std::string> rows;
  for (const Trial& trial : study.trials) {
    rows.push_back(absl::StrCat(R"({"values":)", json_texts(trial.values), R"(,"statistics":)",
                                json_numbers(statistics_of(trial.samples[measure])), R"(,"histogram":)",
                                json_numbers(histogram_of(trial.samples[measure], low, high)), "}"));
  }
  return absl::StrCat(R"({"name":")", std::string(kMeasures[measure]), R"(","range":)",
                      json_numbers(std::array{low, high}), R"(,"rows":[)", absl::StrJoin(rows, ","), "]}");
}

}  // namespace

std::string balance_page(const Study& study, const std::string& title) {
  std::vector<std::string> params;
  params.reserve(study.params.size());
  for (const VariedParam& param : study.params) params.push_back(param.name);
  std::string data = R"({"title":)";
  write_quoted(title, data);
  absl::StrAppend(&data, R"(,"runs":)", study.runs, R"(,"seed":")", study.first_seed, R"(","params":)",
                  json_texts(params), R"(,"statistics":)", json_texts(kStatistics), R"(,"measures":[)");
  for (size_t measure = 0; measure < kMeasures.size(); ++measure) {
    absl::StrAppend(&data, measure == 0 ? "" : ",", json_measure(study, measure));
  }
  return make_page(kBalanceScript, data + "]}");
}

}  // namespace spellvm::tools
