// A world of the public C API, bound to the benchmarks' game.
#pragma once

#include <spellvm/spellvm.h>

#include <span>
#include <string>
#include <string_view>

#include "bench/game.h"
#include "bench/ours/packs.h"
#include "bench/sizes.h"

namespace spellvm::bench {

// Its guards are large but not lifted, so every instruction and byte is counted as in a game. Like a game, it
// listens for logs and errors.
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

  spell_status try_cast(spell_name spell, spell_entity caster, spell_entity target, std::span<const spell_field> params,
                        spell_cast_id* id) {
    request_.spell = spell;
    request_.caster = caster;
    request_.target = target;
    request_.params = params.data();
    request_.param_count = params.size();
    return spell_cast(world_, &request_, id);
  }

  spell_cast_id cast(spell_name spell, spell_entity caster, spell_entity target,
                     std::span<const spell_field> params = {}) {
    spell_cast_id id = 0;
    check(try_cast(spell, caster, target, params, &id));
    return id;
  }

  void tick() const { check(spell_tick(world_, 1.0 / kFramesPerSecond)); }

  void save(std::string& file) const;
  void load(const std::string& file) const { check(spell_load(world_, file.data(), file.size())); }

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
spell_field text_field(const char* name, std::string_view text);
spell_field entity_field(const char* name);

}  // namespace spellvm::bench
