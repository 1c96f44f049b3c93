// spellvm as the Engine of game_work.h.
#include "bench/game_work.h"

#include "bench/ours/workloads.h"
#include "bench/ours/world.h"

namespace spellvm::bench {
namespace {

class Engine {
 public:
  using Cast = spell_cast_id;

  explicit Engine(const std::string& name) : spell_(spell_name_of(name.c_str())) {}

  Game& game() { return world_.game; }

  Cast cast(spell_entity caster, spell_entity target) { return world_.cast(spell_, caster, target); }

  // A spell with levels also has a cooldown and a range, so it may be refused.
  void cast(spell_entity caster, spell_entity target, double level) {
    level_.value.number = level;
    const spell_status status = world_.try_cast(spell_, caster, target, {&level_, 1}, nullptr);
    if (status != SPELL_REFUSED_COOLDOWN && status != SPELL_REFUSED_REQUIRES) world_.check(status);
  }

  void equip(const char* spell, spell_entity unit) { world_.cast(spell_name_of(spell), unit, unit); }

  void tick() { world_.tick(); }

  double incoming_damage(spell_entity unit, double amount) {
    blow_[0].value.number = amount;
    world_.check(spell_send(world_.get(), incoming_damage_, unit, blow_, 1));
    return blow_[0].value.number;
  }

  void damaged(spell_entity unit, double amount, spell_entity source) {
    blow_[0].value.number = amount;
    blow_[1].value.id = source;
    world_.check(spell_send(world_.get(), damaged_, unit, blow_, 2));
  }

  void hit(spell_entity shot, spell_entity other) {
    other_.value.id = other;
    world_.check(spell_send(world_.get(), hit_, shot, &other_, 1));
  }

  void interrupt(spell_entity unit) { world_.check(spell_send(world_.get(), interrupted_, unit, nullptr, 0)); }

  void dispel(spell_entity unit) { world_.check(spell_cancel_tagged(world_.get(), unit, buff_)); }

  void cancel(const std::vector<Cast>& casts) {
    for (const Cast cast : casts) world_.check(spell_cancel(world_.get(), cast));
  }

  double bytes() const { return static_cast<double>(world_.bytes_held); }

 private:
  World world_{open_pack(files_in("bench/workloads/game"))};
  spell_name spell_;
  spell_name incoming_damage_ = spell_name_of("incoming_damage");
  spell_name damaged_ = spell_name_of("damaged");
  spell_name hit_ = spell_name_of("hit");
  spell_name interrupted_ = spell_name_of("interrupted");
  spell_name buff_ = spell_name_of("buff");
  spell_field level_ = number_field("level", 0);
  spell_field other_ = entity_field("other");
  spell_field blow_[2] = {number_field("amount", 0), entity_field("source")};
};

}  // namespace

void add_game_workloads() { add_game_work<Engine>(); }

}  // namespace spellvm::bench
