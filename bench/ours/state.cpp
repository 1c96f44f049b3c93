// Snapshots, checksums, saves and rollback.
#include <benchmark/benchmark.h>

#include <cstring>
#include <stdexcept>

#include "bench/harness.h"
#include "bench/ours/workloads.h"
#include "bench/ours/world.h"

namespace spellvm::bench {
namespace {

using Snapshot = std::unique_ptr<spell_snapshot, decltype(&spell_snapshot_destroy)>;

// A busy world: half of its casts are wards and half are burns, four to a unit. A slice does one job several times.
class StateJob : public Workload {
 public:
  StateJob(uint32_t casts, uint32_t repeats)
      : world(open_pack({workload_file("state/ward"), workload_file("state/burn")})), repeats_(repeats) {
    for (uint32_t index = 0; index < casts; index += 2) {
      const spell_entity unit = index / 4 + 1;
      const spell_field ward[] = {number_field("duration", 1e6 + index)};
      const spell_field burn[] = {number_field("period", 0.25 + index % 100 * 0.005)};
      world.cast(spell_name_of("ward"), unit, unit, ward);
      world.cast(spell_name_of("burn"), unit + 1, unit, burn);
    }
    for (int frame = 0; frame < 20; ++frame) world.tick();
  }

  void prepare() override { world.allocations = 0; }

  void run_slice() override {
    for (uint32_t count = 0; count < repeats_; ++count) run_once();
  }

  Figures figures() override {
    return {
        {"items", repeats_}, {"bytes", bytes()}, {"allocations", world.allocations / static_cast<double>(repeats_)}};
  }

 protected:
  virtual void run_once() = 0;
  virtual size_t bytes() { return spell_inspect(world.get())->state_bytes; }

  Snapshot take_snapshot() {
    spell_snapshot* snapshot = nullptr;
    world.check(spell_snapshot_create(world.get(), &snapshot));
    Snapshot owned(snapshot, spell_snapshot_destroy);
    world.check(spell_snapshot_take(world.get(), snapshot));
    return owned;
  }

  uint64_t checksum() {
    uint64_t sum = 0;
    world.check(spell_checksum(world.get(), &sum));
    return sum;
  }

  World world;

 private:
  uint32_t repeats_;
};

class SnapshotAndRestore : public StateJob {
 public:
  using StateJob::StateJob;

 private:
  void run_once() override {
    world.check(spell_snapshot_take(world.get(), snapshot_.get()));
    world.check(spell_snapshot_restore(world.get(), snapshot_.get()));
  }

  Snapshot snapshot_ = take_snapshot();
};

class Memcpy : public StateJob {
 public:
  using StateJob::StateJob;

 private:
  void run_once() override {
    std::memcpy(copy_.data(), original_.data(), original_.size());
    benchmark::ClobberMemory();
    std::memcpy(original_.data(), copy_.data(), original_.size());
    benchmark::ClobberMemory();
  }

  std::vector<char> original_ = std::vector<char>(StateJob::bytes(), 1);
  std::vector<char> copy_ = original_;
};

class Checksum : public StateJob {
 public:
  using StateJob::StateJob;

 private:
  void run_once() override { checksum(); }
};

class Save : public StateJob {
 public:
  using StateJob::StateJob;

 protected:
  void run_once() override { world.save(file); }
  size_t bytes() override { return file.size(); }

  std::string file;
};

class Load : public Save {
 public:
  Load(uint32_t casts, uint32_t repeats) : Save(casts, repeats) { world.save(file); }

 private:
  void run_once() override { world.load(file); }
};

// What a late input costs: a restore, then eight frames again with a snapshot after each.
class Rollback : public StateJob {
 public:
  Rollback(uint32_t casts, uint32_t repeats) : StateJob(casts, repeats) {
    for (int frame = 0; frame < 8; ++frame) {
      world.tick();
      frames_.push_back(take_snapshot());
    }
    first_time_ = checksum();
  }

  Figures figures() override {
    Figures figures = StateJob::figures();
    if (checksum() != first_time_) throw std::runtime_error("rollback: the frames went differently");
    return figures;
  }

 private:
  void run_once() override {
    world.check(spell_snapshot_restore(world.get(), start_.get()));
    for (const Snapshot& frame : frames_) {
      world.tick();
      world.check(spell_snapshot_take(world.get(), frame.get()));
    }
  }

  Snapshot start_ = take_snapshot();
  std::vector<Snapshot> frames_;
  uint64_t first_time_;
};

}  // namespace

void add_state_workloads() {
  for (const uint32_t casts : {1'000, 100'000}) {
    const std::string size = "/" + std::to_string(casts);
    const uint32_t copies = 100'000 / casts;
    const uint32_t walks = std::max(1U, 5'000 / casts);
    add<SnapshotAndRestore>("snapshot" + size, casts, copies);
    add<Memcpy>("snapshot_memcpy" + size, casts, copies);
    add<Checksum>("checksum" + size, casts, walks);
    add<Save>("save" + size, casts, walks);
    add<Load>("load" + size, casts, walks);
  }
  add<Rollback>("rollback/1000", 1'000U, 10U);
}

}  // namespace spellvm::bench
