// With the default guards, the runtime fits a fiber's stack.
#include <doctest/doctest.h>
#include <pthread.h>

#include <algorithm>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

constexpr size_t kPromisedBytes = 64 * 1024;
constexpr size_t kBytesWithoutNesting = 4096;
constexpr char kUntouched = 0x5A;

// Runs the job on a stack of its own, and gives how much of that it wrote to.
size_t stack_used_by(std::function<void()> job) {
  std::vector<char> stack(4 << 20, kUntouched);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstack(&attributes, stack.data(), stack.size()) == 0);
  pthread_t thread;
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  REQUIRE(pthread_create(&thread, &attributes, run, &job) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return stack.end() - std::find_if(stack.begin(), stack.end(), [](char byte) { return byte != kUntouched; });
}

// Each nests as deeply as the guard allows, in another way.
const Spells kNesting = {
    {"thorns", R"([{`op`: `on`, `event`: `damaged`, `do`: [{`op`: `deal_damage`, `amount`: 1}]},
                   {`op`: `wait`, `frames`: 1}, {`op`: `deal_damage`, `amount`: 1}, {`op`: `wait`, `frames`: 9}])"},
    {"echo", R"([{`op`: `on`, `event`: `interrupted`, `do`: [{`op`: `emit`, `event`: `interrupted`}]},
                 {`op`: `wait`, `frames`: 1}, {`op`: `emit`, `event`: `interrupted`}, {`op`: `wait`, `frames`: 9}])"},
    {"chain", R"({`requires`: `caster.alive`, `steps`: [{`op`: `cast`, `spell`: `chain`}]})"},
    {"forks", R"({`functions`: {`again`: {`steps`: [{`op`: `fork`, `do`: [{`op`: `call`, `function`: `again`}]}]}},
                  `steps`: [{`op`: `call`, `function`: `again`}]})"},
    {"dominoes", R"([{`op`: `defer`, `do`: [{`op`: `cancel`, `tag`: `dominoes`}]}, {`op`: `wait`, `frames`: 1}])"},
    {"mirror", R"({`values`: {`depth`: `1 + peek(this, 'depth', 0)`}, `steps`: [{`op`: `log`, `value`: `depth`}]})"},
    {"herald", R"([{`op`: `wait`, `seconds`: 0.5},
                   {`op`: `on`, `event`: `cast_started`, `do`: [{`op`: `cast`, `spell`: `nothing`, `like`: `this`}]},
                   {`op`: `wait`, `seconds`: 0.25}, {`op`: `cast`, `spell`: `nothing`}])"},
    {"mourner",
     R"([{`op`: `on`, `event`: `cast_ended`, `do`: [{`op`: `cancel`, `cast`: `(casts(caster) + [this])[0]`}]},
                    {`op`: `wait`, `frames`: 1}])"},
    {"planned", R"([{`op`: `on`, `event`: `cast_planned`, `do`: [{`op`: `set_param`, `name`: `n`, `value`: 1}]},
                    {`op`: `cast`, `spell`: {`expr`: `this.spell`}, `like`: `this`, `tied`: true, `with`: {`n`: 2}}])"},
    {"crier", R"([{`op`: `on`, `event`: `cast_started`, `do`: [{`op`: `cast`, `spell`: `crier`, `like`: `this`}]},
                  {`op`: `wait`, `frames`: 1}])"},
    {"censor", R"([{`op`: `on`, `event`: `casting`, `do`: [{`op`: `cast`, `spell`: `censor`, `like`: `this`}]},
                   {`op`: `wait`, `frames`: 1}])"},
    {"summoner", R"([{`op`: `heal`, `amount`: 1}])"},
    {"releaser", R"([{`op`: `modify_stat`, `stat`: `speed`}])"},
};

void cast(spell_world* world, const char* spell) {
  const spell_request wanted = request(spell, kHero, kHero);
  spell_cast(world, &wanted, nullptr);
}

// The game's own frames count here too, so they are kept small.
spell_engine nesting_engine() {
  static spell_field kind = field("kind", text("thorns"));
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.deal_damage = [](void*, spell_call* call, const spell_deal_damage_args*) {
    spell_send(spell_call_context(call)->world, spell_name_of("damaged"), kHero, &kind, 1);
    return 1.0;
  };
  engine.heal = [](void*, spell_call* call, const spell_heal_args*) {
    cast(spell_call_context(call)->world, "summoner");
    return 1.0;
  };
  engine.modify_stat = [](void*, spell_call*, const spell_modify_stat_args*) -> uint64_t { return 1; };
  engine.release = [](void*, spell_call* call, const spell_release_args*) {
    if (spell_call_context(call)->cast < 200) cast(spell_call_context(call)->world, "releaser");
  };
  return engine;
}

TEST_CASE("the deepest nesting fits in 64 KiB of stack, traced and recorded") {
  Spells spells = kNesting;
  spells["nothing"] = "[]";
  const File pack = compile(spells);
  const size_t for_the_thread = stack_used_by([] {});
  for (const auto& spell : kNesting) {
    const spell_engine engine = nesting_engine();
    spell_config config = default_config();
    config.engine = &engine;
    Game game(pack, config);
    File recording;
    REQUIRE(spell_listen(
                game.world, SPELL_NOTICES_ALL, [](void*, const spell_notice*) {}, nullptr) == SPELL_OK);
    REQUIRE(spell_record_start(game.world, 1, append_to_file, &recording) == SPELL_OK);
    const size_t used = stack_used_by([&] {
      for (int count = 0; count < 40; ++count) cast(game.world, spell.first.c_str());
      spell_tick(game.world, 1);
    });
    REQUIRE(spell_record_stop(game.world) == SPELL_OK);
    CHECK_MESSAGE(used - for_the_thread <= kPromisedBytes, spell.first);
    CHECK_MESSAGE(used - for_the_thread > kBytesWithoutNesting, spell.first);
  }
}

}  // namespace
}  // namespace spellvm::test
