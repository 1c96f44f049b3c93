// Null, stale and wrong-typed arguments.
#include <doctest/doctest.h>

#include <limits>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotNumbers[] = {kInfinity, -kInfinity, std::numeric_limits<double>::quiet_NaN()};

void do_nothing(void*, spell_call*, const spell_value*, uint32_t) {}
void see_cast(void*, const spell_cast_info*) {}
void see_thing(void*, spell_thing_info*) {}

// Good arguments, and a world that no bad call may change.
struct Arguments {
  Arguments() { spell_snapshot_create(world, &snapshot); }
  ~Arguments() {
    CHECK(game.checksum() == before);
    spell_snapshot_destroy(snapshot);
  }

  Game game{siege_pack()};
  spell_world* world = game.world;
  spell_cast_id cast = game.cast("siege");
  uint64_t before = game.checksum();
  spell_snapshot* snapshot = nullptr;
  spell_request ember = request("ember");
  spell_signature signature{sizeof signature, "zap", nullptr, 0, SPELL_NOTHING, 0};
  spell_name name = spell_name_of("siege");
  spell_value value = entity(kOgre);
  uint64_t word = 0;
  uint32_t count = 0;
  double seconds = 0;
  File file;
};

TEST_CASE_FIXTURE(Arguments, "a null world is invalid") {
  spell_pack* pack = nullptr;
  REQUIRE(spell_pack_open(siege_pack().data(), siege_pack().size(), nullptr, &pack, nullptr) == SPELL_OK);
  spell_snapshot* other = nullptr;
  const spell_status statuses[] = {
      spell_bind(nullptr, &signature, do_nothing, nullptr),
      spell_listen(nullptr, 0, nullptr, nullptr),
      spell_world_close(nullptr),
      spell_load_pack(nullptr, pack),
      spell_tick(nullptr, 0),
      spell_find(nullptr, "siege", &word),
      spell_find_param(nullptr, name, "power", &word, nullptr),
      spell_cast(nullptr, &ember, nullptr),
      spell_can_cast(nullptr, &ember),
      spell_cancel(nullptr, cast),
      spell_cancel_tagged(nullptr, kHero, name),
      spell_count_tagged(nullptr, kHero, name, &count),
      spell_get_cooldown(nullptr, kHero, name, &seconds),
      spell_set_cooldown(nullptr, kHero, name, 1),
      spell_send(nullptr, name, kHero, nullptr, 0),
      spell_entity_removed(nullptr, kHero),
      spell_handle_ended(nullptr, 1),
      spell_queue_cast(nullptr, &ember),
      spell_queue_cancel(nullptr, cast),
      spell_queue_cancel_tagged(nullptr, kHero, name),
      spell_queue_send(nullptr, name, kHero, nullptr, 0),
      spell_queue_entity_removed(nullptr, kHero),
      spell_define_native(nullptr, "beam"),
      spell_perform(nullptr, cast, name, nullptr, 0, nullptr),
      spell_stop(nullptr, cast, &value),
      spell_finish(nullptr, cast),
      spell_cast_status(nullptr, cast),
      spell_visit_cast(nullptr, cast, see_cast, nullptr),
      spell_visit_casts(nullptr, see_cast, nullptr),
      spell_get_var(nullptr, cast, name, &value),
      spell_instructions_spent(nullptr, name, &word),
      spell_snapshot_create(nullptr, &other),
      spell_snapshot_take(nullptr, snapshot),
      spell_snapshot_restore(nullptr, snapshot),
      spell_checksum(nullptr, &word),
      spell_visit_things(nullptr, see_thing, nullptr),
      spell_save(nullptr, append_to_file, &file),
      spell_load(nullptr, "", 0),
      spell_mark(nullptr),
      spell_undo(nullptr, nullptr, nullptr),
      spell_record_start(nullptr, 0, append_to_file, &file),
      spell_record_stop(nullptr),
      spell_name_entity(nullptr, kHero, "hero"),
  };
  for (const spell_status& status : statuses) CHECK_MESSAGE(status == SPELL_INVALID, (&status - statuses));
  spell_pack_close(pack);
  CHECK(spell_inspect(nullptr) == nullptr);
  CHECK(spell_last_error(nullptr) != nullptr);
  CHECK(spell_world_destroy(nullptr) == SPELL_OK);
}

