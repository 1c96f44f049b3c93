#include "bench/ours/world.h"

#include <cstdlib>
#include <numeric>
#include <set>
#include <stdexcept>

#include "bench/harness.h"
#include "compiler/compile.h"

namespace spellvm::bench {
namespace {

void check_files(compiler::Compiler& compiler, const std::vector<SourceFile>& files) {
  for (const SourceFile& file : files) compiler.add_spell(file.name, file.text);
  if (compiler.check()) return;
  std::string errors;
  for (const auto& diagnostic : compiler.diagnostics().sorted()) errors += compiler::render(diagnostic);
  throw std::runtime_error(errors);
}

Game& game_of(void* user) { return *static_cast<Game*>(user); }

template <typename Arguments>
uint64_t make_thing(void* user, spell_call*, const Arguments*) {
  return ++game_of(user).things_made;
}

spell_engine game_engine() {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.play_sfx = make_thing;
  engine.spawn_fx = make_thing;
  engine.modify_stat = make_thing;
  engine.release = [](void* user, spell_call*, const spell_release_args*) { ++game_of(user).things_released; };
  engine.deal_damage = [](void* user, spell_call*, const spell_deal_damage_args* args) {
    game_of(user).health(args->target) -= args->amount;
    return args->amount;
  };
  engine.health = [](void* user, spell_call*, const spell_entity_args* args) {
    return game_of(user).health(args->entity);
  };
  engine.max_health = [](void*, spell_call*, const spell_entity_args*) { return Game::kMaxHealth; };
  engine.position = [](void* user, spell_call*, const spell_entity_args* args, spell_vec3* result) {
    const auto& [x, y, z] = game_of(user).position(args->entity);
    *result = {x, y, z};
  };
  engine.enemies_near = [](void*, spell_call* call, const spell_near_args* args) {
    std::array<spell_entity, Game::kNearby> enemies;
    std::iota(enemies.begin(), enemies.end(), Game::first_enemy_near(args->at.x));
    spell_return_entities(call, enemies.data(), enemies.size());
  };
  return engine;
}

void* counted_allocate(void* user, size_t size) {
  World& world = *static_cast<World*>(user);
  world.bytes_held += size;
  ++world.allocations;
  return std::malloc(size);
}

void counted_free(void* user, void* memory, size_t size) {
  static_cast<World*>(user)->bytes_held -= size;
  std::free(memory);
}

}  // namespace

void lint(const std::vector<SourceFile>& files) {
  compiler::Compiler compiler;
  check_files(compiler, files);
}

std::vector<uint8_t> compile(const std::vector<SourceFile>& files) {
  compiler::Compiler compiler;
  check_files(compiler, files);
  return compiler.build().value();
}

SourceFile workload_file(const std::string& name) { return {name + ".json", read_file(workload_path(name + ".json"))}; }

std::vector<SourceFile> library_files() {
  using Walk = std::filesystem::recursive_directory_iterator;
  const std::set<std::filesystem::path> sorted(Walk(source_root() / "stdlib" / "spells"), Walk());
  std::vector<SourceFile> files;
  for (const std::filesystem::path& path : sorted) {
    if (path.extension() != ".json" || path.stem().has_extension()) continue;  // scenes and host files
    files.push_back({path.filename().string(), read_file(path)});
  }
  return files;
}

Pack open_pack(const std::vector<SourceFile>& files) {
  const std::vector<uint8_t> bytes = compile(files);
  spell_pack* pack = nullptr;
  spell_message error;
  if (spell_pack_open(bytes.data(), bytes.size(), nullptr, &pack, &error) != SPELL_OK) {
    throw std::runtime_error(error.text);
  }
  return {pack, spell_pack_close};
}

World::World(const Pack& pack) {
  const spell_engine engine = game_engine();
  spell_config config;
  spell_config_init(&config, sizeof config);
  config.engine = &engine;
  config.user = &game;
  config.allocator = {counted_allocate, counted_free, this};
  config.family_instructions = 1'000'000'000;
  config.world_instructions = 1'000'000'000;
  config.world_memory = 1 << 30;
  check(spell_world_create(&config, &world_, nullptr));
  check(spell_listen(world_, SPELL_NOTICE_LOG | SPELL_NOTICE_ERROR, hear, this));
  check(spell_load_pack(world_, pack.get()));
  check(spell_request_init(&request_, sizeof request_));
}

void World::fail(spell_status status) const {
  if (!error_.empty()) throw std::runtime_error(error_);
  throw std::runtime_error(std::string(spell_status_name(status)) + ": " + spell_last_error(world_));
}

void World::hear(void* user, const spell_notice* notice) {
  World& world = *static_cast<World*>(user);
  if (notice->kind == SPELL_NOTICE_LOG) {
    world.logged = notice->value->number;
  } else {
    world.error_ = std::string(notice->context->spell.text) + ": " + notice->text;
  }
}

spell_field number_field(const char* name, double number) {
  spell_field field{};
  field.name = spell_name_of(name);
  field.value.type = SPELL_NUMBER;
  field.value.number = number;
  return field;
}

}  // namespace spellvm::bench
