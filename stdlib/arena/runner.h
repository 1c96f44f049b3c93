// Plays a scene in the arena, tick by tick.
#pragma once

#include <spellvm/spellvm.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "stdlib/arena/answers.h"
#include "stdlib/arena/arena.h"
#include "stdlib/arena/scene.h"

namespace spellvm::arena {

// Between steps, the caller may act on world() and arena() as a game would. Without a listener nothing is traced.
// Whatever the VM will not do, other than start a cast, is thrown as a std::runtime_error.
class Runner {
 public:
  // All that a snapshot or a save of the world leaves out.
  struct Checkpoint {
    ArenaState arena;
    bool started = false;
    size_t actions_done = 0;
  };

  // The scene and the pack must outlive the runner.
  Runner(const Scene& scene, spell_pack* pack) : Runner(scene, pack, Purpose::Play) {}
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  const Scene& scene() const { return scene_; }
  spell_world* world() const { return world_; }
  Arena& arena() { return arena_; }
  const Arena& arena() const { return arena_; }

  // Throws unless the status, which a call on world() gave, is SPELL_OK.
  void require(spell_status status) const;

  // As spell_listen(), but it lasts through load_into_new_world(). The listener hears nothing of the destructor.
  void listen(uint32_t kinds, spell_listener listener, void* user);

  // `check` is called at each of the scene's `expect` actions, with its index. Otherwise they do nothing.
  void on_expect(std::function<void(size_t index)> check) { check_expectation_ = std::move(check); }

  // `tell` is called just before each of the scene's actions.
  void on_action(std::function<void(const Action&)> tell) { tell_action_ = std::move(tell); }

  // Whether no cast is live and no action is left, or the scene's time is up.
  bool done() const;

  // The first step is tick 0, which names the units and only runs actions.
  void step();

  // Cancels what still runs.
  void close();

  // Steps until done, and closes.
  void run();

  Checkpoint checkpoint() const { return {arena_.state(), started_, actions_done_}; }
  void restore(Checkpoint checkpoint);

  // Goes on from a save of this moment, in a world that has never run.
  void load_into_new_world(std::span<const char> save);

  // A copy of this moment, in a world and an arena of its own, that has loaded the scene's formulas.
  std::unique_ptr<Runner> copy_for_formulas() const;

  // For such a copy. The formula's caster is the first unit, and its target the second.
  FormulaResult work_out(const Formula& formula, std::vector<spell_field> params);

 private:
  enum class Purpose : uint8_t { Play, Formulas };

  struct Scheduled {
    uint64_t tick = 0;
    const Action* action = nullptr;
  };

  Runner(const Scene& scene, spell_pack* pack, Purpose purpose);

  static void number_things(void* runner, const spell_notice* notice);

  void schedule_actions();
  void create_world();
  spell_status load_pack(spell_pack* pack);
  void destroy_world();
  void run_due_actions();
  void perform(const CastAction& cast);
  void perform(const CancelAction& cancel);
  void perform(const SendAction& send);
  void perform(const DamageAction& damage);
  void perform(const MoveAction& move);
  void perform(const RemoveAction& remove);
  void perform(const TimeRateAction& rate);
  void perform(const ExpectAction& expect);

  const Scene& scene_;
  spell_pack* pack_;
  Purpose purpose_;
  int64_t tick_flicks_;
  int64_t end_flicks_;
  std::vector<Scheduled> schedule_;
  Arena arena_;
  SceneAnswers answers_;
  std::function<void(size_t)> check_expectation_;
  std::function<void(const Action&)> tell_action_;
  spell_world* world_ = nullptr;
  bool started_ = false;
  size_t actions_done_ = 0;

  uint32_t kinds_ = 0;
  spell_listener listener_ = nullptr;
  void* listener_user_ = nullptr;
};

inline double seconds_of(int64_t flicks) { return static_cast<double>(flicks) / SPELL_FLICKS_PER_SECOND; }

}  // namespace spellvm::arena
