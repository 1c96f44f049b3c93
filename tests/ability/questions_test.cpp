// The questions of spellvm::World, asked about the spells of examples/c/bars.c.
#include <doctest/doctest.h>
#include <spellvm/compiler.h>

#include <spellvm/ability.hpp>
#include <stdexcept>

namespace {

using spellvm::Field;
using spellvm::Request;

enum : spell_entity { kHero = 1, kOgre, kTroll };

spellvm::Pack compile_kit() {
  spell_compiler* compiler = nullptr;
  spell_compiler_create(&compiler);
  for (const std::string name : {"bomb", "focus", "hush"}) {
    spell_compiler_add_file(compiler, ("examples/c/spells/" + name + ".json").c_str());
  }
  const std::string_view dispel = R"({"params": {"it": {"type": "cast"}}, "steps": [{"op": "cancel", "cast": "it"}]})";
  spell_compiler_add_spell(compiler, "dispel.json", dispel.data(), dispel.size());
  const void* bytes = nullptr;
  size_t size = 0;
  CHECK_MESSAGE(spell_compile(compiler, &bytes, &size) == SPELL_OK, std::string(spell_compiler_report(compiler)));
  spellvm::Pack pack(bytes, size);
  spell_compiler_destroy(compiler);
  return pack;
}

spell_engine kit_engine() {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.stat = [](void*, spell_call*, const spell_stat_args*) { return 15.0; };
  engine.deal_damage = [](void*, spell_call*, const spell_deal_damage_args* args) { return args->amount; };
  return engine;
}

// Gives -1 where there is no answer.
double number_in(const std::optional<spell_value>& answer) { return answer ? answer->number : -1; }

struct Kit {
  Kit() { REQUIRE(world.load(pack) == SPELL_OK); }

  spell_cast_id start(const Request& request) {
    spell_cast_id cast = 0;
    REQUIRE(world.cast(request, &cast) == SPELL_OK);
    return cast;
  }

  spellvm::Pack pack = compile_kit();
  spellvm::World world{kit_engine()};
  Request bomb{"bomb", kHero, kOgre};
};

TEST_CASE_FIXTURE(Kit, "a pack and a world describe their spells") {
  CHECK(std::string(spellvm::find_meta(*pack.spell(0), "icon")->text) == "ui/bomb.png");
  CHECK(spellvm::find_meta(*world.spell("bomb"), "sound") == nullptr);
  CHECK(world.spell("bmob") == nullptr);
  std::string names;
  CHECK(world.for_each_spell([&](const spell_spell_info& spell) { names += spell.name.text[0]; }) == SPELL_OK);
  CHECK(names == "bfhd");
}

TEST_CASE_FIXTURE(Kit, "a preview hears the request's params and other spells") {
  CHECK(number_in(world.preview_value(bomb, "hit")) == 75);
  start(Request("focus", kHero));
  CHECK(number_in(world.preview_value(bomb.with(Field::number("level", 2)), "hit")) == 115);
  bomb.unmodified = true;
  CHECK(number_in(world.preview_value(bomb, "hit")) == 95);
  CHECK(!world.preview_value(bomb, "hti"));
  CHECK(std::string(world.error()) != "");
}

TEST_CASE_FIXTURE(Kit, "a refusal says why") {
  CHECK(world.explain(bomb).status == SPELL_OK);
  CHECK(std::string(world.explain(Request("bomb", kHero, kHero)).why.text) == "Not on yourself");
  start(Request("hush", kOgre, kHero));
  CHECK(std::string(world.explain(bomb).blocked_by.text) == "hush");
}

TEST_CASE_FIXTURE(Kit, "a request that ignores the cooldown spends no charge") {
  const spellvm::Cooldown cooldown = world.preview_cooldown(bomb).value_or(spellvm::Cooldown{});
  CHECK(cooldown.seconds == 10);
  CHECK(cooldown.charges == 2);
  start(bomb);
  bomb.ignore_cooldown = true;
  world.queue_cast(bomb);
  world.tick(1);
  CHECK(spell_inspect(world.get())->casts == 2);
  CHECK(world.recharge(kHero, "bomb").charges_spent == 1);
  CHECK(world.recharge(kHero, "bomb").left == 9);
}

TEST_CASE_FIXTURE(Kit, "an entity's casts can be read, slowed and passed to a spell") {
  const spell_cast_id cast = start(bomb);
  start(Request("hush", kHero, kOgre));
  start(Request("bomb", kHero, kTroll));
  world.queue_set_time_rate(kOgre, 0.5);
  world.tick(2);
  std::vector<double> remaining;
  const auto read = [&](const spell_cast_info& info) {
    remaining.push_back(number_in(world.value(info.cast, "remaining")));
  };
  world.for_each_cast(kOgre, nullptr, read);
  world.for_each_cast(kTroll, "debuff", read);
  CHECK(remaining == std::vector<double>{3, -1, 2});
  CHECK(number_in(world.var(cast, "fuse")) == 4);
  start(Request("dispel", kHero).with(Field::cast("it", cast)));
  CHECK(!world.value(cast, "fuse"));
}

TEST_CASE_FIXTURE(Kit, "unloading a spell changes the content hash, and spoils a lean save") {
  const spell_cast_id cast = start(bomb);
  const auto hash = world.content_hash();
  const std::vector<unsigned char> lean = world.save(true);
  const std::vector<unsigned char> whole = world.save();
  CHECK(world.unload("bomb", true) == SPELL_OK);
  CHECK(!world.var(cast, "fuse"));
  CHECK(world.content_hash() != hash);
  CHECK(world.load_save(lean.data(), lean.size()) == SPELL_NOT_FOUND);
  CHECK(world.load_save(whole.data(), whole.size()) == SPELL_OK);
  CHECK(world.var(cast, "fuse"));
}

TEST_CASE_FIXTURE(Kit, "an exception from a visitor leaves the world sound") {
  int visits = 0;
  const auto fail = [&](const spell_spell_info&) { throw std::runtime_error(std::to_string(++visits)); };
  CHECK_THROWS_AS(world.for_each_spell(fail), std::runtime_error);
  CHECK(visits == 1);
  CHECK(world.tick(1) == SPELL_OK);
}

}  // namespace
