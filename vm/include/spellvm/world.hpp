// Pack and World, which own the C objects, for the C++ wrapper. Include ability.hpp.
#ifndef SPELLVM_WORLD_HPP
#define SPELLVM_WORLD_HPP

#include <spellvm/spellvm.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <spellvm/request.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spellvm {
// The static runtime has a Pack and a World of its own, whose symbols these must not share.
inline namespace v1 {

// What a task is told, in seconds by its cast's clock.
struct Frame {
  double dt;       // The length of this tick, times the cast's rate.
  double elapsed;  // Since the task was added. It is counted in flicks, so it does not drift.
};

// Runs once in each tick, for as long as it returns true. While its cast's rate is 0, it is skipped.
using Task = std::function<bool(const Frame&)>;

namespace detail {

// One cast of an Ability. Any call into the VM or a task can destroy the Ability or the World, so what must be read
// afterwards is kept here and in Core, and whoever makes such a call holds a share of both.
struct Activation {
  struct Scheduled {
    Task task;      // Empty while it runs, and once it is done.
    int64_t added;  // What the cast's clock read.
    uint64_t tick;  // It first runs in the tick after this one.
  };

  spell_request request{};
  spell_cast_id cast = 0;  // 0 while the VM is starting it.
  int64_t started = 0;
  bool ended = false;
  std::vector<Scheduled> tasks;
  std::string error;
};

// A cast's own clock, which time rates slow or stop.
struct Clock {
  int64_t flicks;
  double rate;
};

struct Core {
  spell_world* world = nullptr;  // Null once the World is destroyed.
  std::vector<std::shared_ptr<Activation>> activations;
  std::vector<std::exception_ptr> thrown;
  spell_cast_id newest_cast = 0;
  uint64_t ticks = 0;
  bool ticking = false;

  int64_t now() const { return world ? spell_inspect(world)->time : 0; }

  // Gives nothing unless the cast is live. The id alone does not tell that: once time has been turned back, another
  // cast may have it.
  std::optional<Clock> clock_of(const Activation& activation) const {
    struct Search {
      const Activation& wanted;
      std::optional<Clock> clock;
    } search{activation, std::nullopt};
    const auto compare = [](void* user, const spell_cast_info* cast) {
      auto& [wanted, clock] = *static_cast<Search*>(user);
      const bool is_same = cast->spell.hash == wanted.request.spell && cast->caster == wanted.request.caster &&
                           cast->started == wanted.started;
      if (is_same) clock = Clock{std::llround(cast->elapsed * SPELL_FLICKS_PER_SECOND), cast->rate};
    };
    if (!activation.ended && activation.cast) spell_visit_cast(world, activation.cast, compare, &search);
    return search.clock;
  }

  bool is_live(const Activation& activation) const { return clock_of(activation).has_value(); }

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
    newest_cast = (std::max)(newest_cast, activation->cast);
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
    for (size_t index = 0; index < tasks.size() && tasks[index].tick != ticks; ++index) {
      const std::optional<Clock> clock = clock_of(activation);
      if (!clock || clock->rate == 0) break;
      const double elapsed = static_cast<double>(clock->flicks - tasks[index].added) / SPELL_FLICKS_PER_SECOND;
      Task task = std::exchange(tasks[index].task, nullptr);
      if (task && task(Frame{seconds * clock->rate, elapsed}) && !activation.ended) tasks[index].task = std::move(task);
    }
    erase_where(tasks, [](const auto& scheduled) { return !scheduled.task; });
    if (!is_live(activation) || (had_tasks && tasks.empty())) end(activation, spell_finish);
  }

  template <typename Item, typename Predicate>
  static void erase_where(std::vector<Item>& items, Predicate unwanted) {
    items.erase(std::remove_if(items.begin(), items.end(), unwanted), items.end());
  }
};

// Lets C call a C++ function for each Info. An exception cannot pass through C, so it waits until the visit is over.
template <typename Info, typename Function>
struct Visitor {
  static void call(void* user, const Info* info) {
    Visitor& visitor = *static_cast<Visitor*>(user);
#ifdef __cpp_exceptions
    try {
      if (!visitor.thrown) visitor.function(*info);
    } catch (...) {
      visitor.thrown = std::current_exception();
    }
#else
    visitor.function(*info);
#endif
  }

  spell_status finish(spell_status status) const {
    if (thrown) std::rethrow_exception(thrown);
    return status;
  }

  Function& function;
  std::exception_ptr thrown;
};

}  // namespace detail

// Gives an entry of the spell's `meta`, or null.
inline const spell_value* find_meta(const spell_spell_info& spell, std::string_view name) {
  for (uint32_t index = 0; index < spell.meta_count; ++index) {
    if (spell.meta[index].name == name) return &spell.meta[index].value;
  }
  return nullptr;
}

