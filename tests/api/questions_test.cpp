// What an ability bar, a buff bar or an AI asks is answered, and changes nothing.
#include <doctest/doctest.h>

#include <cstddef>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

const Spells kKit = {
    {"bomb", R"({`description`: `Goes off.`, `owner`: `target`, `recast`: `refresh`, `tags`: [`fire`],
                 `params`: {`level`: 1, `fuse`: 4, `kinds`: [`hot`, `loud`]}, `vars`: {`ticks`: 0},
                 `meta`: {`icon`: `bomb.png`, `range`: 12},
                 `values`: {`hit`: `40 + 20 * level`, `remaining`: `fuse - elapsed`, `broken`: `1 / (level - 1)`,
                            `steps_left`: `range(fuse)`, `aim`: `point * 2`},
                 `requires`: [{`cond`: `level < 9`, `reason`: `too strong`}],
                 `cooldown`: `2 * level`, `charges`: 2,
                 `steps`: [{`op`: `on`, `event`: `recast`, `do`: [{`op`: `set`, `name`: `ticks`, `value`: `ticks + 1`}]},
                           {`op`: `wait`, `seconds`: `fuse`}]})"},
    {"gem", R"([{`op`: `on`, `event`: `cast_planned`, `as`: `e`, `do`: [
                  {`op`: `set_param`, `name`: `level`, `value`: `peek(e, 'level', 0) + 2`}]},
                {`op`: `wait`, `forever`: true}])"},
    {"stun", R"([{`op`: `on`, `event`: `cast_planned`, `as`: `e`, `do`: [
                   {`op`: `set`, `name`: `e.refuse`, `value`: true},
                   {`op`: `set`, `name`: `e.reason`, `value`: `'stunned'`}]},
                 {`op`: `wait`, `forever`: true}])"},
    {"glitch", R"({`params`: {`zero`: 0}, `steps`: [
                    {`op`: `on`, `event`: `cast_planned`, `as`: `e`, `do`: [
                      {`op`: `set`, `name`: `e.refuse`, `value`: `1 / zero > 0`}]},
                    {`op`: `wait`, `forever`: true}]})"},
    {"slow_mind", R"({`values`: {`endless`: `sum([sum(range(1000)) for i in range(100000)])`},
                      `steps`: [{`op`: `wait`, `forever`: true}]})"},
};

double preview(Game& game, const spell_request& attempt, const char* name) {
  spell_value value = {};
  REQUIRE(spell_preview_value(game.world, &attempt, spell_name_of(name), &value) == SPELL_OK);
  return value.number;
}

spell_recharge recharge_of(Game& game, const char* spell) {
  spell_recharge recharge = {};
  REQUIRE(spell_get_recharge(game.world, kHero, spell_name_of(spell), &recharge) == SPELL_OK);
  return recharge;
}

TEST_CASE("a loaded spell describes itself") {
  const Game game(compile(kKit));
  const spell_spell_info* bomb = spell_loaded_spell(game.world, spell_name_of("bomb"));
  REQUIRE(bomb != nullptr);
  CHECK(std::string(bomb->description.text) == "Goes off.");
  CHECK(bomb->owner == SPELL_OWNER_TARGET);
  CHECK(bomb->recast == SPELL_RECAST_REFRESH);
  CHECK(bomb->value_count == 5);
  REQUIRE(bomb->meta_count == 2);
  CHECK(std::string(bomb->meta[0].value.text) == "bomb.png");
  CHECK(bomb->meta[1].value.number == 12);
  std::map<std::string, spell_value> defaults;
  for (uint32_t i = 0; i < bomb->param_count; ++i) defaults[bomb->params[i].name] = *bomb->params[i].default_value;
  CHECK(defaults["fuse"].number == 4);
  REQUIRE(defaults["kinds"].count == 2);
  CHECK(std::string(defaults["kinds"].items[1].text) == "loud");
  CHECK(spell_loaded_spell(game.world, spell_name_of("nothing")) == nullptr);
}

