#include "stdlib/arena/runner.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "stdlib/arena/engine.h"
#include "stdlib/arena/values.h"

namespace spellvm::arena {
namespace {

// Rounded as the VM rounds.
int64_t flicks_of(double seconds) { return static_cast<int64_t>(std::floor(seconds * SPELL_FLICKS_PER_SECOND + 0.5)); }

// A scene's fields as the C API takes them.
class FieldViews {
 public:
  explicit FieldViews(const std::vector<SceneField>& fields) {
    for (const SceneField& field : fields) fields_.push_back({field.name, view_of(field.value)});
  }

  spell_field* data() { return fields_.data(); }
  uint32_t size() const { return static_cast<uint32_t>(fields_.size()); }

 private:
  spell_value view_of(const SceneValue& value) {
    if (value.type == SPELL_STRING) return string_value(value.text);
    spell_value view = empty_value(value.type);
    view.number = value.number;
    view.id = value.id;
    view.vector = value.vector;
    if (value.items.empty()) return view;

    std::vector<spell_value> items;
    items.reserve(value.items.size());
    for (const SceneValue& item : value.items) items.push_back(view_of(item));
    view.count = static_cast<uint32_t>(items.size());
    view.items = lists_.emplace_back(std::move(items)).data();
    return view;
  }

  std::vector<spell_field> fields_;
  std::vector<std::vector<spell_value>> lists_;
};

spell_config config_of(const Scene& scene, Arena& arena) {
  spell_config config;
  spell_config_init(&config, sizeof config);
  config.engine = &standard_engine();
  config.user = &arena;
  config.seed = scene.seed;
  config.family_instructions = scene.max_instructions.value_or(config.family_instructions);
  if (scene.max_instructions == 0U) {
    config.world_instructions = 0;
    config.cast_memory = 0;
    config.world_memory = 0;
  }
  return config;
}

}  // namespace

Runner::Runner(const Scene& scene, spell_pack* pack)
    : scene_(scene),
      pack_(pack),
      tick_flicks_(flicks_of(1 / scene.fps)),
      end_flicks_(flicks_of(scene.seconds)),
      arena_(scene.units) {
  schedule_.reserve(scene.actions.size());
  for (const Action& action : scene.actions) {
    const int64_t first_tick_to_reach_it = (flicks_of(action.at) + tick_flicks_ - 1) / tick_flicks_;
    schedule_.push_back({static_cast<uint64_t>(first_tick_to_reach_it), &action});
  }
  // Within one tick, the scene's order counts and not the time.
  std::stable_sort(schedule_.begin(), schedule_.end(), [](const auto& a, const auto& b) { return a.tick < b.tick; });
  create_world();
}

Runner::~Runner() { destroy_world(); }

void Runner::create_world() {
  const spell_config config = config_of(scene_, arena_);
  spell_message error;
  if (spell_world_create(&config, &world_, &error) != SPELL_OK) {
    throw std::runtime_error(std::string("cannot create a world: ") + error.text);
  }
  arena_.connect(world_);
  if (bind_other_imports(world_, pack_, arena_) != SPELL_OK || spell_load_pack(world_, pack_) != SPELL_OK) {
    const std::string message = spell_last_error(world_);
    destroy_world();
    throw std::runtime_error(message);
  }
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
  require(spell_listen(world_, kinds, listener, user));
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

void Runner::run_due_actions() {
  const uint64_t tick = spell_inspect(world_)->tick;
  while (actions_done_ < schedule_.size() && schedule_[actions_done_].tick <= tick) {
    std::visit([this](const auto& what) { perform(what); }, schedule_[actions_done_++].action->what);
  }
}

void Runner::perform(const CastAction& cast) {
  FieldViews params(cast.params);
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = cast.spell;
  request.caster = cast.caster;
  request.target = cast.target;
  request.point = cast.point.value_or(arena_.body(cast.target).position);
  request.params = params.data();
  request.param_count = params.size();
  const spell_status status = spell_cast(world_, &request, nullptr);
  if (status < SPELL_REFUSED_OWNER) require(status);
}

void Runner::perform(const CancelAction& cancel) { require(spell_cancel_tagged(world_, cancel.owner, cancel.tag)); }

void Runner::perform(const SendAction& send) {
  FieldViews fields(send.fields);
  require(spell_send(world_, send.event, send.from, fields.data(), fields.size()));
}

void Runner::perform(const DamageAction& damage) {
  arena_.deal_damage(damage.amount, damage.target, damage.source, damage.kind);
}

void Runner::perform(const MoveAction& move) { arena_.move(move.entity, move.to); }

void Runner::perform(const RemoveAction& remove) { arena_.remove(remove.entity); }

}  // namespace spellvm::arena