TEST_CASE_FIXTURE(Arguments, "any other null pointer that is not optional is invalid") {
  const spell_config config = default_config();
  spell_replay_config replay;
  spell_replay_config_init(&replay, sizeof replay);
  spell_world* created = nullptr;
  spell_pack* pack = nullptr;
  ember.param_count = 1;
  const spell_status statuses[] = {
      spell_engine_init(nullptr, sizeof(spell_engine)),
      spell_signature_init(nullptr, sizeof signature),
      spell_config_init(nullptr, sizeof config),
      spell_request_init(nullptr, sizeof ember),
      spell_replay_config_init(nullptr, sizeof replay),
      spell_pack_open(nullptr, 1, nullptr, &pack, nullptr),
      spell_pack_open("", 0, nullptr, nullptr, nullptr),
      spell_world_create(nullptr, &created, nullptr),
      spell_world_create(&config, nullptr, nullptr),
      spell_bind(world, nullptr, do_nothing, nullptr),
      spell_bind(world, &signature, nullptr, nullptr),
      spell_load_pack(world, nullptr),
      spell_find(world, nullptr, &word),
      spell_find(world, "siege", nullptr),
      spell_find_param(world, name, nullptr, &word, nullptr),
      spell_find_param(world, name, "power", nullptr, nullptr),
      spell_cast(world, nullptr, nullptr),
      spell_cast(world, &ember, nullptr),
      spell_can_cast(world, nullptr),
      spell_can_cast(world, &ember),
      spell_queue_cast(world, nullptr),
      spell_queue_cast(world, &ember),
      spell_count_tagged(world, kHero, name, nullptr),
      spell_get_cooldown(world, kHero, name, nullptr),
      spell_send(world, name, kHero, nullptr, 1),
      spell_queue_send(world, name, kHero, nullptr, 1),
      spell_define_native(world, nullptr),
      spell_perform(world, cast, name, nullptr, 1, nullptr),
      spell_stop(world, cast, nullptr),
      spell_visit_cast(world, cast, nullptr, nullptr),
      spell_visit_casts(world, nullptr, nullptr),
      spell_get_var(world, cast, name, nullptr),
      spell_instructions_spent(world, name, nullptr),
      spell_snapshot_create(world, nullptr),
      spell_snapshot_take(world, nullptr),
      spell_snapshot_restore(world, nullptr),
      spell_checksum(world, nullptr),
      spell_visit_things(world, nullptr, nullptr),
      spell_save(world, nullptr, nullptr),
      spell_load(world, nullptr, 1),
      spell_record_start(world, 0, nullptr, nullptr),
      spell_name_entity(world, kHero, nullptr),
      spell_replay(nullptr, 1, &replay, nullptr, nullptr),
      spell_replay("", 0, nullptr, nullptr, nullptr),
  };
  for (const spell_status& status : statuses) CHECK_MESSAGE(status == SPELL_INVALID, (&status - statuses));
  CHECK(spell_pack_spell(nullptr, 0) == nullptr);
  CHECK(spell_pack_import(nullptr, 0) == nullptr);
  CHECK(spell_name_of(nullptr) == 0);
  spell_pack_close(nullptr);
  spell_snapshot_destroy(nullptr);
}

TEST_CASE("a call that is null or has returned is invalid") {
  Game game(siege_pack());
  spell_call* stale = nullptr;
  game.inside = [&](Place place, spell_call* call) {
    if (place == Place::Op) stale = call;
  };
  game.cast("ember");
  REQUIRE(stale != nullptr);
  const spell_value one = number(1);
  for (spell_call* call : {stale, static_cast<spell_call*>(nullptr)}) {
    CHECK(spell_call_context(call) == nullptr);
    CHECK(spell_return(call, &one) == SPELL_INVALID);
    CHECK(spell_return_entities(call, &kOgre, 1) == SPELL_INVALID);
    CHECK(spell_decline(call) == SPELL_INVALID);
    CHECK(spell_fail(call, "late") == SPELL_INVALID);
    CHECK(spell_remember(call, "x", 1) == SPELL_INVALID);
  }
}

