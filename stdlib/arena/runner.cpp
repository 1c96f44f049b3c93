#include "stdlib/arena/runner.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "stdlib/arena/engine.h"
#include "stdlib/arena/guards.h"
#include "stdlib/arena/scene_values.h"

namespace spellvm::arena {
namespace {

// Rounded as the VM rounds.
int64_t flicks_of(double seconds) { return static_cast<int64_t>(std::floor(seconds * SPELL_FLICKS_PER_SECOND + 0.5)); }

int32_t append_bytes(void* save, const void* bytes, size_t size) {
  static_cast<std::string*>(save)->append(static_cast<const char*>(bytes), size);
  return 1;
}

spell_config config_of(const Scene& scene, Arena& arena) {
  spell_config config;
  spell_config_init(&config, sizeof config);
  config.engine = &standard_engine();
  config.user = &arena;
  config.seed = scene.seed;
  for (const Guard& guard : kGuards) {
    if (const auto set = scene.guards.find(guard.name); set != scene.guards.end()) guard.set(config, set->second);
  }
  return config;
}

// A copy must have room for whatever the scene's guards allowed, and a formula must not be stopped by low ones.
void lift_guards_for_formulas(spell_config& config) {
  spell_config usual;
  spell_config_init(&usual, sizeof usual);
  config.family_instructions = usual.family_instructions;
  config.world_instructions = config.cast_memory = config.world_memory = 0;
  config.call_depth = std::max(config.call_depth, usual.call_depth);
  config.nesting = std::max(config.nesting, usual.nesting);
}

}  // namespace

Runner::Runner(const Scene& scene, spell_pack* pack, Purpose purpose)
    : scene_(scene),
      pack_(pack),
      purpose_(purpose),
      tick_flicks_(flicks_of(1 / scene.fps)),
      end_flicks_(flicks_of(scene.seconds)),
      arena_(scene.units),
      answers_(scene, arena_) {
  if (purpose == Purpose::Play) schedule_actions();
  create_world();
  listen(0, nullptr, nullptr);
}

void Runner::schedule_actions() {
  schedule_.reserve(scene_.actions.size());
  for (const Action& action : scene_.actions) {
    const int64_t first_tick_to_reach_it = (flicks_of(action.at) + tick_flicks_ - 1) / tick_flicks_;
    schedule_.push_back({static_cast<uint64_t>(first_tick_to_reach_it), &action});
  }
  // Within one tick, the scene's order counts and not the time.
  std::stable_sort(schedule_.begin(), schedule_.end(), [](const auto& a, const auto& b) { return a.tick < b.tick; });
}

Runner::~Runner() { destroy_world(); }

void Runner::create_world() {
  spell_config config = config_of(scene_, arena_);
  if (purpose_ == Purpose::Formulas) lift_guards_for_formulas(config);
  spell_message error;
  if (spell_world_create(&config, &world_, &error) != SPELL_OK) {
    throw std::runtime_error(std::string("cannot create a world: ") + error.text);
  }
  arena_.connect(world_);
  // The formulas come first, because their pack has an empty stand-in for each spell.
  const auto has_formula = [](const auto& named) { return named.second.formula.has_value(); };
  const bool needs_formulas = purpose_ == Purpose::Formulas || absl::c_any_of(scene_.answers, has_formula);
  if ((needs_formulas && load_pack(scene_.formulas.get()) != SPELL_OK) || load_pack(pack_) != SPELL_OK) {
    const std::string message = spell_last_error(world_);
    destroy_world();
    throw std::runtime_error(message);
  }
}

spell_status Runner::load_pack(spell_pack* pack) {
  spell_status status = bind_other_imports(world_, pack, arena_);
  if (status == SPELL_OK) status = answers_.bind(world_, pack);
  return status == SPELL_OK ? spell_load_pack(world_, pack) : status;
}

void Runner::destroy_world() {
  if (world_ == nullptr) return;
  spell_listen(world_, 0, nullptr, nullptr);
  spell_world_destroy(world_);
  world_ = nullptr;
}

void Runner::require(spell_status status) const {
  if (status != SPELL_OK) throw std::runtime_error(spell_last_error(world_));
}

void Runner::listen(uint32_t kinds, spell_listener listener, void* user) {
  kinds_ = kinds;
  listener_ = listener;
  listener_user_ = user;
  if (scene_.names_things) {
    require(spell_listen(world_, kinds | SPELL_NOTICE_OP | SPELL_NOTICE_OP_DONE, number_things, this));
  } else {
    require(spell_listen(world_, kinds, listener, user));
  }
}

// Things get their numbers from the same notices as in a timeline, so that "#1" is the same object in both.
void Runner::number_things(void* runner, const spell_notice* notice) {
  Runner& self = *static_cast<Runner*>(runner);
  ArenaState& state = self.arena_.state();
  if (notice->kind == SPELL_NOTICE_OP_DONE && notice->made_thing != 0) {
    ++state.things_made;
    if (notice->value->type == SPELL_ENTITY) state.objects_by_number[state.things_made] = notice->value->id;
  }
  if (self.listener_ != nullptr && (self.kinds_ & notice->kind) != 0) self.listener_(self.listener_user_, notice);
}

bool Runner::done() const {
  if (!started_) return false;
  const spell_world_info& info = *spell_inspect(world_);
  return info.time >= end_flicks_ || (info.casts == 0 && info.commands == 0 && actions_done_ == schedule_.size());
}

void Runner::step() {
  if (started_) {
    const double dt = seconds_of(tick_flicks_);
    arena_.end_sounds(spell_inspect(world_)->time + tick_flicks_);
    require(spell_tick(world_, dt));
    arena_.advance(dt);
  } else {
    for (size_t index = 0; index < scene_.units.size(); ++index) {
      require(spell_name_entity(world_, entity_of_unit(index), scene_.units[index].name.c_str()));
    }
    started_ = true;
  }
  run_due_actions();
}

void Runner::close() { require(spell_world_close(world_)); }

void Runner::run() {
  while (!done()) step();
  close();
}

void Runner::restore(Checkpoint checkpoint) {
  arena_.state() = std::move(checkpoint.arena);
  started_ = checkpoint.started;
  actions_done_ = checkpoint.actions_done;
}

void Runner::load_into_new_world(std::span<const char> save) {
  Checkpoint before = checkpoint();
  destroy_world();  // Its casts clean up, which changes the arena.
  restore(std::move(before));
  create_world();
  require(spell_load(world_, save.data(), save.size()));
  listen(kinds_, listener_, listener_user_);
}

std::unique_ptr<Runner> Runner::copy_for_formulas() const {
  std::string save;
  require(spell_save(world_, append_bytes, &save));
  std::unique_ptr<Runner> copy(new Runner(scene_, pack_, Purpose::Formulas));
  copy->restore(checkpoint());
  copy->require(spell_load(copy->world_, save.data(), save.size()));
  return copy;
}

FormulaResult Runner::work_out(const Formula& formula, std::vector<spell_field> params) {
  return answers_.work_out(world_, formula, unit_or_none(scene_, 0), unit_or_none(scene_, 1), std::move(params));
}

void Runner::run_due_actions() {
  const uint64_t tick = spell_inspect(world_)->tick;
  while (actions_done_ < schedule_.size() && schedule_[actions_done_].tick <= tick) {
    const Action& action = *schedule_[actions_done_++].action;
    if (tell_action_) tell_action_(action);
    std::visit([this](const auto& what) { perform(what); }, action.what);
  }
}

void Runner::perform(const CastAction& cast) {
  ValueViews views(arena_);
  const std::vector<spell_field> params = views.of(cast.params);
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = cast.spell;
  request.caster = arena_.resolve(cast.caster);
  request.target = arena_.resolve(cast.target);
  request.point = cast.point.value_or(arena_.body(request.target).position);
  request.params = params.data();
  request.param_count = static_cast<uint32_t>(params.size());
  const spell_status status = spell_cast(world_, &request, nullptr);
  if (status < SPELL_REFUSED_OWNER) require(status);
}

void Runner::perform(const CancelAction& cancel) {
  require(spell_cancel_tagged(world_, arena_.resolve(cancel.owner), cancel.tag));
}

void Runner::perform(const SendAction& send) {
  ValueViews views(arena_);
  std::vector<spell_field> fields = views.of(send.fields);
  require(
      spell_send(world_, send.event, arena_.resolve(send.from), fields.data(), static_cast<uint32_t>(fields.size())));
}

void Runner::perform(const DamageAction& damage) {
  arena_.deal_damage(damage.amount, arena_.resolve(damage.target), arena_.resolve(damage.source), damage.kind);
}

void Runner::perform(const MoveAction& move) { arena_.move(arena_.resolve(move.entity), move.to); }

void Runner::perform(const RemoveAction& remove) { arena_.remove(arena_.resolve(remove.entity)); }

void Runner::perform(const TimeRateAction& rate) {
  require(spell_set_time_rate(world_, arena_.resolve(rate.owner), rate.rate));
}

void Runner::perform(const ExpectAction& expect) {
  if (check_expectation_) check_expectation_(expect.index);
}

}  // namespace spellvm::arena
