// The C functions that need no world.
#include "vm/api/checks.h"

using namespace spellvm;

const char* spell_status_name(spell_status status) {
  static constexpr const char* kStatuses[] = {"ok",      "invalid",    "not_found",  "busy",       "no_memory",
                                              "unbound", "failed",     "io_error",   "wrong_file", "cut_off",
                                              "damaged", "newer_file", "out_of_step"};
  static constexpr const char* kRefusals[] = {"owner",   "running", "cooldown", "requires", "error",
                                              "blocked", "limit",   "unknown",  "closing"};
  if (status >= SPELL_OK && status <= SPELL_OUT_OF_STEP) return kStatuses[status];
  if (status >= SPELL_REFUSED_OWNER && status <= SPELL_REFUSED_CLOSING) return kRefusals[status - SPELL_REFUSED_OWNER];
  return "no_such_status";
}

const char* spell_version(void) { return SPELL_VERSION_STRING; }

uint32_t spell_simulation_version(void) { return kSimulationVersion; }

spell_name spell_name_of(const char* text) { return text != nullptr ? hash_name(text) : 0; }

spell_status spell_engine_init(spell_engine* engine, size_t size) { return set_up(engine, size, {}); }
spell_status spell_signature_init(spell_signature* signature, size_t size) { return set_up(signature, size, {}); }
spell_status spell_request_init(spell_request* request, size_t size) { return set_up(request, size, {}); }

spell_status spell_config_init(spell_config* config, size_t size) {
  spell_config defaults = {};
  defaults.undo_depth = 32;
  defaults.family_instructions = 100'000;
  defaults.world_instructions = 10'000'000;
  defaults.cast_memory = uint64_t{16} << 20;
  defaults.world_memory = uint64_t{256} << 20;
  defaults.runaway_ticks = 60;
  defaults.call_depth = 200;
  defaults.nesting = 32;
  defaults.strands = 4096;
  defaults.things = 4096;
  defaults.family_casts = 1024;
  return set_up(config, size, defaults);
}

spell_status spell_pack_open(const void* bytes, size_t size, const spell_allocator* allocator, spell_pack** pack,
                             spell_message* error) {
  Message message;
  Allocator source;
  if (pack != nullptr) *pack = nullptr;
  if (pack == nullptr || (bytes == nullptr && size > 0) || !read_allocator(allocator, source)) {
    message.set("an argument is null");
    return pass_on(SPELL_INVALID, message, error);
  }
  return pass_on(open_pack({static_cast<const uint8_t*>(bytes), size}, source, *pack, message), message, error);
}

void spell_pack_close(spell_pack* pack) { close_pack(pack); }

const spell_spell_info* spell_pack_spell(const spell_pack* pack, uint32_t index) {
  return pack != nullptr && index < pack->spells.size() ? &pack->spells[index]->info : nullptr;
}

const spell_signature* spell_pack_import(const spell_pack* pack, uint32_t index) {
  return pack != nullptr && index < pack->imports.size() ? &pack->imports[index] : nullptr;
}
