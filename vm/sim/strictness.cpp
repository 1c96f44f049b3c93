#include "vm/sim/strictness.h"

#include "vm/sim/callbacks.h"

namespace spellvm {
namespace {

// For the length of a scope, the game may look at the world but not change it.
class ReadOnly {
 public:
  explicit ReadOnly(World& world) : flag_(world.in_progress.is_read_only), before_(std::exchange(flag_, true)) {}
  ReadOnly(const ReadOnly&) = delete;
  ReadOnly& operator=(const ReadOnly&) = delete;
  ~ReadOnly() { flag_ = before_; }

 private:
  bool& flag_;
  bool before_;
};

void report_misuse(World& world, const Message& message) {
  const Call call(nullptr);
  spell_context context;
  spell_notice notice = {};
  notice.kind = SPELL_NOTICE_ERROR;
  notice.context = &describe(world, call, context);
  notice.text = message.c_str();
  notice.text_length = static_cast<uint32_t>(message.view().size());
  const ReadOnly read_only(world);
  world.game.tell_listener(notice);
}

bool game_says_alive(World& world, Entity entity) {
  if (world.game.alive == nullptr) return true;
  const ReadOnly read_only(world);
  const spell_entity_args args{entity};
  Call call(nullptr, kYesOrNo);
  Call* outer = std::exchange(world.callback.current, &call);
  const bool answer = world.game.alive(world.game.user, &world.callback, &args) != 0;
  world.callback.current = outer;
  if (call.has_failed) take_failure(world, call);
  return answer;
}

}  // namespace

spell_status check_declared(World& world, Name event, std::span<const spell_field> fields) {
  Message message;
  if (!world.spells.may_declare(declaration_of(event))) {
    message.set("no loaded host file declares the event that was sent, whose id is ", event);
  }
  for (size_t i = 0; i < fields.size() && message.empty(); ++i) {
    const auto type = static_cast<Type>(fields[i].value.type);
    if (!world.spells.may_declare(declaration_of(event, fields[i].name, type)))
      message.set("no loaded host file declares fields[", i, "] as a ", type_name(type), " of the event ", event);
  }
  if (message.empty()) return SPELL_OK;
  report_misuse(world, message);
  return world.refuse(SPELL_INVALID, message.view());
}

// Without memory for the ids, the check merely misses this one.
void remember_removal(World& world, Entity entity) {
  RemovedEntities& removed = world.removed;
  if (removed.ids == nullptr) removed.ids = world.heap.allocate_array<Entity>(RemovedEntities::kMost);
  if (removed.ids != nullptr) removed.ids[removed.count++ % RemovedEntities::kMost] = entity;
}

void check_not_reused(World& world, Entity entity) {
  const RemovedEntities& removed = world.removed;
  const std::span<const Entity> ids(removed.ids, std::min<uint64_t>(removed.count, RemovedEntities::kMost));
  // A report's listener may ask a question about the same entity.
  if (world.in_progress.is_read_only || std::find(ids.begin(), ids.end(), entity) == ids.end()) return;
  if (!game_says_alive(world, entity)) return;
  Message message;
  message.set("entity ", entity, " was removed, and its id is in use again");
  report_misuse(world, message);
}

}  // namespace spellvm
