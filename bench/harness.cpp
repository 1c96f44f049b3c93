#include "bench/harness.h"

#include <benchmark/benchmark.h>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

// Has a plain name and a frame of its own, for callgrind's --toggle-collect.
extern "C" [[gnu::noinline]] void measured_slice(spellvm::bench::Workload* workload) {
  workload->run_slice();
  benchmark::ClobberMemory();
}

namespace spellvm::bench {
namespace {

struct Entry {
  std::function<std::unique_ptr<Workload>()> make;
  Clock clock;
  std::unique_ptr<Workload> workload;
};

std::map<std::string, Entry> entries;

void measure(benchmark::State& state, Entry* entry) {
  if (!entry->workload) entry->workload = entry->make();
  Workload& workload = *entry->workload;
  for ([[maybe_unused]] auto slice : state) {
    state.PauseTiming();
    workload.prepare();
    state.ResumeTiming();
    measured_slice(&workload);
  }
  for (const auto& [name, value] : workload.figures()) state.counters[name] = value;
}

// With 0 slices, Google Benchmark chooses how many.
void register_benchmark(const std::string& name, int slices) {
  Entry& entry = entries.at(name);
  auto* registered = benchmark::RegisterBenchmark(name.c_str(), measure, &entry);
  if (slices > 0) registered->Iterations(slices);
  if (entry.clock == Clock::Process) registered->MeasureProcessCPUTime()->UseRealTime();
}

class LineReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    const Run& run = runs.front();
    std::cout << std::setprecision(17) << "cpu=" << run.cpu_accumulated_time << " real=" << run.real_accumulated_time;
    for (const auto& [name, counter] : run.counters) std::cout << ' ' << name << '=' << counter.value;
    std::cout << '\n' << std::flush;
  }
};

// Lets report.py interleave the programs: lists the workloads, then answers each name with one slice's figures.
void serve() {
  for (const auto& [name, entry] : entries) std::cout << name << ' ';
  std::cout << '\n' << std::flush;
  LineReporter reporter;
  for (std::string name; std::getline(std::cin, name);) {
    benchmark::ClearRegisteredBenchmarks();
    register_benchmark(name, 1);
    benchmark::RunSpecifiedBenchmarks(&reporter);
  }
}

int run(const std::vector<std::string>& arguments) {
  add_workloads();
  if (arguments.empty()) {
    for (const auto& [name, entry] : entries) register_benchmark(name, 0);
    benchmark::RunSpecifiedBenchmarks();
  } else if (arguments.size() == 1 && arguments[0] == "--serve") {
    serve();
  } else if (arguments.size() == 2 && entries.count(arguments[0]) != 0) {
    register_benchmark(arguments[0], std::stoi(arguments[1]));
    benchmark::RunSpecifiedBenchmarks();
  } else {
    std::cerr << "usage: [--benchmark_FLAG...] [WORKLOAD SLICES | --serve]\n"
                 "--benchmark_list_tests names the workloads.\n";
    return 2;
  }
  entries.clear();
  return 0;
}

}  // namespace

void add_workload(const std::string& name, std::function<std::unique_ptr<Workload>()> make, Clock clock) {
  entries.emplace(name, Entry{std::move(make), clock, nullptr});
}

std::filesystem::path source_root() { return SPELLVM_SOURCE_ROOT; }

std::filesystem::path workload_path(const std::string& file) { return source_root() / "bench" / "workloads" / file; }

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace spellvm::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    return spellvm::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 1;
  }
}
