// Peers stay in step whatever they hear and however their processors are set, and a faithful recording replays.
#include <doctest/doctest.h>

#include <cfenv>
#include <cmath>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

void bind(Game& game, const char* name, std::vector<spell_parameter> parameters, spell_type returns,
          spell_callback callback, void* user, uint32_t flags = 0) {
  spell_signature signature;
  spell_signature_init(&signature, sizeof signature);
  signature.name = name;
  signature.flags = flags;
  signature.parameters = parameters.data();
  signature.parameter_count = parameters.size();
  signature.returns = returns;
  REQUIRE(spell_bind(game.world, &signature, callback, user) == SPELL_OK);
}

// ---- The processor's modes ----

// One var falls through the subnormal numbers, and the other is rounded at every step.
const Spells kSensitive = {{"fade", R"({`vars`: {`tiny`: 1e-300, `third`: 1}, `cooldown`: `10 / 3`, `steps`: [
  {`op`: `on`, `event`: `incoming_damage`, `as`: `e`, `do`: [{`op`: `set`, `name`: `e.amount`, `value`: `e.amount / 3`}]},
  {`op`: `defer`, `do`: [{`op`: `deal_damage`, `amount`: `third / 7`}]},
  {`op`: `loop`, `do`: [
    {`op`: `set`, `name`: `tiny`, `value`: `tiny * 0.3`},
    {`op`: `deal_damage`, `amount`: `third + sin(third)`},
    {`op`: `set`, `name`: `third`, `value`: `third / 3 + target.health / 7`},
    {`op`: `wait`, `seconds`: `0.1 / 3`}]}]})"}};

struct Modes {
  int rounding = FE_TONEAREST;
  bool flushes_to_zero = false;

  bool operator==(const Modes&) const = default;
};

#ifdef __SSE__
constexpr unsigned kFlushToZeroBits = 0x8040;  // Both for results and for operands.
#endif

void set_modes(Modes modes) {
  std::fesetround(modes.rounding);
#ifdef __SSE__
  _mm_setcsr(modes.flushes_to_zero ? _mm_getcsr() | kFlushToZeroBits : _mm_getcsr() & ~kFlushToZeroBits);
#endif
}

// It looks at what arithmetic does, since fegetround() may read another register than arithmetic uses.
Modes modes_in_force() {
  const volatile double one = 1;
  const volatile double little = 1e-30;
  const volatile double subnormal = 1e-310;
  Modes modes;
  if (one + little > one) {
    modes.rounding = FE_UPWARD;
  } else if (one - little < one) {
    modes.rounding = -one - little < -one ? FE_DOWNWARD : FE_TOWARDZERO;
  }
  modes.flushes_to_zero = subnormal * one == 0;
  return modes;
}

struct Outcome {
  std::vector<uint64_t> checksums;
  std::vector<double> numbers;
  bool kept_modes = true;
};

Outcome play_with(const File& pack, Modes modes) {
  Outcome outcome;
  set_modes(modes);
  {
    Game game(pack);
    const auto check_modes = [&] { outcome.kept_modes = outcome.kept_modes && modes_in_force() == modes; };
    game.inside = [&](Place, spell_call*) { check_modes(); };
    const spell_cast_id fade = game.cast("fade");
    for (int tick = 0; tick < 30; ++tick) {
      game.tick(1, 0.07);
      check_modes();
      outcome.numbers.push_back(game.send_damage(kHero, 10));
      double cooldown = 0;
      spell_get_cooldown(game.world, kHero, spell_name_of("fade"), &cooldown);
      outcome.numbers.push_back(cooldown);
      outcome.checksums.push_back(game.checksum());
      check_modes();
    }
    spell_cancel(game.world, fade);
    check_modes();
    outcome.numbers.insert(outcome.numbers.end(), game.damage.begin(), game.damage.end());
  }
  set_modes({});
  return outcome;
}

TEST_CASE("the game's floating-point modes change no result, and are in force whenever the game runs") {
  const File pack = compile(kSensitive);
  const Outcome usual = play_with(pack, {});
  std::vector<Modes> unusual = {{FE_UPWARD}, {FE_DOWNWARD}, {FE_TOWARDZERO}};
#ifdef __SSE__
  unusual.push_back({FE_TONEAREST, true});
#endif
  for (const Modes modes : unusual) {
    INFO("rounding ", modes.rounding, ", flush to zero ", modes.flushes_to_zero);
    const Outcome outcome = play_with(pack, modes);
    CHECK(outcome.kept_modes);
    CHECK(outcome.checksums == usual.checksums);
    CHECK(outcome.numbers == usual.numbers);
  }
}

// ---- Answers that are not finite ----