TEST_CASE("a preview has the handlers' changes, even if the cast would be refused") {
  Game game(compile(kKit));
  spell_request bomb = request("bomb");
  CHECK(preview(game, bomb, "hit") == 60);
  game.cast("gem");
  game.cast("stun");
  CHECK(spell_can_cast(game.world, &bomb) == SPELL_REFUSED_BLOCKED);
  CHECK(preview(game, bomb, "level") == 3);
  CHECK(preview(game, bomb, "hit") == 100);
  double seconds = 0;
  uint32_t charges = 0;
  CHECK(spell_preview_cooldown(game.world, &bomb, &seconds, &charges) == SPELL_OK);
  CHECK(seconds == 6);
  CHECK(charges == 2);
  spell_request free_bomb = bomb;
  free_bomb.ignore_cooldown = 1;
  CHECK(spell_preview_cooldown(game.world, &free_bomb, &seconds, nullptr) == SPELL_OK);
  CHECK(seconds == 0);

  bomb.unmodified = 1;
  CHECK(preview(game, bomb, "hit") == 60);
  CHECK(spell_can_cast(game.world, &bomb) == SPELL_OK);
  CHECK(spell_cast(game.world, &bomb, nullptr) == SPELL_REFUSED_BLOCKED);
}

TEST_CASE("a value may be a vector or a list") {
  Game game(compile(kKit));
  spell_request bomb = request("bomb");
  bomb.point = {1, 2, 3};
  spell_value value = {};
  REQUIRE(spell_preview_value(game.world, &bomb, spell_name_of("aim"), &value) == SPELL_OK);
  CHECK(value.vector.z == 6);
  REQUIRE(spell_get_value(game.world, game.cast("bomb"), spell_name_of("steps_left"), &value) == SPELL_OK);
  REQUIRE(value.count == 4);
  CHECK(value.items[3].number == 3);
}

TEST_CASE("a refusal says why, where and by whom") {
  Game game(compile(kKit));
  const spell_field level = field("level", number(9));
  spell_request bomb = request("bomb");
  const spell_refusal* refusal = nullptr;
  CHECK(spell_explain(game.world, &bomb, &refusal) == SPELL_OK);
  CHECK(refusal == nullptr);

  bomb.params = &level;
  bomb.param_count = 1;
  REQUIRE(spell_explain(game.world, &bomb, &refusal) == SPELL_REFUSED_REQUIRES);
  CHECK(std::string(refusal->why.text) == "too strong");
  CHECK(contains(refusal->place.file, "bomb"));
  CHECK(refusal->place.line == 6);

  game.cast("stun");
  REQUIRE(spell_explain(game.world, &bomb, &refusal) == SPELL_REFUSED_BLOCKED);
  CHECK(std::string(refusal->why.text) == "stunned");
  CHECK(std::string(refusal->blocked_by.text) == "stun");
  CHECK(contains(refusal->place.file, "stun"));

  const spell_request unknown = request("nothing");
  REQUIRE(spell_explain(game.world, &unknown, &refusal) == SPELL_REFUSED_UNKNOWN);
  CHECK(refusal->why.length == 0);
  CHECK(refusal->place.file == nullptr);
}

TEST_CASE("an error is a question's answer, and fails no cast") {
  Game game(compile(kKit));
  const spell_cast_id bomb = game.cast("bomb");
  const spell_cast_id mind = game.cast("slow_mind");
  game.cast("glitch");
  game.tick();
  const uint64_t checksum = game.checksum();
  const spell_world_info before = game.info();

  spell_value value = {};
  const spell_request attempt = request("bomb");
  CHECK(spell_get_value(game.world, bomb, spell_name_of("broken"), &value) == SPELL_FAILED);
  CHECK(contains(game.error(), "division by zero"));
  CHECK(spell_get_value(game.world, mind, spell_name_of("endless"), &value) == SPELL_FAILED);
  CHECK(spell_get_value(game.world, bomb, spell_name_of("nothing"), &value) == SPELL_NOT_FOUND);
  CHECK(spell_can_cast(game.world, &attempt) == SPELL_REFUSED_ERROR);
  CHECK(spell_preview_value(game.world, &attempt, spell_name_of("hit"), &value) == SPELL_FAILED);

  CHECK(game.errors.empty());
  CHECK(game.checksum() == checksum);
  CHECK(game.info().instructions == before.instructions);
  CHECK(game.info().memory == before.memory);
}

