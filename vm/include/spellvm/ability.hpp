// Abilities written in C++, in the same sandbox as spells. Header-only; it needs C++17 and libspellvm.
//
// Pack and World, in world.hpp, own the C objects, and get() gives them to the C API. Ability is the class to derive
// from.
//
// Nothing here reports failure by throwing, so it builds with exceptions turned off. The rules of spellvm.h hold: above
// all, no exception may leave a callback of the engine.
#ifndef SPELLVM_ABILITY_HPP
#define SPELLVM_ABILITY_HPP

#include <spellvm/spellvm.h>

#include <initializer_list>
#include <memory>
#include <spellvm/world.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace spellvm {
inline namespace v1 {

// Override activate(), and start sounds, effects and tasks there. To the VM the ability is a cast like any other, owned
// by its caster and tagged with its name, so a spell can refuse, count, slow or cancel it.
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
    if (!active()) return;
    const auto clock = core_->clock_of(*activation_);
    activation_->tasks.push_back({std::move(task), clock ? clock->flicks : 0, core_->ticks});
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
