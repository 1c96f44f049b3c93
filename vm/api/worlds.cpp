// The C functions that make, set up and destroy a world.
#include "vm/api/checks.h"
#include "vm/sim/ops.h"
#include "vm/sim/submit.h"
#include "vm/state/history.h"

using namespace spellvm;

namespace {

spell_status load_pack(World& world, const Pack& pack) {
  const spell_status status = world.spells.load(pack);
  if (status == SPELL_OK && world.game.tape() != nullptr) world.game.tape()->loaded(pack);
  return status;
}

spell_status define_native(World& world, std::string_view name) {
  Text known;
  if (!world.texts.keep(name, known)) return world.no_memory();
  if (const LinkedSpell* existing = world.spells.find(known.hash)) {
    return existing->is_native ? SPELL_OK : world.refuse(SPELL_INVALID, "\"", name, "\" is already a spell");
  }
  ByteWriter file(world.allocator);
  write_native_pack(file, known);
  if (file.failed()) return world.no_memory();
  Pack* pack = nullptr;
  spell_status status = open_pack(file.bytes(), world.allocator, pack, world.error);
  if (status == SPELL_OK) status = load_pack(world, *pack);
  if (status == SPELL_OK) world.spells.find(known.hash)->is_native = true;
  close_pack(pack);
  return status;
}

bool check_config(const spell_config* config, Allocator& allocator, Message& error) {
  if (!is_set_up(config)) return error.set("the config is null, or was not set up by spell_config_init");
  if (config->engine != nullptr && !is_set_up(config->engine))
    return error.set("the engine was not set up by spell_engine_init");
  if (!read_allocator(&config->allocator, allocator)) return error.set("the allocator needs both of its functions");
  return check_guards(*config, error);
}

spell_status create_world(const spell_config* config, World*& world, Message& error) {
  Allocator allocator;
  if (!check_config(config, allocator, error)) return SPELL_INVALID;
  spell_config whole = {};
  std::memcpy(&whole, config, std::min<size_t>(config->size, sizeof whole));
  world = allocator.create<World>(whole, allocator);
  if (world != nullptr && bind_standard_engine(*world, config->engine != nullptr ? *config->engine : spell_engine{}))
    return SPELL_OK;
  if (world != nullptr) allocator.destroy(std::exchange(world, nullptr));
  error.set("out of memory");
  return SPELL_NO_MEMORY;
}

spell_status add_binding(World& world, const spell_signature& signature, const Callee& callee) {
  const spell_status status = world.bindings.add(signature, callee);
  Tape* tape = world.game.tape();
  if (status == SPELL_OK && tape != nullptr) tape->bound(*world.bindings.find(hash_name(signature.name)));
  return status;
}

}  // namespace

spell_status spell_world_create(const spell_config* config, spell_world** world, spell_message* error) {
  Message message;
  message.set("there is no place for the world");
  if (world != nullptr) *world = nullptr;
  return pass_on(world != nullptr ? create_world(config, *world, message) : SPELL_INVALID, message, error);
}

spell_status spell_world_close(spell_world* world) {
  const spell_status status = check_idle(world);
  Value ignored;
  return status == SPELL_OK ? submit(*world, {Command::Kind::Close}, ignored) : status;
}

spell_status spell_world_destroy(spell_world* world) {
  if (world == nullptr) return SPELL_OK;
  const spell_status status = spell_world_close(world);
  if (status != SPELL_OK) return status;
  destroy_history(*world);
  world->allocator.destroy(world);
  return SPELL_OK;
}

const char* spell_last_error(const spell_world* world) {
  return world != nullptr ? world->error.c_str() : "the world is null";
}

spell_status spell_listen(spell_world* world, uint32_t kinds, spell_listener listener, void* user) {
  const spell_status status = check_idle(world);
  if (status == SPELL_OK) world->game.set_listener(kinds, listener, user);
  return status;
}

spell_status spell_bind(spell_world* world, const spell_signature* signature, spell_callback callback, void* user) {
  const spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  if (!is_set_up(signature) || callback == nullptr) return invalid(world);
  return add_binding(*world, *signature, callee_by_name(callback, user));
}

spell_status spell_bind_typed(spell_world* world, const spell_signature* signature, spell_typed_callback callback,
                              void* user) {
  const spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  if (!is_set_up(signature) || callback == nullptr) return invalid(world);
  return add_binding(*world, *signature, typed_callee(signature->returns, callback, user));
}

spell_status spell_load_pack(spell_world* world, spell_pack* pack) {
  spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  if (pack == nullptr) return invalid(world);
  status = load_pack(*world, *pack);
  if (status == SPELL_OK) world->spells.add_declared_events(*pack);
  world->spells.free_unused();
  return status;
}

spell_status spell_unload(spell_world* world, spell_name spell, uint32_t cancel_running) {
  spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  const Command::Kind kind = cancel_running != 0 ? Command::Kind::UnloadAndCancel : Command::Kind::Unload;
  Value ignored;
  status = submit(*world, {.kind = kind, .name = spell}, ignored);
  world->spells.free_unused();
  return status;
}

spell_status spell_content_hash(spell_world* world, uint64_t* hash) {
  if (world == nullptr || hash == nullptr) return invalid(world);
  *hash = world->spells.content_hash();
  return SPELL_OK;
}

spell_status spell_define_native(spell_world* world, const char* name) {
  if (world == nullptr || name == nullptr || *name == '\0')
    return invalid(world, "a native spell needs a world and a name");
  if (world->in_progress.is_read_only) return check_idle(world);
  return define_native(*world, name);
}

spell_status spell_find(spell_world* world, const char* name, spell_name* spell) {
  if (world == nullptr || name == nullptr || spell == nullptr) return invalid(world);
  *spell = 0;
  if (world->spells.find(hash_name(name)) == nullptr)
    return world->refuse(SPELL_NOT_FOUND, "no spell named \"", name, "\" is loaded");
  *spell = hash_name(name);
  return SPELL_OK;
}

spell_status spell_find_param(spell_world* world, spell_name spell, const char* name, spell_name* param,
                              spell_type* type) {
  if (world == nullptr || name == nullptr || param == nullptr) return invalid(world);
  *param = 0;
  const LinkedSpell* loaded = world->spells.find(spell);
  if (loaded == nullptr) return world->refuse(SPELL_NOT_FOUND, "no such spell is loaded");
  for (const Variable& candidate : loaded->code->params) {
    if (candidate.name.view() != name) continue;
    *param = candidate.name.hash;
    if (type != nullptr) *type = static_cast<spell_type>(candidate.type);
    return SPELL_OK;
  }
  return world->refuse(SPELL_NOT_FOUND, loaded->code->name.view(), " has no param named \"", name, "\"");
}