TEST_CASE("an infinite or NaN answer is treated alike, whether typed, bound by name or traced") {
  const File pack = compile({{"ask", R"([{`op`: `log`, `text`: `before`},
                                         {`op`: `deal_damage`, `amount`: 1, `as`: `dealt`},
                                         {`op`: `log`, `text`: {`expr`: `dealt == 0 ? 'zero' : 'other'`}}])"}});
  static double answer = 0;
  const auto play = [&](bool by_name, uint32_t kinds) {
    spell_engine engine;
    spell_engine_init(&engine, sizeof engine);
    engine.deal_damage = [](void*, spell_call*, const spell_deal_damage_args*) { return answer; };
    spell_config config = default_config();
    config.engine = &engine;
    Game game(config);
    const spell_callback give_answer = [](void*, spell_call* call, const spell_value*, uint32_t) {
      const spell_value result = number(answer);
      spell_return(call, &result);
    };
    if (by_name) {
      bind(game, "deal_damage",
           {{"amount", SPELL_NUMBER, nullptr}, {"target", SPELL_ENTITY, nullptr}, {"kind", SPELL_STRING, nullptr}},
           SPELL_NUMBER, give_answer, nullptr);
    }
    Words heard;
    const spell_listener hear = [](void* user, const spell_notice* notice) {
      if (notice->kind == SPELL_NOTICE_LOG) static_cast<Words*>(user)->emplace_back(notice->text);
      if (notice->kind == SPELL_NOTICE_ERROR) static_cast<Words*>(user)->emplace_back("error");
    };
    REQUIRE(spell_listen(game.world, kinds, hear, &heard) == SPELL_OK);
    REQUIRE(game.load_pack(pack) == SPELL_OK);
    game.cast("ask");
    return heard;
  };
  for (const double each : {HUGE_VAL, -HUGE_VAL, std::nan("")}) {
    answer = each;
    const Words typed = play(false, SPELL_NOTICE_LOG | SPELL_NOTICE_ERROR);
    CHECK(typed.size() == 2);
    CHECK(play(true, SPELL_NOTICE_LOG | SPELL_NOTICE_ERROR) == typed);
    CHECK(play(false, SPELL_NOTICES_ALL) == typed);
    CHECK(play(true, SPELL_NOTICES_ALL) == typed);
  }
}

TEST_CASE("a query about an entity is given that entity, and its answer is checked, however it is called") {
  // The defer reads the target from the root frame, and the spell's own steps from the running one.
  const File pack = compile({{"ask", R"([
    {`op`: `log`, `value`: `target.position.z`},
    {`op`: `defer`, `do`: [{`op`: `log`, `value`: `target.position.z`}]}])"}});
  static double factor = 0;
  const auto play = [&](bool by_name, uint32_t kinds) {
    spell_engine engine;
    spell_engine_init(&engine, sizeof engine);
    engine.position = [](void*, spell_call*, const spell_entity_args* args, spell_vec3* at) {
      at->z = factor * static_cast<double>(args->entity);
    };
    spell_config config = default_config();
    config.engine = &engine;
    Game game(config);
    const spell_callback give_position = [](void*, spell_call* call, const spell_value* args, uint32_t) {
      spell_value result = {};
      result.type = SPELL_VEC3;
      result.vector.z = factor * static_cast<double>(args[0].id);
      spell_return(call, &result);
    };
    if (by_name) {
      bind(game, "position", {{"entity", SPELL_ENTITY, nullptr}}, SPELL_VEC3, give_position, nullptr, SPELL_OP_QUERY);
    }
    // An error is heard as -1.
    std::vector<double> heard;
    const spell_listener hear = [](void* user, const spell_notice* notice) {
      if (notice->kind == SPELL_NOTICE_LOG) static_cast<std::vector<double>*>(user)->push_back(notice->value->number);
      if (notice->kind == SPELL_NOTICE_ERROR) static_cast<std::vector<double>*>(user)->push_back(-1);
    };
    REQUIRE(spell_listen(game.world, kinds, hear, &heard) == SPELL_OK);
    REQUIRE(game.load_pack(pack) == SPELL_OK);
    game.cast("ask");
    return heard;
  };
  for (const bool by_name : {false, true}) {
    for (const uint32_t kinds : {uint32_t{SPELL_NOTICE_LOG | SPELL_NOTICE_ERROR}, uint32_t{SPELL_NOTICES_ALL}}) {
      factor = 10;
      CHECK(play(by_name, kinds) == std::vector<double>(2, 10.0 * kOgre));
      factor = HUGE_VAL;
      CHECK(play(by_name, kinds) == std::vector<double>{-1});
    }
  }
}

// ---- Cosmetic things ----

// Gives the host value with which the first of two mines comes back, after thousands of sounds that have ended.
uint64_t mine_after_sounds(bool has_sound) {
  const char* host = R"({`ops`: {`place_mine`: {`returns`: `handle`},
                                 `detonate`: {`params`: [{`name`: `mine`, `type`: `handle`}]}}})";
  const Spells spells = {{"miner", R"({`vars`: {`mines`: {`type`: `list<handle>`}}, `steps`: [
    {`op`: `every`, `seconds`: 0.125, `times`: 4200, `do`: [{`op`: `play_sfx`, `path`: `tick.ogg`}]},
    {`op`: `repeat`, `times`: 2, `do`: [{`op`: `place_mine`, `as`: `mine`}, {`op`: `push`, `list`: `mines`, `value`: `mine`}]},
    {`op`: `detonate`, `mine`: `mines[0]`}]})"}};

  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  if (has_sound) {
    engine.play_sfx = [](void*, spell_call* call, const spell_sfx_args*) -> uint64_t {
      const spell_context& context = *spell_call_context(call);
      spell_handle_ended(context.world, context.handle - 1);
      return 1;
    };
  }
  spell_config config = default_config();
  config.engine = &engine;
  config.allow_unbound_cosmetics = 1;
  Game game(config);

  uint64_t latest_mine = 100;
  uint64_t detonated = 0;
  const spell_callback place_mine = [](void* latest, spell_call* call, const spell_value*, uint32_t) {
    spell_value mine{};
    mine.type = SPELL_HANDLE;
    mine.host_value = ++*static_cast<uint64_t*>(latest);
    spell_return(call, &mine);
  };
  const spell_callback detonate = [](void* which, spell_call*, const spell_value* args, uint32_t) {
    *static_cast<uint64_t*>(which) = args[0].host_value;
  };
  bind(game, "place_mine", {}, SPELL_HANDLE, place_mine, &latest_mine);
  bind(game, "detonate", {{"mine", SPELL_HANDLE, nullptr}}, SPELL_NOTHING, detonate, &detonated);
  REQUIRE(game.load_pack(compile(spells, host)) == SPELL_OK);
  game.cast("miner");
  game.tick(4201);
  return detonated;
}

