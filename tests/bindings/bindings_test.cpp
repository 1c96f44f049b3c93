// Runs spells against the header that `spellvm bindings --c` wrote for every_type.host.json.
#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <spellvm/ability.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "every_type.h"

namespace {

constexpr spell_entity kHero = 1;
constexpr spell_entity kOgre = 2;
constexpr uint64_t kMarkValue = 77;

using Lines = std::vector<std::string>;

template <class... Parts>
void note(void* user, const Parts&... parts) {
  std::ostringstream line;
  (line << ... << parts);
  static_cast<Lines*>(user)->push_back(line.str());
}

spell_value text_value(std::string_view text) { return spellvm::Field::string("", text).value; }

void take_all(void* user, spell_call*, const game_take_all_args* args) {
  const spell_value& numbers = args->numbers;
  note(user, args->flag, " ", args->text.text, " ", numbers.count, ":", numbers.items[numbers.count - 1].number, " ",
       args->amount, " ", args->thing.host_value, " ", args->things.count ? args->things.items[1].host_value : 0, " ",
       args->at.z, " ", args->who);
}

void add_ops(game_callbacks& callbacks) {
  callbacks.take_all = take_all;
  callbacks.mark = [](void*, spell_call*, const game_mark_args*) { return kMarkValue; };
  callbacks.summon = [](void*, spell_call*, const game_summon_args* args) { return spell_entity(args->power); };
  callbacks.delete_ = [](void* user, spell_call*, const game_delete_args* args) {
    note(user, "delete ", args->class_, " ", args->class__);
  };
}

void add_queries(game_callbacks& callbacks) {
  callbacks.weight = [](void*, spell_call*, const game_weight_args* args) { return 10.0 * args->entity; };
  callbacks.is_odd = [](void*, spell_call*, const game_is_odd_args* args) { return int32_t(args->entity % 2) * 5; };
  callbacks.mount = [](void*, spell_call*, const game_mount_args* args) { return args->entity + 1; };
  callbacks.same_handle = [](void*, spell_call*, const game_same_handle_args* args) { return args->thing.id; };
  callbacks.same_cast = [](void*, spell_call*, const game_same_cast_args* args) { return args->which; };
  callbacks.facing = [](void*, spell_call*, const game_facing_args*, spell_vec3* result) { *result = {0, 0, -1}; };
  callbacks.title = [](void*, spell_call* call, const game_title_args*) {
    const spell_value title = text_value("Ogre");
    spell_return(call, &title);
  };
  callbacks.pets = [](void*, spell_call* call, const game_pets_args*) {
    const spell_entity pets[] = {3, 4};
    spell_return_entities(call, pets, 2);
  };
  callbacks.reversed = [](void*, spell_call* call, const game_reversed_args* args) {
    const spell_value items[] = {args->words.items[1], args->words.items[0]};
    spell_value list = args->words;
    list.items = items;
    spell_return(call, &list);
  };
}

void hear(void* user, const spell_notice* notice) {
  if (notice->kind == SPELL_NOTICE_ERROR) note(user, "error: ", notice->text);
  if (notice->kind != SPELL_NOTICE_LOG) return;
  const spell_value& value = *notice->value;
  if (value.type == SPELL_STRING) note(user, value.text);
  if (value.type == SPELL_NUMBER) note(user, value.number);
  if (value.type == SPELL_BOOL) note(user, value.id != 0 ? "true" : "false");
}

struct Game {
  Game() {
    add_ops(callbacks);
    add_queries(callbacks);
  }

  spell_config config() {
    engine.size = sizeof engine;
    engine.release = [](void* user, spell_call*, const spell_release_args* args) {
      note(user, "release ", args->op.text, " ", args->handle.host_value + args->entity);
    };
    spell_config config;
    spell_config_init(&config, sizeof config);
    config.engine = &engine;
    config.user = &lines;
    config.allow_unbound_cosmetics = 1;
    return config;
  }

  spell_status load(const std::string& name) {
    REQUIRE(game_bind(world.get(), &callbacks, &lines) == SPELL_OK);
    std::ifstream file(name + ".pack", std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    return world.load(spellvm::Pack(bytes.data(), bytes.size()));
  }

  spell_cast_id play(const std::string& name, uint32_t kinds = SPELL_NOTICES_USUAL) {
    REQUIRE(load(name) == SPELL_OK);
    spell_listen(world.get(), kinds, hear, &lines);
    spell_request request;
    spell_request_init(&request, sizeof request);
    request.spell = spell_name_of(name.c_str());
    request.caster = kHero;
    request.target = kOgre;
    spell_cast_id cast = 0;
    REQUIRE(spell_cast(world.get(), &request, &cast) == SPELL_OK);
    return cast;
  }

  Lines lines;
  game_callbacks callbacks = {};
  spell_engine engine = {};
  spellvm::World world{config()};
};

}  // namespace

TEST_CASE("every type reaches a typed callback and comes back, whether or not the ops are traced") {
  for (const uint32_t kinds : {SPELL_NOTICES_USUAL, SPELL_NOTICES_ALL}) {
    Game game;
    game.play("every_type", kinds);
    CHECK(game_send_rang(game.world.get(), kHero) == SPELL_OK);
    CHECK(game.lines == Lines{"0 given 1:7 8 77 77 6 2", "delete 1 2", "20", "true", "Ogre", "-1", "100", "40", "b",
                              "true", "release summon 9", "release mark 77"});
  }
}

TEST_CASE_FIXTURE(Game, "an older pack gets the constant defaults of the host file") {
  play("older");
  CHECK(lines == Lines{"1 na\u00efve \"1\" \\ ?\?/ \U0001F525 2:2.5 -0.1 0 0 3 2"});
}

TEST_CASE_FIXTURE(Game, "a sender writes back what the handlers changed") {
  play("every_type");
  game_haggled_event event = game_haggled_defaults();
  event.at.x = 5;
  event.seller = kOgre;
  CHECK(game_send_haggled(world.get(), kHero, &event) == SPELL_OK);
  CHECK(event.price == 15);
  CHECK(std::string(event.word) == "thanks");
  REQUIRE(event.extras.count == 2);
  CHECK(event.extras.items[0].number == 4);
  CHECK(event.extras.items[1].number == 15);

  game_haggled_event zeroed = {};
  CHECK(game_send_haggled(world.get(), kHero, &zeroed) == SPELL_OK);
  CHECK(game_send_haggled(world.get(), kHero, nullptr) == SPELL_INVALID);
}

TEST_CASE_FIXTURE(Game, "a queued event waits for the tick") {
  const spell_cast_id cast = play("every_type");
  CHECK(game_queue_rang(world.get(), kHero) == SPELL_OK);
  CHECK(spell_cast_status(world.get(), cast) == SPELL_OK);
  world.tick(0);
  CHECK(spell_cast_status(world.get(), cast) == SPELL_NOT_FOUND);
}

TEST_CASE_FIXTURE(Game, "a callback that is left null stays unbound") {
  callbacks.weight = nullptr;
  CHECK(load("every_type") == SPELL_UNBOUND);
  CHECK(std::string(world.error()).find("weight") != std::string::npos);
}

TEST_CASE_FIXTURE(Game, "an answer that is not finite fails the cast") {
  callbacks.weight = [](void*, spell_call*, const game_weight_args*) { return std::nan(""); };
  CHECK(spell_cast_status(world.get(), play("every_type")) == SPELL_NOT_FOUND);
  CHECK(lines.at(2).starts_with("error: "));
}
