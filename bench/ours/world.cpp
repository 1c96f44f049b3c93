#include "bench/ours/world.h"

#include <cstdlib>
#include <stdexcept>

#include "bench/ours/callbacks.h"

namespace spellvm::bench {
namespace {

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

World::World(const Pack& pack) {
  const spell_engine engine = standard_callbacks();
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
  check(bind_own_callbacks(world_, game));
  check(spell_load_pack(world_, pack.get()));
  check(spell_request_init(&request_, sizeof request_));
}

void World::save(std::string& file) const {
  const spell_writer write = [](void* user, const void* bytes, size_t size) -> int32_t {
    static_cast<std::string*>(user)->assign(static_cast<const char*>(bytes), size);
    return 1;
  };
  check(spell_save(world_, write, &file));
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

spell_field text_field(const char* name, std::string_view text) {
  spell_field field{};
  field.name = spell_name_of(name);
  field.value.type = SPELL_STRING;
  field.value.text = text.data();
  field.value.count = text.size();
  return field;
}

spell_field entity_field(const char* name) {
  spell_field field{};
  field.name = spell_name_of(name);
  field.value.type = SPELL_ENTITY;
  return field;
}

}  // namespace spellvm::bench