TEST_CASE("a cooldown knows what it began with, through a save") {
  Game game(compile(kKit));
  game.cast("bomb");
  game.tick(4);
  game.cast("bomb");
  CHECK(game.try_cast("bomb") == SPELL_REFUSED_COOLDOWN);
  spell_set_cooldown(game.world, kHero, spell_name_of("bomb"), 0.5);

  Game loaded(compile(kKit));
  REQUIRE(loaded.load(game.save()) == SPELL_OK);
  CHECK(loaded.checksum() == game.checksum());
  CHECK(recharge_of(loaded, "bomb").left == 0.5);
  CHECK(recharge_of(loaded, "bomb").length == 2);
  CHECK(recharge_of(loaded, "bomb").charges_spent == 2);
  loaded.tick(8);
  CHECK(recharge_of(loaded, "bomb").left == 1.5);
  CHECK(recharge_of(loaded, "bomb").charges_spent == 1);
}

TEST_CASE("a request can ignore the cooldown, unless it has the size of the first release") {
  Game game(compile(kKit));
  spell_request bomb = request("bomb");
  bomb.ignore_cooldown = 1;
  CHECK(spell_cast(game.world, &bomb, nullptr) == SPELL_OK);
  CHECK(recharge_of(game, "bomb").charges_spent == 0);
  bomb.size = offsetof(spell_request, ignore_cooldown);
  CHECK(spell_cast(game.world, &bomb, nullptr) == SPELL_OK);
  CHECK(recharge_of(game, "bomb").charges_spent == 1);
}

TEST_CASE("an entity's casts are visited with their rates and the ends of their waits") {
  Game game(compile(kKit));
  game.cast("gem", kOgre);
  const spell_cast_id bomb = game.cast("bomb");
  game.tick(8);
  REQUIRE(spell_set_time_rate(game.world, kOgre, 0.5) == SPELL_OK);

  struct Seen {
    spell_cast_id cast;
    double rate;
    double elapsed;
    int64_t wait_end;
  };
  const auto owned = [&](spell_name tag) {
    std::vector<Seen> all;
    const auto note = [](void* user, const spell_cast_info* cast) {
      static_cast<std::vector<Seen>*>(user)->push_back({cast->cast, cast->rate, cast->elapsed, cast->wait_ends[0]});
    };
    REQUIRE(spell_visit_owned(game.world, kOgre, tag, note, &all) == SPELL_OK);
    return all;
  };
  REQUIRE(owned(0).size() == 2);
  CHECK(owned(0)[0].wait_end == -1);
  const std::vector<Seen> fire = owned(spell_name_of("fire"));
  REQUIRE(fire.size() == 1);
  CHECK(fire[0].cast == bomb);
  CHECK(fire[0].rate == 0.5);
  CHECK(fire[0].elapsed == 1);
  CHECK(fire[0].wait_end == int64_t{7} * SPELL_FLICKS_PER_SECOND);
}

TEST_CASE("a cast's vars can be read in its END notice, and not after") {
  Game game(compile(kKit));
  const spell_cast_id bomb = game.cast("bomb");
  game.cast("bomb");
  double ticks = -1;
  game.inside = [&](Place place, spell_call*) {
    if (place == Place::Listener && spell_cast_status(game.world, bomb) != SPELL_OK) ticks = game.var(bomb, "ticks");
  };
  spell_cancel(game.world, bomb);
  game.inside = nullptr;
  CHECK(ticks == 1);
  spell_value value = {};
  CHECK(spell_get_var(game.world, bomb, spell_name_of("ticks"), &value) == SPELL_NOT_FOUND);
}

}  // namespace
}  // namespace spellvm::test
