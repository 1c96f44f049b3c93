// What the benchmark programs share. There is one program for each engine, since the Luas export the same symbols.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace spellvm::bench {

using Figures = std::map<std::string, double>;

// Work that is done in short slices. Constructing it is not measured. It reports a fault by throwing.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  // Runs before each slice, and is not measured.
  virtual void prepare() {}

  virtual void run_slice() = 0;

  // About the latest slice. "items" is how many units of work it did. "result", "effects", "calls" and "releases"
  // must be the same in every engine.
  virtual Figures figures() = 0;
};

enum class Clock { Thread, Process };

void add_workload(const std::string& name, std::function<std::unique_ptr<Workload>()> make, Clock clock);

// The workload is constructed when it is first run, and then kept.
template <typename Kind, Clock kClock = Clock::Thread, typename... Arguments>
void add(const std::string& name, Arguments... arguments) {
  const auto make = [=] { return std::make_unique<Kind>(arguments...); };
  add_workload(name, make, kClock);
}

// Each program defines this.
void add_workloads();

std::filesystem::path source_root();
std::filesystem::path workload_path(const std::string& file);
std::string read_file(const std::filesystem::path& path);

}  // namespace spellvm::bench
