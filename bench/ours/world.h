// Packs and worlds of the public C API, bound to the benchmarks' game.
#pragma once

#include <spellvm/spellvm.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/game.h"
#include "bench/sizes.h"

namespace spellvm::bench {

struct SourceFile {
  std::string name;
  std::string text;
};

using Pack = std::shared_ptr<spell_pack>;

// These throw the compiler's errors.
void lint(const std::vector<SourceFile>& files);
std::vector<uint8_t> compile(const std::vector<SourceFile>& files);

// NAME.json of workloads/.
SourceFile workload_file(const std::string& name);

// Every spell of stdlib/spells/.
std::vector<SourceFile> library_files();

Pack open_pack(const std::vector<SourceFile>& files);

// Its guards are large but not lifted, so every instruction and byte is counted as in a game.
class World {
 public:
  explicit World(const Pack& pack);
  explicit World(const std::string& workload) : World(open_pack({workload_file(workload)})) {}
  ~World() { spell_world_destroy(world_); }
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  spell_world* get() const { return world_; }

  // Throws if the call failed, or a spell has.
  void check(spell_status status) const {
    if (status != SPELL_OK || !error_.empty()) fail(status);
  }

  spell_cast_id cast(spell_name spell, spell_entity caster, spell_entity target,
                     std::span<const spell_field> params = {}) {
    request_.spell = spell;
    request_.caster = caster;
    request_.target = target;
    request_.params = params.data();
    request_.param_count = params.size();
    spell_cast_id id = 0;
    check(spell_cast(world_, &request_, &id));
    return id;
  }

  void tick() const { check(spell_tick(world_, 1.0 / kFramesPerSecond)); }

  Game game;
  double logged = 0;  // the value of the latest `log` step
  size_t bytes_held = 0;
  size_t allocations = 0;

 private:
  [[noreturn]] void fail(spell_status status) const;
  static void hear(void* user, const spell_notice* notice);

  spell_world* world_ = nullptr;
  spell_request request_;
  std::string error_;
};

spell_field number_field(const char* name, double number);

}  // namespace spellvm::bench
