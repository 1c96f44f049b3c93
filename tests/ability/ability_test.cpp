#include <doctest/doctest.h>
#include <spellvm/compiler.h>

#include <cmath>
#include <map>
#include <optional>
#include <spellvm/ability.hpp>
#include <stdexcept>

#include "examples/cpp/freeze_ray.h"

namespace {

using spellvm::Field;
using spellvm::Frame;

enum : spell_entity { kHero = 1, kWitch, kOgre, kTroll };

// An ability whose activate() a test supplies.
struct Scripted : spellvm::Ability {
  using Ability::add_task, Ability::deal_damage, Ability::finish, Ability::loop_sfx, Ability::perform,
      Ability::play_sfx, Ability::spawn_fx, Ability::stop;

  Scripted(spellvm::World& world, std::function<void(Scripted&)> script)
      : Ability(world, "scripted"), on_activate(std::move(script)) {}

  void activate() override {
    const auto script = on_activate;  // It may destroy this ability.
    script(*this);
  }

  std::function<void(Scripted&)> on_activate;
};

// A host that keeps count, and lets a test act inside its callbacks.
struct Game {
  std::map<spell_entity, double> damage;
  std::map<uint64_t, std::string> playing;
  std::vector<spell_reason> reasons;
  uint64_t things_made = 0;
  std::function<void(spell_call*)> on_damage, on_release, on_position;
  std::function<void()> on_start;
  std::optional<spellvm::World> world;

  Game() {
    spell_engine engine;
    spell_engine_init(&engine, sizeof engine);
    engine.play_sfx = engine.loop_sfx = [](void* user, spell_call*, const spell_sfx_args* args) {
      return of(user).start(args->path.text);
    };
    engine.spawn_fx = [](void* user, spell_call*, const spell_spawn_fx_args* args) {
      CHECK(args->at.x == 7);
      return of(user).start(args->model.text);
    };
    engine.position = [](void* user, spell_call* call, const spell_entity_args*, spell_vec3* result) {
      *result = {7, 0, 0};
      if (of(user).on_position) of(user).on_position(call);
    };
    engine.deal_damage = [](void* user, spell_call* call, const spell_deal_damage_args* args) {
      of(user).damage[args->target] += args->amount;
      if (of(user).on_damage) of(user).on_damage(call);
      return args->amount;
    };
    engine.release = [](void* user, spell_call* call, const spell_release_args* args) {
      CHECK(of(user).playing.erase(args->handle.host_value) == 1);
      of(user).reasons.push_back(args->reason);
      if (of(user).on_release) of(user).on_release(call);
    };
    world.emplace(engine, this);
    const auto hear_start = [](void* user, const spell_notice*) {
      if (of(user).on_start) of(user).on_start();
    };
    spell_listen(world->get(), SPELL_NOTICE_START, hear_start, this);
  }

  static Game& of(void* user) { return *static_cast<Game*>(user); }

  uint64_t start(const char* name) {
    playing[++things_made] = name;
    return things_made;
  }

  void run(int frames) {
    for (int frame = 0; frame < frames; ++frame) REQUIRE(world->tick(1.0 / 60) == SPELL_OK);
  }

  spell_cast_id cast_json(std::string_view json, spell_entity caster) {
    spell_compiler* compiler = nullptr;
    spell_compiler_create(&compiler);
    spell_compiler_add_spell(compiler, "spell.json", json.data(), json.size());
    const void* bytes = nullptr;
    size_t size = 0;
    CHECK_MESSAGE(spell_compile(compiler, &bytes, &size) == SPELL_OK, std::string(spell_compiler_report(compiler)));
    CHECK(world->load(spellvm::Pack(bytes, size)) == SPELL_OK);
    spell_compiler_destroy(compiler);

    spell_request request;
    spell_request_init(&request, sizeof request);
    request.spell = spell_name_of("spell");
    request.caster = caster;
    spell_cast_id cast = 0;
    CHECK(spell_cast(world->get(), &request, &cast) == SPELL_OK);
    return cast;
  }

  bool holds_nothing() const {
    const spell_world_info* info = spell_inspect(world->get());
    return playing.empty() && info->casts == 0 && info->things == 0 && info->memory == 0;
  }

