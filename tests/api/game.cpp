#include "tests/api/game.h"

#include <doctest/doctest.h>
#include <spellvm/compiler.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>

#include "tests/validation.h"

namespace spellvm::test {
namespace {

std::string with_quotes(std::string json) {
  std::replace(json.begin(), json.end(), '`', '"');
  return json;
}

Game& game_of(void* user) { return *static_cast<Game*>(user); }

void release(void* user, spell_call* call, const spell_release_args* args) {
  Game& game = game_of(user);
  CHECK(game.things.erase(args->entity != 0 ? args->entity : args->handle.host_value) == 1);
  game.releases.push_back(*args);
  game.visit(Place::Release, call);
}

int32_t alive(void* user, spell_call* call, const spell_entity_args* args) {
  game_of(user).visit(Place::Alive, call);
  return game_of(user).dead.contains(args->entity) ? 0 : 1;
}

template <class Args>
uint64_t make(void* user, spell_call* call, const Args*) {
  return game_of(user).make_thing(call);
}

double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) {
  game_of(user).damage.push_back(args->amount);
  game_of(user).visit(Place::Op, call);
  return args->amount;
}

double health(void* user, spell_call* call, const spell_entity_args*) {
  game_of(user).visit(Place::Query, call);
  return 100;
}

void enemies_near(void*, spell_call* call, const spell_near_args*) {
  const spell_entity enemies[] = {kOgre, kTroll};
  spell_return_entities(call, enemies, 2);
}

void listen(void* user, const spell_notice* notice) {
  Game& game = game_of(user);
  if (notice->kind == SPELL_NOTICE_END) game.outcomes.push_back(notice->outcome);
  if (notice->kind == SPELL_NOTICE_REFUSED) game.refusals.push_back(notice->refusal);
  if (notice->kind == SPELL_NOTICE_ERROR) game.errors.emplace_back(notice->text);
  if (notice->kind == SPELL_NOTICE_LOG) game.logs.emplace_back(notice->text != nullptr ? notice->text : "");
  game.visit(Place::Listener, nullptr);
}

spell_engine make_engine() {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.release = release;
  engine.alive = alive;
  engine.loop_sfx = make;
  engine.spawn_fx = make;
  engine.spawn = make;
  engine.modify_stat = make;
  engine.deal_damage = deal_damage;
  engine.health = health;
  engine.enemies_near = enemies_near;
  return engine;
}

}  // namespace

File compile(const Spells& spells, const std::string& host) {
  spell_compiler* compiler = nullptr;
  REQUIRE(spell_compiler_create(&compiler) == SPELL_OK);
  spell_compiler_add_host(compiler, "game.host.json", with_quotes(host).data(), host.size());
  for (const auto& [name, json] : spells) {
    spell_compiler_add_spell(compiler, (name + ".json").c_str(), with_quotes(json).data(), json.size());
  }
  const void* bytes = nullptr;
  size_t size = 0;
  const spell_status status = spell_compile(compiler, &bytes, &size);
  REQUIRE_MESSAGE(status == SPELL_OK, std::string(spell_compiler_report(compiler)));
  File pack(static_cast<const char*>(bytes), size);
  spell_compiler_destroy(compiler);
  return pack;
}

File read_file(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  REQUIRE_MESSAGE(in.is_open(), path);
  return {std::istreambuf_iterator<char>(in), {}};
}

int32_t append_to_file(void* file, const void* bytes, size_t size) {
  static_cast<File*>(file)->append(static_cast<const char*>(bytes), size);
  return 1;
}

const File& siege_pack() {
  static const File pack =
      compile({{"siege", read_file("spells/siege.json")}, {"ember", read_file("spells/ember.json")}});
  return pack;
}

const File& kit_pack() {
  static const File pack = compile({{"bond", read_file("kit/bond.json")}, {"drain", read_file("kit/drain.json")}});
  return pack;
}

bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

spell_config default_config() {
  spell_config config;
  spell_config_init(&config, sizeof config);
  return config;
}

spell_value number(double value) {
  spell_value result = {};
  result.type = SPELL_NUMBER;
  result.number = value;
  return result;
}

spell_value entity(spell_entity id) {
  spell_value result = {};
  result.type = SPELL_ENTITY;
  result.id = id;
  return result;
}

spell_value text(const char* value) {
  spell_value result = {};
  result.type = SPELL_STRING;
  result.text = value;
  result.count = static_cast<uint32_t>(std::strlen(value));
  return result;
}

spell_field field(const char* name, const spell_value& value) { return {spell_name_of(name), value}; }

spell_request request(const char* spell, spell_entity caster, spell_entity target) {
  spell_request result;
  spell_request_init(&result, sizeof result);
  result.spell = spell_name_of(spell);
  result.caster = caster;
  result.target = target;
  return result;
}

Memory::~Memory() { CHECK_MESSAGE(blocks.empty(), "memory has leaked"); }