TEST_CASE("sounds never push out a gameplay handle") {
  CHECK(mine_after_sounds(false) == 101);
  CHECK(mine_after_sounds(true) == 101);
}

// ---- Replay where a memory guard trips ----

// Plays with ever smaller guards, so that one trips at each allocation in turn, and replays each recording.
void check_replays(uint64_t spell_config::*guard, const std::function<void(Game&)>& play) {
  int runs_that_tripped = 0;
  for (uint64_t bytes = 1000; bytes <= 8000; bytes += 200) {
    spell_config config = default_config();
    config.*guard = bytes;
    Game game(config);
    File recording;
    REQUIRE(spell_record_start(game.world, 1, append_to_file, &recording) == SPELL_OK);
    play(game);
    game.tick();
    REQUIRE(spell_record_stop(game.world) == SPELL_OK);
    runs_that_tripped += game.errors.empty() ? 0 : 1;

    spell_replay_config replay;
    spell_replay_config_init(&replay, sizeof replay);
    CHECK_MESSAGE(spell_replay(recording.data(), recording.size(), &replay, nullptr, nullptr) == SPELL_OK,
                  "with a guard of ", bytes);
  }
  CHECK(runs_that_tripped > 0);
}

TEST_CASE("a recording replays when a memory guard trips while spell_send() holds a list") {
  const char* host =
      R"({`events`: {`message`: {`fields`: [{`name`: `items`, `type`: `list<number>`, `changeable`: true}]}}})";
  const Spells spells = {{"hear", R"([
    {`op`: `on`, `event`: `message`, `as`: `e`, `do`: [{`op`: `set`, `name`: `e.items`, `value`: [1]}]},
    {`op`: `on`, `event`: `message`, `do`: [{`op`: `log`, `value`: `range(300)`}]},
    {`op`: `wait`, `forever`: true}])"}};
  const File pack = compile(spells, host);
  check_replays(&spell_config::world_memory, [&](Game& game) {
    REQUIRE(game.load_pack(pack) == SPELL_OK);
    game.try_cast("hear");
    const std::vector<spell_value> items(200, number(1));
    spell_field sent = field("items", {});
    sent.value.type = SPELL_LIST | SPELL_NUMBER;
    sent.value.items = items.data();
    sent.value.count = items.size();
    spell_send(game.world, spell_name_of("message"), kHero, &sent, 1);
  });
}

TEST_CASE("a recording replays when a memory guard trips after a callback has returned a list") {
  const char* host = R"({`queries`: {`crowd`: {`returns`: `list<entity>`}}})";
  const File pack = compile({{"ask", R"([
    {`op`: `on`, `event`: `interrupted`, `do`: [{`op`: `log`, `value`: `range(300)`}]},
    {`op`: `log`, `value`: `crowd()`}, {`op`: `wait`, `forever`: true}])"}},
                            host);
  const spell_callback crowd = [](void*, spell_call* call, const spell_value*, uint32_t) {
    const std::vector<spell_entity> units(200, kOgre);
    spell_return_entities(call, units.data(), units.size());
    spell_send(spell_call_context(call)->world, spell_name_of("interrupted"), kHero, nullptr, 0);
  };
  for (const auto guard : {&spell_config::cast_memory, &spell_config::world_memory}) {
    check_replays(guard, [&](Game& game) {
      bind(game, "crowd", {}, SPELL_LIST | SPELL_ENTITY, crowd, nullptr);
      REQUIRE(game.load_pack(pack) == SPELL_OK);
      game.try_cast("ask");
    });
  }
}

}  // namespace
}  // namespace spellvm::test
