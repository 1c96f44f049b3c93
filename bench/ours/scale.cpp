// Whether a world's size, or a second world, slows what it should not.
#include <deque>
#include <stdexcept>
#include <thread>

#include "bench/harness.h"
#include "bench/ours/workloads.h"
#include "bench/ours/world.h"

namespace spellvm::bench {
namespace {

// A world of wards: each has an owner of its own, a tag, a modifier, a handler and a timer that is never due.
class Wards : public Workload {
 public:
  explicit Wards(uint32_t casts) : world("state/ward") {
    while (owners.size() < casts) owners.push_back(ward_a_new_owner());
  }

 protected:
  spell_entity ward_a_new_owner() {
    const spell_entity owner = ++latest_owner_;
    const spell_field params[] = {number_field("duration", 1e8 + owner * 7919 % 10007)};
    world.cast(spell_name_of("ward"), owner, owner, params);
    return owner;
  }

  World world;
  std::vector<spell_entity> owners;

 private:
  spell_entity latest_owner_ = 0;
};

class IdleTicks : public Wards {
 public:
  using Wards::Wards;

  void run_slice() override {
    for (int tick = 0; tick < kTicks; ++tick) world.tick();
  }
  Figures figures() override { return {{"items", kTicks}}; }

 private:
  static constexpr int kTicks = 20'000;
};

// The world has 5,000 spells, and has perhaps just loaded a save, which brings code of its own.
class IdleTicksWithManySpells : public IdleTicks {
 public:
  explicit IdleTicksWithManySpells(bool loads_a_save) : IdleTicks(1) {
    std::vector<SourceFile> files(5'000, workload_file("game/fireball"));
    for (size_t index = 0; index < files.size(); ++index) files[index].name = "spell" + std::to_string(index) + ".json";
    world.check(spell_load_pack(world.get(), open_pack(files).get()));
    if (!loads_a_save) return;
    std::string save;
    world.save(save);
    world.load(save);
  }
};

constexpr uint32_t kSubjects = 250;

class Events : public Wards {
 public:
  using Wards::Wards;

  void run_slice() override {
    const size_t stride = owners.size() / kSubjects;
    for (size_t index = 0; index < owners.size(); index += stride) {
      amount_.value.number = 100;
      world.check(spell_send(world.get(), event_, owners[index], &amount_, 1));
      if (amount_.value.number != 75) throw std::runtime_error("event: the ward did not hear it");
    }
  }
  Figures figures() override { return {{"items", kSubjects}}; }

 private:
  spell_name event_ = spell_name_of("incoming_damage");
  spell_field amount_ = number_field("amount", 0);
};

// What a buff bar does for one unit.
class Visits : public Wards {
 public:
  using Wards::Wards;

  void run_slice() override {
    uint32_t visited = 0;
    const spell_cast_visitor count = [](void* user, const spell_cast_info*) { ++*static_cast<uint32_t*>(user); };
    for (size_t index = 0; index < owners.size(); index += owners.size() / kSubjects) {
      world.check(spell_visit_owned(world.get(), owners[index], 0, count, &visited));
    }
    if (visited != kSubjects) throw std::runtime_error("visit: a ward was not found");
  }
  Figures figures() override { return {{"items", kSubjects}}; }
};

enum class Ending { CancelByTag, Removal, Dispel };

class Endings : public Wards {
 public:
  Endings(uint32_t casts, Ending ending) : Wards(casts), ending_(ending), stride_(casts / kSubjects) {
    world.check(
        spell_load_pack(world.get(), open_pack({workload_file("state/ward"), workload_file("state/dispel")}).get()));
  }

  void prepare() override {
    if (world.game.releases == 0) return;
    for (size_t index = 0; index < owners.size(); index += stride_) owners[index] = ward_a_new_owner();
    world.game.reset();
  }

  void run_slice() override {
    for (size_t index = 0; index < owners.size(); index += stride_) {
      const spell_entity owner = owners[index];
      switch (ending_) {
        case Ending::CancelByTag: world.check(spell_cancel_tagged(world.get(), owner, tag_)); break;
        case Ending::Removal: world.check(spell_entity_removed(world.get(), owner)); break;
        case Ending::Dispel: world.cast(dispel_, owner, owner); break;
      }
    }
  }

  Figures figures() override {
    if (world.game.releases != kSubjects) throw std::runtime_error("the wards did not end");
    return {{"items", kSubjects}};
  }

 private:
  Ending ending_;
  size_t stride_;
  spell_name tag_ = spell_name_of("buff");
  spell_name dispel_ = spell_name_of("dispel");
};

// Worlds that share a pack, each on a thread of its own. They start and end casts, which is when a pack's count of
// users could be fought over.
class Threads : public Workload {
 public:
  explicit Threads(int count) {
    const Pack pack = open_pack({workload_file("game/fireball")});
    for (int index = 0; index < count; ++index) worlds_.emplace_back(pack);
  }

  void run_slice() override {
    std::vector<std::thread> threads;
    threads.reserve(worlds_.size());
    for (World& world : worlds_) threads.emplace_back(run_frames, std::ref(world));
    for (std::thread& thread : threads) thread.join();
  }
  Figures figures() override { return {{"items", worlds_.size() * kFrames * kCastsPerFrame}}; }

 private:
  static constexpr uint32_t kFrames = 1000;

  static void run_frames(World& world) {
    const spell_name fireball = spell_name_of("fireball");
    for (uint32_t frame = 0; frame < kFrames; ++frame) {
      for (spell_entity caster = 1; caster <= kCastsPerFrame; ++caster) world.cast(fireball, caster, kTarget);
      world.tick();
    }
  }

  std::deque<World> worlds_;
};

}  // namespace

void add_scale_workloads() {
  add<IdleTicks>("idle_tick/0", 0U);
  add<IdleTicks>("idle_tick/100000", 100'000U);
  add<IdleTicksWithManySpells>("idle_tick/5000_spells", false);
  add<IdleTicksWithManySpells>("idle_tick/5000_spells_after_load", true);
  for (const uint32_t casts : {1'000, 100'000}) {
    const std::string size = "/" + std::to_string(casts);
    add<Events>("event" + size, casts);
    add<Endings>("cancel_by_tag" + size, casts, Ending::CancelByTag);
    add<Endings>("removal" + size, casts, Ending::Removal);
    add<Endings>("dispel" + size, casts, Ending::Dispel);
    add<Visits>("visit_owned" + size, casts);
  }
  add<Threads, Clock::Process>("threads/1", 1);
  add<Threads, Clock::Process>("threads/2", 2);
}

}  // namespace spellvm::bench