spell_allocator Memory::allocator() {
  const auto allocate = [](void* user, size_t size) -> void* {
    Memory& self = *static_cast<Memory*>(user);
    const size_t number = self.requests++;
    if (self.fails && self.fails(number)) return nullptr;
    void* block = std::malloc(size);
    self.blocks[block] = size;
    return block;
  };
  const auto free = [](void* user, void* block, size_t size) {
    Memory& self = *static_cast<Memory*>(user);
    CHECK(self.blocks[block] == size);
    self.blocks.erase(block);
    std::free(block);
  };
  return {allocate, free, this};
}

size_t Memory::held() const {
  size_t total = 0;
  for (const auto& [block, size] : blocks) total += size;
  return total;
}

Game::Game(spell_config config) {
  const spell_engine engine = make_engine();
  if (config.engine == nullptr) config.engine = &engine;
  if (config.allocator.allocate == nullptr) config.allocator = memory.allocator();
  config.user = this;
  creation = spell_world_create(&config, &world, nullptr);
  spell_listen(world, SPELL_NOTICES_USUAL, listen, this);
}

Game::Game(const File& pack, const spell_config& config) : Game(config) {
  const spell_status status = load_pack(pack);
  REQUIRE_MESSAGE(status == SPELL_OK, error());
}

Game::~Game() {
  inside = nullptr;
  CHECK(spell_world_destroy(world) == SPELL_OK);
  CHECK_MESSAGE(things.empty(), "a thing was never released");
}

spell_status Game::load_pack(const File& pack) {
  const spell_allocator allocator = memory.allocator();
  spell_pack* opened = nullptr;
  spell_status status = spell_pack_open(pack.data(), pack.size(), &allocator, &opened, nullptr);
  if (status == SPELL_OK) status = spell_load_pack(world, opened);
  spell_pack_close(opened);
  return validated(status);
}

spell_status Game::load(const File& save) {
  const spell_status status = validated(spell_load(world, save.data(), save.size()));
  if (status == SPELL_OK) adopt_things();
  return status;
}

spell_status Game::try_cast(const char* spell, spell_entity caster) {
  const spell_request wanted = request(spell, caster);
  return validated(spell_cast(world, &wanted, nullptr));
}

spell_cast_id Game::cast(const char* spell, spell_entity caster) {
  const spell_request wanted = request(spell, caster);
  spell_cast_id id = 0;
  CHECK(validated(spell_cast(world, &wanted, &id)) == SPELL_OK);
  return id;
}

void Game::tick(int count, double seconds) {
  for (int i = 0; i < count; ++i) CHECK(validated(spell_tick(world, seconds)) == SPELL_OK);
}

spell_status Game::remove(spell_entity gone) {
  dead.insert(gone);
  things.erase(gone);
  return validated(spell_entity_removed(world, gone));
}

double Game::send_damage(spell_entity to, double amount) {
  spell_field sent = field("amount", number(amount));
  CHECK(validated(spell_send(world, spell_name_of("incoming_damage"), to, &sent, 1)) == SPELL_OK);
  return sent.value.number;
}

double Game::var(spell_cast_id id, const char* name) {
  spell_value value = {};
  CHECK(spell_get_var(world, id, spell_name_of(name), &value) == SPELL_OK);
  return value.number;
}

uint64_t Game::checksum() {
  uint64_t sum = 0;
  CHECK(spell_checksum(world, &sum) == SPELL_OK);
  return sum;
}

File Game::save() {
  File file;
  CHECK(spell_save(world, append_to_file, &file) == SPELL_OK);
  return file;
}

const spell_world_info& Game::info() { return *spell_inspect(world); }

std::string Game::error() const { return spell_last_error(world); }

void Game::adopt_things() {
  things.clear();
  const auto adopt = [](void* user, spell_thing_info* thing) {
    Game& game = game_of(user);
    const uint64_t id = thing->entity != 0 ? thing->entity : thing->handle.host_value;
    game.things.insert(id);
    game.last_thing = std::max(game.last_thing, id);
  };
  CHECK(spell_visit_things(world, adopt, this) == SPELL_OK);
}

void Game::visit(Place place, spell_call* call) {
  if (inside) inside(place, call);
}

uint64_t Game::make_thing(spell_call* call) {
  const uint64_t id = ++last_thing;
  things.insert(id);
  visit(Place::Op, call);
  return id;
}

spell_status Game::validated(spell_status status) const {
  const char* broken = world != nullptr ? broken_invariant(world) : nullptr;
  if (broken != nullptr) FAIL_CHECK("this does not hold: ", std::string(broken));
  return status;
}

void begin_siege(Game& game) {
  game.cast("siege");
  game.tick(3);
  game.send_damage(kHero, 8);
  game.cast("siege", kTroll);
  game.cast("ember");
  game.tick(2);
  const spell_request later = request("ember");
  CHECK(spell_queue_cast(game.world, &later) == SPELL_OK);
}

void begin_kit(Game& game) {
  game.cast("bond");
  game.tick(2);
  game.cast("bond");
  CHECK(spell_set_time_rate(game.world, kOgre, 1.1) == SPELL_OK);
  game.tick(3);
  CHECK(spell_queue_set_time_rate(game.world, kHero, 0.9) == SPELL_OK);
  spell_request later = request("drain");
  later.ignore_cooldown = 1;
  CHECK(spell_queue_cast(game.world, &later) == SPELL_OK);
}

}  // namespace spellvm::test