TEST_CASE("an answer of the wrong type is invalid in every callback") {
  for (const Place place : {Place::Op, Place::Alive, Place::Release}) {
    CAPTURE(place);
    Game game(compile({{"hit", "[{`op`: `loop_sfx`, `path`: `a`}, {`op`: `deal_damage`, `amount`: 1}]"}}));
    game.inside = [&](Place here, spell_call* call) {
      if (here != place || (place == Place::Op && game.damage.empty())) return;
      const spell_value words = text("words");
      CHECK(spell_return(call, nullptr) == SPELL_INVALID);
      CHECK(spell_return(call, &words) == SPELL_INVALID);
      CHECK(spell_return_entities(call, &kOgre, 1) == SPELL_INVALID);
      CHECK(spell_decline(call) == SPELL_INVALID);
    };
    game.cast("hit");
    REQUIRE(game.errors.size() == 1);
    CHECK(contains(game.errors[0], "the callback's result must be"));
    CHECK(game.outcomes.at(0) == (place == Place::Op ? SPELL_OUTCOME_FAILED : SPELL_OUTCOME_FINISHED));
  }
}

TEST_CASE_FIXTURE(Arguments, "an id that has ended or never was is not found") {
  const spell_cast_id ended = game.cast("ember");
  spell_cancel(world, ended);
  const spell_cast_id newest = game.cast("ember");
  before = game.checksum();
  for (const spell_cast_id id : {ended, spell_cast_id{0}, newest + 1}) {
    CHECK(spell_cancel(world, id) == SPELL_NOT_FOUND);
    CHECK(spell_finish(world, id) == SPELL_NOT_FOUND);
    CHECK(spell_stop(world, id, &value) == SPELL_NOT_FOUND);
    CHECK(spell_perform(world, id, spell_name_of("health"), nullptr, 0, nullptr) == SPELL_NOT_FOUND);
    CHECK(spell_cast_status(world, id) == SPELL_NOT_FOUND);
    CHECK(spell_visit_cast(world, id, see_cast, nullptr) == SPELL_NOT_FOUND);
    CHECK(spell_get_var(world, id, spell_name_of("amount"), &value) == SPELL_NOT_FOUND);
  }
  CHECK(spell_find(world, "seige", &word) == SPELL_NOT_FOUND);
  CHECK(spell_find_param(world, name, "hits", &word, nullptr) == SPELL_NOT_FOUND);
  CHECK(spell_find_param(world, 5, "power", &word, nullptr) == SPELL_NOT_FOUND);
  CHECK(spell_get_var(world, cast, 5, &value) == SPELL_NOT_FOUND);
  CHECK(spell_instructions_spent(world, 5, &word) == SPELL_NOT_FOUND);
  CHECK(spell_undo(world, nullptr, nullptr) == SPELL_NOT_FOUND);
  CHECK(spell_handle_ended(world, 12345) == SPELL_OK);
}

TEST_CASE_FIXTURE(Arguments, "a snapshot must have been taken, of this world, and may outlive it") {
  CHECK(spell_snapshot_restore(world, snapshot) == SPELL_INVALID);
  spell_snapshot* foreign = nullptr;
  {
    spell_config config = default_config();
    config.allocator = game.memory.allocator();
    Game other(siege_pack(), config);
    other.cast("siege");
    REQUIRE(spell_snapshot_create(other.world, &foreign) == SPELL_OK);
    REQUIRE(spell_snapshot_take(other.world, foreign) == SPELL_OK);
    CHECK(spell_snapshot_restore(world, foreign) == SPELL_INVALID);
  }
  CHECK(spell_snapshot_take(world, foreign) == SPELL_INVALID);
  spell_snapshot_destroy(foreign);
}