  bool released_both_as(spell_reason reason) const { return reasons == std::vector{reason, reason}; }
};

TEST_CASE_FIXTURE(Game, "the freeze ray deals 5 damage a frame for 2 seconds, then finishes") {
  FreezeRay ray(*world);
  CHECK(!ray.active());
  REQUIRE(ray.cast(kHero, kOgre) == SPELL_OK);
  CHECK(playing == std::map<uint64_t, std::string>{{1, "sfx/freeze_ray.ogg"}, {2, "fx/freeze_ray.bam"}});
  for (int frame = 1; frame <= 120; ++frame) {
    REQUIRE(ray.active());
    run(1);
    REQUIRE(damage[kOgre] == 5 * frame);
  }
  CHECK(!ray.active());
  CHECK(released_both_as(SPELL_RELEASE_FINISHED));
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "tasks go by their cast's clock") {
  std::vector<std::pair<double, double>> frames;
  Scripted ability(*world, [&](Scripted& self) {
    self.add_task([&](const Frame& frame) { return frames.emplace_back(frame.dt, frame.elapsed), true; });
  });
  ability.cast(kHero);
  for (const double rate : {1.0, 0.5, 0.0, 2.0}) {
    world->set_time_rate(kHero, rate);
    world->tick(1);
  }
  CHECK(frames == std::vector<std::pair<double, double>>{{1, 1}, {0.5, 1.5}, {2, 3.5}});
}

TEST_CASE_FIXTURE(Game, "two rays at once do not disturb each other") {
  FreezeRay first(*world), second(*world);
  first.cast(kHero, kOgre);
  run(30);
  second.cast(kHero, kTroll);
  run(30);
  first.deactivate();
  CHECK(playing.size() == 2);
  run(200);
  CHECK(damage == std::map<spell_entity, double>{{kOgre, 300}, {kTroll, 600}});
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "each way of cancelling releases everything once and stops the tasks") {
  auto ray = std::make_unique<FreezeRay>(*world);
  ray->cast(kHero, kOgre);
  run(10);
  SUBCASE("deactivate, twice") {
    ray->deactivate();
    ray->deactivate();
  }
  SUBCASE("forgetting to") { ray.reset(); }
  SUBCASE("the owner's removal") { spell_entity_removed(world->get(), kHero); }
  SUBCASE("the C API") { spell_cancel(world->get(), ray->id()); }
  SUBCASE("a spell") { cast_json(R"([{"op": "cancel", "tag": "freeze_ray"}])", kHero); }
  CHECK((!ray || !ray->active()));
  CHECK(holds_nothing());
  run(10);
  ray.reset();
  CHECK(damage[kOgre] == 50);
  CHECK(released_both_as(SPELL_RELEASE_CANCELLED));
}

TEST_CASE_FIXTURE(Game, "an ability is refused while it is active or a spell blocks it, and can be cast again") {
  FreezeRay ray(*world);
  const spell_cast_id silence = cast_json(R"([
    {"op": "on", "event": "casting", "as": "e", "do": [{"op": "set", "name": "e.refuse", "value": true}]},
    {"op": "wait", "forever": true}])",
                                          kHero);
  CHECK(ray.cast(kHero, kOgre) == SPELL_REFUSED_BLOCKED);
  CHECK(!ray.active());
  CHECK(things_made == 0);
  spell_cancel(world->get(), silence);
  CHECK(ray.cast(kHero, kOgre) == SPELL_OK);
  CHECK(ray.cast(kHero, kTroll) == SPELL_REFUSED_RUNNING);
  run(10);
  spell_entity_removed(world->get(), kHero);
  CHECK(ray.cast(kWitch, kTroll) == SPELL_OK);
  run(200);
  CHECK(damage == std::map<spell_entity, double>{{kOgre, 50}, {kTroll, 600}});
}

TEST_CASE_FIXTURE(Game, "an ability without tasks holds its things until it is ended") {
  spell_handle_id hum = 0;
  Scripted aura(*world, [&](Scripted& self) {
    hum = self.loop_sfx("hum");
    self.play_sfx("chime");
  });
  aura.cast(kHero);
  run(5);
  aura.stop(hum);
  CHECK(playing == std::map<uint64_t, std::string>{{2, "chime"}});
  aura.finish();
  CHECK(reasons == std::vector<spell_reason>{SPELL_RELEASE_STOPPED, SPELL_RELEASE_FINISHED});
  CHECK(aura.play_sfx("late") == 0);
  CHECK(aura.deal_damage(1, kOgre) == 0);
  CHECK(aura.error().empty());
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "a task first runs in the next tick, and counts time from when it was added") {
  std::vector<double> elapsed;
  Scripted chain(*world, [&](Scripted& self) {
    self.add_task([&](const Frame&) {
      for (int i = 0; i < 20; ++i) self.add_task([](const Frame&) { return false; });
      self.add_task([&](const Frame& frame) {
        elapsed.push_back(frame.elapsed);
        return frame.dt != 0.5;
      });
      return false;
    });
  });
  chain.cast(kHero);
  for (double seconds : {1.0, 0.25, 0.5}) world->tick(seconds);
  CHECK(elapsed == std::vector{0.25, 0.75});
  CHECK(!chain.active());
}

