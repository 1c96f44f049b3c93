// Abilities written in C++, in the same sandbox as spells. Header-only; it needs C++17 and libspellvm.
//
// Pack and World own the C objects, and get() gives them to the C API. Ability is the class to derive from.
//
// Nothing here reports failure by throwing, so it builds with exceptions turned off. The rules of spellvm.h hold: above
// all, no exception may leave a callback of the engine.
#ifndef SPELLVM_ABILITY_HPP
#define SPELLVM_ABILITY_HPP

#include <spellvm/spellvm.h>

#include <algorithm>
#include <exception>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spellvm {
// The static runtime has a Pack and a World of its own, whose symbols these must not share.
inline namespace v1 {

// What a task is told, in seconds.
struct Frame {
  double dt;       // The length of this tick.
  double elapsed;  // Since the task was added. It is counted in flicks, so it does not drift.
};

// Runs once in each tick, for as long as it returns true.
using Task = std::function<bool(const Frame&)>;

// A named argument, for Ability::perform(). Text is not copied.
struct Field : spell_field {
  static Field number(const char* name, double number) {
    Field field(name, SPELL_NUMBER);
    field.value.number = number;
    return field;
  }

  static Field string(const char* name, std::string_view text) {
    Field field(name, SPELL_STRING);
    field.value.text = text.empty() ? "" : text.data();
    field.value.count = static_cast<uint32_t>(text.size());
    return field;
  }

  static Field vec3(const char* name, const spell_vec3& vector) {
    Field field(name, SPELL_VEC3);
    field.value.vector = vector;
    return field;
  }

  static Field boolean(const char* name, bool truth) { return {name, SPELL_BOOL, truth ? 1U : 0U}; }
  static Field entity(const char* name, spell_entity entity) { return {name, SPELL_ENTITY, entity}; }
  static Field handle(const char* name, spell_handle_id handle) { return {name, SPELL_HANDLE, handle}; }

 private:
  Field(const char* text, spell_type type, uint64_t id = 0) : spell_field{spell_name_of(text), {}} {
    value.type = type;
    value.id = id;
  }
};

namespace detail {

// One cast of an Ability. Any call into the VM or a task can destroy the Ability or the World, so what must be read
// afterwards is kept here and in Core, and whoever makes such a call holds a share of both.
struct Activation {
  struct Scheduled {
    Task task;      // Empty while it runs, and once it is done.
    int64_t added;  // The world's time.
    uint64_t tick;  // It first runs in the tick after this one.
  };

  spell_request request{};
  spell_cast_id cast = 0;  // 0 while the VM is starting it.
  int64_t started = 0;
  bool ended = false;
  std::vector<Scheduled> tasks;
  std::string error;
};

struct Core {
  spell_world* world = nullptr;  // Null once the World is destroyed.
  std::vector<std::shared_ptr<Activation>> activations;
  std::vector<std::exception_ptr> thrown;
  spell_cast_id newest_cast = 0;
  uint64_t ticks = 0;
  bool ticking = false;

  int64_t now() const { return world ? spell_inspect(world)->time : 0; }

  // The id alone does not tell: once time has been turned back, another cast may have it.
  bool is_live(const Activation& activation) const {
    struct Check {
      const Activation& wanted;
      bool same;
    } check{activation, false};
    const auto compare = [](void* user, const spell_cast_info* cast) {
      auto& [wanted, same] = *static_cast<Check*>(user);
      same = cast->spell.hash == wanted.request.spell && cast->caster == wanted.request.caster &&
             cast->started == wanted.started;
    };
    if (!activation.ended && activation.cast) spell_visit_cast(world, activation.cast, compare, &check);
    return check.same;
  }

  // `how` is spell_cancel or spell_finish.
  void end(Activation& activation, spell_status (*how)(spell_world*, spell_cast_id)) const {
    const bool live = is_live(activation);
    activation.ended = true;
    const auto tasks = std::exchange(activation.tasks, {});  // Destroyed last, as one may own the Ability.
    if (live) how(world, activation.cast);
  }

  void add(const std::shared_ptr<Activation>& activation) {
    if (activation->cast <= newest_cast) {  // Time was turned back, so an older holder of this id has lost its cast.
      for (const auto& other : activations) other->ended |= other->cast == activation->cast;
    }
    newest_cast = std::max(newest_cast, activation->cast);
    activations.push_back(activation);
  }

  // Tasks add to both lists, so these loops go by index.
  void run_tasks(double seconds) {
    for (size_t index = 0; index < activations.size(); ++index) {
      Activation& activation = *activations[index];
#ifdef __cpp_exceptions
      try {
        run_tasks_of(activation, seconds);
      } catch (...) {
        end(activation, spell_cancel);
        thrown.push_back(std::current_exception());
      }
#else
      run_tasks_of(activation, seconds);
#endif
    }
    erase_where(activations, [](const auto& activation) { return activation->ended && activation->tasks.empty(); });
  }

  void run_tasks_of(Activation& activation, double seconds) const {
    auto& tasks = activation.tasks;
    const bool had_tasks = !tasks.empty();
    for (size_t index = 0; index < tasks.size() && tasks[index].tick != ticks && is_live(activation); ++index) {
      const double elapsed = static_cast<double>(now() - tasks[index].added) / SPELL_FLICKS_PER_SECOND;
      Task task = std::exchange(tasks[index].task, nullptr);
      if (task && task(Frame{seconds, elapsed}) && !activation.ended) tasks[index].task = std::move(task);
    }
    erase_where(tasks, [](const auto& scheduled) { return !scheduled.task; });
    if (!is_live(activation) || (had_tasks && tasks.empty())) end(activation, spell_finish);
  }

  template <typename Item, typename Predicate>
  static void erase_where(std::vector<Item>& items, Predicate unwanted) {
    items.erase(std::remove_if(items.begin(), items.end(), unwanted), items.end());
  }
};

}  // namespace detail

// Compiled spells. It is false if the bytes were refused, and error() then says why.
class Pack {
 public:
  Pack(const void* bytes, size_t size) {
    spell_pack* pack = nullptr;
    spell_message message;
    if (spell_pack_open(bytes, size, nullptr, &pack, &message) != SPELL_OK) error_ = message.text;
    pack_.reset(pack);
  }

  explicit operator bool() const { return pack_ != nullptr; }
  const std::string& error() const { return error_; }
  spell_pack* get() const { return pack_.get(); }

 private:
  std::unique_ptr<spell_pack, void (*)(spell_pack*)> pack_{nullptr, spell_pack_close};
  std::string error_;
};

// A world, and the tasks of its abilities. It is false if it could not be created, and every call is then
// SPELL_INVALID. It may be destroyed before or after its abilities, or by a task, but not inside a callback.
class World {
 public:
  explicit World(const spell_config& config) { create(config); }

  // With the default config. `user` is passed to the engine's callbacks.
  explicit World(const spell_engine& engine, void* user = nullptr) {
    spell_config config;
    spell_config_init(&config, sizeof config);
    config.engine = &engine;
    config.user = user;
    create(config);
  }

  World(const World&) = delete;
  World& operator=(const World&) = delete;

  ~World() {
    spell_world_destroy(core_->world);
    core_->world = nullptr;
    for (const auto& activation : core_->activations) core_->end(*activation, spell_cancel);
  }

  explicit operator bool() const { return get() != nullptr; }
  const char* error() const { return get() != nullptr ? spell_last_error(get()) : creation_error_.text; }
  spell_world* get() const { return core_->world; }

  spell_status load(const Pack& pack) { return spell_load_pack(get(), pack.get()); }

  // Use this in place of spell_tick(): it ticks the VM, then runs the tasks, those of the oldest cast first. Inside a
  // task or callback it is SPELL_BUSY.
  //
  // A task that throws deactivates its own ability. The other tasks still run, and then this rethrows the exception.
  // If there were several, each later tick rethrows one more.
  spell_status tick(double seconds) {
    const auto core = core_;
    if (core->ticking) return SPELL_BUSY;
    core->ticking = true;
    ++core->ticks;
    const spell_status status = spell_tick(core->world, seconds);
    if (status == SPELL_OK) core->run_tasks(seconds);
    core->ticking = false;
    if (core->thrown.empty()) return status;
    const std::exception_ptr oldest = core->thrown.front();
    core->thrown.erase(core->thrown.begin());
    std::rethrow_exception(oldest);
  }

 private:
  friend class Ability;

  void create(const spell_config& config) { spell_world_create(&config, &core_->world, &creation_error_); }

  std::shared_ptr<detail::Core> core_ = std::make_shared<detail::Core>();
  spell_message creation_error_ = {};
};

// Override activate(), and start sounds, effects and tasks there. To the VM the ability is a cast like any other, owned
// by its caster and tagged with its name, so a spell can refuse, count or cancel it.
//
// It finishes when its last task is done; one that never adds a task lasts until it is ended. deactivate(), the
// destructor, the caster's removal and the World's end all cancel it. However it ends, each thing that it started is
// released once and no task runs again.
//
// Tasks and callbacks may cast, deactivate or destroy any ability, their own too. So if a callback of yours can destroy
// this one, use none of its members after an op.
//
// Tasks are not in snapshots. An ability whose cast is undone becomes inactive. An ended cast that a restore brings
// back has no Ability, and holds its things until spell_cancel_tagged() or its caster's removal.
class Ability {
 public:
  // The name may be shared with other abilities, but not with a compiled spell.
  Ability(World& world, std::string name) : core_(world.core_), name_(std::move(name)) {}
  virtual ~Ability() { deactivate(); }
  Ability(const Ability&) = delete;
  Ability& operator=(const Ability&) = delete;

  // Starts a cast and calls activate(), or gives a status as spell_cast() does: SPELL_REFUSED_RUNNING while this object
  // is active. If activate() throws, what it started is released and the exception goes on to the caller.
  spell_status cast(spell_entity caster, spell_entity target = 0, uint64_t host_value = 0) {
    if (active()) return SPELL_REFUSED_RUNNING;
    const auto core = core_;
    const auto activation = activation_ = std::make_shared<detail::Activation>();
    spell_request& request = activation->request;
    spell_request_init(&request, sizeof request);
    request.spell = spell_name_of(name_.c_str());
    request.caster = caster;
    request.target = target;
    request.host_value = host_value;
    activation->started = core->now();

    spell_status status = spell_define_native(core->world, name_.c_str());
    if (status == SPELL_OK) status = spell_cast(core->world, &request, &activation->cast);
    if (status != SPELL_OK) {
      activation->ended = true;
    } else if (activation->ended) {  // A callback deactivated or destroyed it before it had an id.
      spell_cancel(core->world, activation->cast);
    } else if (core->is_live(*activation)) {
      CancelOnThrow guard{*core, *activation};
      core->add(activation);
      activate();
      guard.armed = false;
    }
    return status;
  }

  // Cancels it. Does nothing if it is not active.
  void deactivate() { end(spell_cancel); }

  bool active() const { return !activation_->ended && (!activation_->cast || core_->is_live(*activation_)); }

  // These three are about its latest cast.
  spell_cast_id id() const { return activation_->cast; }
  spell_entity caster() const { return activation_->request.caster; }
  spell_entity target() const { return activation_->request.target; }

  // Why an op ended the latest cast: its callback failed, the game does not supply it, or an argument is wrong. Or "".
  const std::string& error() const { return activation_->error; }

 protected:
  virtual void activate() = 0;

  // Everything below does nothing, and gives 0, while the ability is not active.

  // The task first runs in the next tick.
  void add_task(Task task) {
    if (active()) activation_->tasks.push_back({std::move(task), core_->now(), core_->ticks});
  }

  spell_handle_id play_sfx(std::string_view path) { return perform("play_sfx", {Field::string("path", path)}).id; }
  spell_handle_id loop_sfx(std::string_view path) { return perform("loop_sfx", {Field::string("path", path)}).id; }

  spell_handle_id spawn_fx(std::string_view model, const spell_vec3& at) {
    return perform("spawn_fx", {Field::string("model", model), Field::vec3("at", at)}).id;
  }

  // At the caster's position.
  spell_handle_id spawn_fx(std::string_view model) {
    const auto activation = activation_;
    const spell_vec3 at = position(caster());
    return activation->ended ? 0 : spawn_fx(model, at);
  }

  // Both give the health that was lost. The first hurts the cast's target.
  double deal_damage(double amount) { return deal_damage(amount, target()); }
  double deal_damage(double amount, spell_entity victim, std::string_view kind = {}) {
    const auto args = {Field::number("amount", amount), Field::entity("target", victim), Field::string("kind", kind)};
    return perform("deal_damage", args).number;
  }

  spell_vec3 position(spell_entity entity) { return perform("position", {Field::entity("entity", entity)}).vector; }

  // Calls any op or query, as spell_perform() does. If that fails, the ability ends and error() says why.
  spell_value perform(const char* op, std::initializer_list<Field> args = {}) {
    static_assert(sizeof(Field) == sizeof(spell_field));
    const auto core = core_;
    const auto activation = activation_;
    if (!core->is_live(*activation)) return {};
    spell_value result{};
    const auto count = static_cast<uint32_t>(args.size());
    if (spell_perform(core->world, activation->cast, spell_name_of(op), args.begin(), count, &result) == SPELL_OK) {
      return result;
    }
    activation->error = std::string(op) + ": " + spell_last_error(core->world);
    core->end(*activation, spell_cancel);
    return {};
  }

  // Releases one sound, effect or modifier now.
  void stop(spell_handle_id handle) {
    const Field thing = Field::handle("thing", handle);
    if (core_->is_live(*activation_)) spell_stop(core_->world, activation_->cast, &thing.value);
  }

  // Ends it as finished, so that one-shot sounds play out.
  void finish() { end(spell_finish); }

 private:
  struct CancelOnThrow {
    detail::Core& core;
    detail::Activation& activation;
    bool armed = true;

    ~CancelOnThrow() {
      if (armed) core.end(activation, spell_cancel);
    }
  };

  static std::shared_ptr<detail::Activation> never_cast() {
    auto activation = std::make_shared<detail::Activation>();
    activation->ended = true;
    return activation;
  }

  void end(spell_status (*how)(spell_world*, spell_cast_id)) {
    const auto core = core_;
    const auto activation = activation_;
    core->end(*activation, how);
  }

  std::shared_ptr<detail::Core> core_;
  std::shared_ptr<detail::Activation> activation_ = never_cast();
  std::string name_;
};

}  // namespace v1
}  // namespace spellvm

#endif