TEST_CASE_FIXTURE(Arguments, "a number that is not finite is invalid") {
  CHECK(spell_tick(world, -0.001) == SPELL_INVALID);
  for (const double bad : kNotNumbers) {
    CHECK(spell_tick(world, bad) == SPELL_INVALID);
    CHECK(spell_set_cooldown(world, kHero, name, bad) == SPELL_INVALID);
    ember.point.z = bad;
    CHECK(spell_cast(world, &ember, nullptr) == SPELL_INVALID);
  }
}

TEST_CASE_FIXTURE(Arguments, "a malformed value is invalid wherever one is taken") {
  const spell_value item = text("a");
  std::vector<spell_value> values(6, number(kInfinity));
  values[1].type = SPELL_LIST;
  values[2] = text("lost");
  values[2].text = nullptr;
  values[3].type = values[4].type = SPELL_LIST | SPELL_NUMBER;
  values[3].count = values[4].count = 1;
  values[4].items = &item;
  values[5] = text("uncounted");
  values[5].count = 0;
  for (const spell_value& bad : values) {
    spell_field fields[] = {field("kind", item), field("amount", bad)};
    ember.params = fields + 1;
    ember.param_count = 1;
    CHECK(spell_cast(world, &ember, nullptr) == SPELL_INVALID);
    CHECK(spell_queue_cast(world, &ember) == SPELL_INVALID);
    CHECK(spell_send(world, spell_name_of("incoming_damage"), kHero, fields, 2) == SPELL_INVALID);
    CHECK(spell_queue_send(world, spell_name_of("incoming_damage"), kHero, fields, 2) == SPELL_INVALID);
    CHECK(spell_perform(world, cast, spell_name_of("deal_damage"), fields, 2, nullptr) == SPELL_INVALID);
    CHECK(spell_stop(world, cast, &bad) == SPELL_INVALID);
    const spell_parameter parameter{"amount", bad.type, &bad};
    signature.parameters = &parameter;
    signature.parameter_count = 1;
    CHECK(spell_bind(world, &signature, do_nothing, nullptr) == SPELL_INVALID);
  }
}

TEST_CASE_FIXTURE(Arguments, "a param of the wrong type or name refuses the cast") {
  const std::pair<spell_field, const char*> mistakes[] = {{field("amount", text("many")), "is a number, not a string"},
                                                          {field("amuont", number(1)), "ember has no param"}};
  for (const auto& [wrong, cause] : mistakes) {
    ember.params = &wrong;
    ember.param_count = 1;
    CHECK(spell_cast(world, &ember, nullptr) == SPELL_REFUSED_ERROR);
    CHECK(contains(game.error(), cause));
  }
}

TEST_CASE_FIXTURE(Arguments, "a struct that is too small, or a guard out of range, is invalid") {
  CHECK(spell_request_init(&ember, offsetof(spell_request, host_value)) == SPELL_INVALID);
  ember.size = signature.size = 0;
  CHECK(spell_cast(world, &ember, nullptr) == SPELL_INVALID);
  CHECK(spell_bind(world, &signature, do_nothing, nullptr) == SPELL_INVALID);

  const spell_engine unset = {};
  std::vector<spell_config> configs(6, default_config());
  configs[0].size = 0;
  configs[1].engine = &unset;
  configs[2].allocator.allocate = game.memory.allocator().allocate;
  configs[3].nesting = 129;
  configs[4].call_depth = 0;
  configs[5].things = 60'001;
  const Words causes = {"config", "engine", "allocator", "nesting is 129", "call_depth is 0", "things is 60001"};
  for (size_t i = 0; i < configs.size(); ++i) {
    spell_world* created = world;
    spell_message error;
    CHECK(spell_world_create(&configs[i], &created, &error) == SPELL_INVALID);
    CHECK(contains(error.text, causes[i]));
    CHECK(created == nullptr);
  }
}

}  // namespace
}  // namespace spellvm::test