TEST_CASE_FIXTURE(Game, "a tick that is refused runs no task") {
  Scripted nested(*world, [&](Scripted& self) {
    self.add_task([&](const Frame&) {
      CHECK(world->tick(1) == SPELL_BUSY);
      return self.deal_damage(1) > 0;
    });
  });
  nested.cast(kHero, kOgre);
  CHECK(world->tick(-1) == SPELL_INVALID);
  run(1);
  CHECK(damage[kOgre] == 1);
}

TEST_CASE_FIXTURE(Game, "a task may end its own ability, or an earlier or later one") {
  std::function<void()> act;
  auto earlier = std::make_unique<FreezeRay>(*world), later = std::make_unique<FreezeRay>(*world);
  int runs = 0;
  auto middle = std::make_unique<Scripted>(*world, [&](Scripted& self) {
    self.loop_sfx("hum");
    self.add_task([&](const Frame&) {
      act();
      return true;
    });
    self.add_task([&](const Frame&) { return ++runs > 0; });
  });
  earlier->cast(kHero, kOgre);
  middle->cast(kHero);
  later->cast(kHero, kTroll);
  SUBCASE("by deactivating") {
    act = [&] {
      earlier->deactivate();
      middle->deactivate();
      later->deactivate();
    };
  }
  SUBCASE("by destroying") {
    act = [&] {
      earlier.reset();
      middle.reset();
      later.reset();
    };
  }
  SUBCASE("by removing their owner") {
    act = [&] { spell_entity_removed(world->get(), kHero); };
  }
  run(3);
  CHECK(damage == std::map<spell_entity, double>{{kOgre, 5}});
  CHECK(runs == 0);
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "a task may cast its own ability anew") {
  Scripted again(*world, [](Scripted& self) {
    self.loop_sfx("hum");
    self.add_task([&self](const Frame&) {
      self.deactivate();
      self.cast(kHero);
      return false;
    });
  });
  again.cast(kHero);
  run(3);
  CHECK(again.active());
  CHECK(playing == std::map<uint64_t, std::string>{{4, "hum"}});
}

TEST_CASE_FIXTURE(Game, "any callback may destroy the ability that caused it") {
  auto ray = std::make_unique<FreezeRay>(*world);
  SUBCASE("the listener, before the cast has an id") {
    on_start = [&] { ray.reset(); };
    CHECK(ray->cast(kHero, kOgre) == SPELL_OK);
    CHECK(things_made == 0);
  }
  SUBCASE("an op") {
    on_damage = [&](spell_call*) { ray.reset(); };
    ray->cast(kHero, kOgre);
    run(2);
    CHECK(damage[kOgre] == 5);
  }
  SUBCASE("a release") {
    on_release = [&](spell_call*) { ray.reset(); };
    ray->cast(kHero, kOgre);
    ray->deactivate();
  }
  SUBCASE("the query that spawn_fx makes") {
    ray.reset();
    auto flash = std::make_unique<Scripted>(*world, [](Scripted& self) { CHECK(self.spawn_fx("flash") == 0); });
    on_position = [&](spell_call*) { flash.reset(); };
    flash->cast(kHero);
    CHECK(things_made == 0);
  }
  CHECK(ray == nullptr);
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "a spell's op may cast an ability, whose tasks wait for the next tick") {
  FreezeRay ray(*world);
  on_damage = [&](spell_call*) { ray.cast(kWitch, kTroll); };
  cast_json(R"([{"op": "wait", "frames": 1}, {"op": "deal_damage", "amount": 1}])", kHero);
  run(3);
  CHECK(damage[kTroll] == 10);
}