// What a cast would start.
struct Cooldown {
  double seconds;
  uint32_t charges;
};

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

  // Null past the last.
  const spell_spell_info* spell(uint32_t index) const { return spell_pack_spell(get(), index); }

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
  spell_status unload(const char* spell, bool cancel_running = false) {
    return spell_unload(get(), spell_name_of(spell), cancel_running ? 1 : 0);
  }

  std::optional<uint64_t> content_hash() const {
    uint64_t hash;
    return if_ok(spell_content_hash(get(), &hash), hash);
  }

  // It is empty if saving failed. A lean save is for a peer that has the same spells loaded.
  std::vector<unsigned char> save(bool lean = false) const {
    std::vector<unsigned char> file;
    const auto keep = [&file](std::string_view bytes) { file.assign(bytes.begin(), bytes.end()); };
    using Keeper = detail::Visitor<std::string_view, decltype(keep)>;
    Keeper keeper{keep, nullptr};
    const auto write = [](void* user, const void* start, size_t size) -> int32_t {
      const std::string_view bytes(static_cast<const char*>(start), size);
      Keeper::call(user, &bytes);
      return 1;
    };
    keeper.finish((lean ? spell_save_lean : spell_save)(get(), write, &keeper));
    return file;
  }

  spell_status load_save(const void* bytes, size_t size) { return spell_load(get(), bytes, size); }

  spell_status cast(const Request& request, spell_cast_id* cast = nullptr) {
    const spell_request attempt = request.get();
    return spell_cast(get(), &attempt, cast);
  }

  spell_status queue_cast(const Request& request) {
    const spell_request attempt = request.get();
    return spell_queue_cast(get(), &attempt);
  }

  spell_status set_time_rate(spell_entity entity, double rate) { return spell_set_time_rate(get(), entity, rate); }
  spell_status queue_set_time_rate(spell_entity entity, double rate) {
    return spell_queue_set_time_rate(get(), entity, rate);
  }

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

  // The rest are the questions of questions.h, and what they give is valid as long as it says there. Where one gives
  // nothing, error() says why.

  // Null if no spell of that name is loaded.
  const spell_spell_info* spell(const char* name) const { return spell_loaded_spell(get(), spell_name_of(name)); }

  // The function gets a const spell_spell_info&.
  template <typename Function>
  spell_status for_each_spell(Function function) const {
    detail::Visitor<spell_spell_info, Function> visitor{function, nullptr};
    return visitor.finish(spell_visit_spells(get(), visitor.call, &visitor));
  }

  // Its status is SPELL_OK if the cast would be allowed.
  spell_refusal explain(const Request& request) const {
    const spell_request attempt = request.get();
    const spell_refusal* refusal = nullptr;
    const spell_status status = spell_explain(get(), &attempt, &refusal);
    return refusal != nullptr ? *refusal : spell_refusal{status, {"", 0, 0}, {"", 0, 0}, {}};
  }

  std::optional<spell_value> preview_value(const Request& request, const char* name) const {
    const spell_request attempt = request.get();
    spell_value value;
    return if_ok(spell_preview_value(get(), &attempt, spell_name_of(name), &value), value);
  }

  std::optional<Cooldown> preview_cooldown(const Request& request) const {
    const spell_request attempt = request.get();
    Cooldown cooldown;
    return if_ok(spell_preview_cooldown(get(), &attempt, &cooldown.seconds, &cooldown.charges), cooldown);
  }

  spell_recharge recharge(spell_entity caster, const char* spell) const {
    spell_recharge found = {};
    spell_get_recharge(get(), caster, spell_name_of(spell), &found);
    return found;
  }

  std::optional<spell_value> value(spell_cast_id cast, const char* name) const {
    spell_value found;
    return if_ok(spell_get_value(get(), cast, spell_name_of(name), &found), found);
  }

  // Unlike value(), this works in the cast's END notice too.
  std::optional<spell_value> var(spell_cast_id cast, const char* name) const {
    spell_value found;
    return if_ok(spell_get_var(get(), cast, spell_name_of(name), &found), found);
  }

  // The function gets a const spell_cast_info& for each cast that the entity owns. The tag may be null, for all.
  template <typename Function>
  spell_status for_each_cast(spell_entity owner, const char* tag, Function function) const {
    detail::Visitor<spell_cast_info, Function> visitor{function, nullptr};
    return visitor.finish(spell_visit_owned(get(), owner, spell_name_of(tag), visitor.call, &visitor));
  }

 private:
  friend class Ability;

  template <typename Answer>
  static std::optional<Answer> if_ok(spell_status status, const Answer& answer) {
    return status == SPELL_OK ? std::optional<Answer>(answer) : std::nullopt;
  }

  void create(const spell_config& config) { spell_world_create(&config, &core_->world, &creation_error_); }

  std::shared_ptr<detail::Core> core_ = std::make_shared<detail::Core>();
  spell_message creation_error_ = {};
};

}  // namespace v1
}  // namespace spellvm

#endif