TEST_CASE_FIXTURE(Game, "an ability that only its task owns is freed when it ends") {
  auto owned = std::make_shared<Scripted>(*world, [](Scripted& self) { self.loop_sfx("hum"); });
  const std::weak_ptr<Scripted> watcher = owned;
  Scripted& ability = *owned;
  ability.cast(kHero);
  ability.add_task([self = std::move(owned)](const Frame& frame) { return frame.elapsed < 1; });
  SUBCASE("by itself") { run(60); }
  SUBCASE("by deactivate") { ability.deactivate(); }
  SUBCASE("with the world") { world.reset(); }
  CHECK(watcher.expired());
  CHECK(playing.empty());
}

TEST_CASE_FIXTURE(Game, "an exception from activate releases what was started") {
  Scripted broken(*world, [](Scripted& self) {
    self.loop_sfx("hum");
    throw std::runtime_error("broken");
  });
  CHECK_THROWS_WITH(broken.cast(kHero), "broken");
  CHECK(!broken.active());
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "exceptions from tasks end only their abilities, and none is lost") {
  const auto throwing = [](const char* message) {
    return [message](Scripted& self) {
      self.loop_sfx("hum");
      self.add_task([message](const Frame&) -> bool { throw std::runtime_error(message); });
    };
  };
  Scripted first(*world, throwing("first")), second(*world, throwing("second"));
  FreezeRay ray(*world);
  first.cast(kHero);
  second.cast(kHero);
  ray.cast(kHero, kOgre);
  CHECK_THROWS_WITH(world->tick(1.0 / 60), "first");
  CHECK(released_both_as(SPELL_RELEASE_CANCELLED));
  CHECK_THROWS_WITH(world->tick(1.0 / 60), "second");
  run(118);
  CHECK(damage[kOgre] == 600);
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "an op that fails ends the ability and says why") {
  Scripted ability(*world, [](Scripted& self) { self.loop_sfx("hum"); });
  ability.cast(kHero, kOgre);
  std::string cause;
  SUBCASE("in its callback") {
    cause = "immune";
    on_damage = [](spell_call* call) { spell_fail(call, "immune"); };
    ability.deal_damage(1);
  }
  SUBCASE("for want of a callback") {
    cause = "heal";
    ability.perform("heal", {Field::number("amount", 1), Field::entity("target", kHero)});
  }
  SUBCASE("for a bad argument") {
    cause = "finite";
    ability.deal_damage(NAN);
  }
  CHECK_MESSAGE(ability.error().find(cause) != std::string::npos, ability.error());
  CHECK(!ability.active());
  CHECK(holds_nothing());
}

TEST_CASE_FIXTURE(Game, "the world may be destroyed first") {
  FreezeRay ray(*world);
  SUBCASE("between ticks") {
    ray.cast(kHero, kOgre);
    world.reset();
  }
  SUBCASE("by a task") {
    Scripted quit(*world, [&](Scripted& self) {
      self.add_task([&](const Frame&) {
        world.reset();
        return true;
      });
    });
    quit.cast(kHero);
    ray.cast(kHero, kOgre);
    CHECK(world->tick(1) == SPELL_OK);
  }
  CHECK(damage.empty());
  CHECK(released_both_as(SPELL_RELEASE_CANCELLED));
  CHECK(!ray.active());
  CHECK(ray.cast(kHero, kOgre) == SPELL_INVALID);
}

TEST_CASE_FIXTURE(Game, "an ability whose cast was undone leaves alone the cast that gets its id") {
  FreezeRay undone(*world), other(*world);
  REQUIRE(spell_mark(world->get()) == SPELL_OK);
  undone.cast(kHero, kOgre);
  REQUIRE(spell_undo(world->get(), nullptr, nullptr) == SPELL_OK);
  SUBCASE("a spell") { CHECK(cast_json(R"([{"op": "wait", "forever": true}])", kHero) == undone.id()); }
  SUBCASE("an equal ability") {
    other.cast(kHero, kTroll);
    CHECK(other.id() == undone.id());
  }
  CHECK(!undone.active());
  run(1);
  undone.deactivate();
  CHECK(damage[kOgre] == 0);
  CHECK(spell_cast_status(world->get(), undone.id()) == SPELL_OK);
}

TEST_CASE_FIXTURE(Game, "a pack or world that could not be made is false, and safe to use") {
  const spellvm::Pack pack("not a pack", 10);
  CHECK(!pack);
  CHECK(!pack.error().empty());
  CHECK(world->load(pack) == SPELL_INVALID);

  spellvm::World unmade(spell_config{});
  CHECK(!unmade);
  CHECK(unmade.tick(1) == SPELL_INVALID);
  CHECK(FreezeRay(unmade).cast(kHero) == SPELL_INVALID);
}

}  // namespace
