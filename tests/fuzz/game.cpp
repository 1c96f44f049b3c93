#include "tests/fuzz/game.h"

#include <spellvm/spellvm.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "vm/format/file.h"
#include "vm/state/save.h"

namespace spellvm::fuzz {
namespace {

using Buffer = std::vector<uint8_t>;
using OpenPack = std::unique_ptr<spell_pack, decltype(&spell_pack_close)>;

// Small, so that every input is quick and the guards are often reached.
constexpr uint64_t kWorldInstructions = 2000;
constexpr uint64_t kWorldMemory = 256 << 10;
constexpr uint32_t kMostSpellsCast = 6;
constexpr spell_entity kHero = 1;
constexpr spell_entity kFoe = 2;

const char* seed_folder = nullptr;

void require(bool holds, const char* promise, const char* detail = "") {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s. %s\n", promise, detail);
  std::abort();
}

void keep_seed(const char* kind, Bytes bytes) {
  static int count = 0;
  if (seed_folder == nullptr) return;
  std::ofstream(std::string(seed_folder) + "/" + kind + "/seed" + std::to_string(++count), std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
}

int32_t append(void* user, const void* bytes, size_t size) {
  auto& buffer = *static_cast<Buffer*>(user);
  buffer.insert(buffer.end(), static_cast<const uint8_t*>(bytes), static_cast<const uint8_t*>(bytes) + size);
  return 1;
}

// Reads all that a game might, for the sanitizers to see.
void inspect(const spell_value& value) {
  if (value.type == SPELL_STRING) require(value.text[value.count] == 0, "a string ends in a zero byte");
  if ((value.type & SPELL_LIST) == 0) return;
  for (uint32_t i = 0; i < value.count; ++i) inspect(value.items[i]);
}

void listen(void* /*user*/, const spell_notice* notice) {
  if (notice->value != nullptr) inspect(*notice->value);
  for (uint32_t i = 0; i < notice->argument_count; ++i) inspect(notice->arguments[i].value);
  for (uint32_t i = 0; i < notice->stack_count; ++i)
    require(notice->stack[i].file != nullptr && notice->stack[i].function != nullptr, "a location has names");
}

void visit_thing(void* /*user*/, spell_thing_info* thing) {
  for (uint32_t i = 0; i < thing->argument_count; ++i) inspect(thing->arguments[i].value);
}

spell_value sample(spell_type type, uint64_t id) {
  spell_value value = {};
  value.type = type;
  value.number = 3;
  value.id = type == SPELL_BOOL ? 1 : id;
  value.vector = {1, 2, 0};
  value.text = "fire";
  value.count = type == SPELL_STRING ? 4 : 0;
  return value;
}

void send(spell_world* world, const char* event, spell_entity from) {
  spell_field fields[] = {{spell_name_of("amount"), sample(SPELL_NUMBER, 0)},
                          {spell_name_of("source"), sample(SPELL_ENTITY, kHero)},
                          {spell_name_of("other"), sample(SPELL_ENTITY, kFoe)}};
  spell_send(world, spell_name_of(event), from, fields, std::size(fields));
}

// `user` is the signature that was bound.
void answer(void* user, spell_call* call, const spell_value* args, uint32_t count) {
  const auto& signature = *static_cast<const spell_signature*>(user);
  const spell_context context = *spell_call_context(call);
  for (uint32_t i = 0; i < count; ++i) {
    inspect(args[i]);
    require(args[i].type != SPELL_NUMBER || std::isfinite(args[i].number), "the game gets finite numbers");
  }
  const bool is_op = (signature.flags & SPELL_OP_QUERY) == 0;  // A query must not change the game.
  if (is_op && std::string_view(signature.name) == "deal_damage")
    send(context.world, "incoming_damage", context.target);

  const spell_value items[] = {sample(signature.returns & ~SPELL_LIST, kHero),
                               sample(signature.returns & ~SPELL_LIST, kFoe)};
  spell_value result = sample(signature.returns, (signature.flags & SPELL_OP_OWNED) != 0 ? context.key : kFoe);
  if ((signature.returns & SPELL_LIST) != 0) {
    result.items = items;
    result.count = std::size(items);
  }
  spell_return(call, &result);
}

OpenPack open(Bytes bytes) {
  spell_pack* pack = nullptr;
  spell_pack_open(bytes.data(), bytes.size(), nullptr, &pack, nullptr);
  return {pack, spell_pack_close};
}

spell_status replay(Bytes recording, spell_message& error) {
  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  config.listener = listen;
  config.most_world_instructions = kWorldInstructions;
  config.most_world_memory = kWorldMemory;
  return spell_replay(recording.data(), recording.size(), &config, nullptr, &error);
}

class Game {
 public:
  explicit Game(spell_pack* pack) : pack_(pack) {
    spell_config config;
    spell_config_init(&config, sizeof config);
    config.family_instructions = 300;
    config.world_instructions = kWorldInstructions;
    config.cast_memory = 32 << 10;
    config.world_memory = kWorldMemory;
    config.runaway_ticks = 4;
    config.call_depth = config.strands = config.things = config.family_casts = 16;
    config.nesting = 8;
    config.keep_latest_ops = 1;
    require(spell_world_create(&config, &world_, nullptr) == SPELL_OK, "a world can be made");
    spell_listen(world_, SPELL_NOTICES_ALL, listen, nullptr);
    for (uint32_t i = 0; const spell_signature* import = spell_pack_import(pack, i); ++i)
      spell_bind(world_, import, answer, const_cast<spell_signature*>(import));
    spell_load_pack(world_, pack);
  }
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() { spell_world_destroy(world_); }

  bool load(Bytes save) { return spell_load(world_, save.data(), save.size()) == SPELL_OK; }

  // A short fight, which must then replay in step.
  void play() {
    Buffer recording;
    require(spell_record_start(world_, 2, append, &recording) == SPELL_OK, "a recording starts");
    spell_tick(world_, 0.01);
    cast_all(kHero, kFoe);
    spell_tick(world_, 0.02);
    for (const char* event : {"incoming_damage", "damaged", "hit"}) send(world_, event, kHero);
    cast_all(kHero, kHero);
    spell_set_time_rate(world_, kHero, 0.7);
    ask_about_all();
    save_and_load(spell_save_lean);
    save_and_load(spell_save);
    spell_visit_things(world_, visit_thing, nullptr);
    spell_tick(world_, 0.5);
    for (const char* event : {"interrupted", "died"}) send(world_, event, kFoe);
    spell_entity_removed(world_, kFoe);
    spell_tick(world_, 3);
    close();

    require(spell_record_stop(world_) == SPELL_OK, "a recording ends");
    keep_seed("recording", recording);
    spell_message error = {};
    require(replay(recording, error) == SPELL_OK, "a recording replays in step", error.text);
  }

 private:
  // A cast at the caster waits in the queue, so that saves have commands in them.
  void cast_all(spell_entity caster, spell_entity target) {
    spell_request request;
    spell_request_init(&request, sizeof request);
    request.caster = caster;
    request.target = target;
    for (uint32_t i = 0; i < kMostSpellsCast && spell_pack_spell(pack_, i) != nullptr; ++i) {
      request.spell = spell_pack_spell(pack_, i)->name.hash;
      if (caster == target) {
        spell_queue_cast(world_, &request);
      } else {
        spell_cast(world_, &request, nullptr);
      }
    }
  }

  void ask_about_all() {
    const uint64_t before = checksum();
    spell_request request;
    spell_request_init(&request, sizeof request);
    request.caster = kHero;
    request.target = kFoe;
    for (uint32_t i = 0; i < kMostSpellsCast && spell_pack_spell(pack_, i) != nullptr; ++i) {
      const spell_spell_info& spell = *spell_pack_spell(pack_, i);
      for (const spell_argument& entry : std::span(spell.meta, spell.meta_count)) inspect(entry.value);
      request.spell = spell.name.hash;
      const spell_refusal* refusal = nullptr;
      spell_explain(world_, &request, &refusal);
      spell_preview_cooldown(world_, &request, nullptr, nullptr);
      for (const spell_parameter& declared : std::span(spell.values, spell.value_count)) {
        spell_value value = {};
        if (spell_preview_value(world_, &request, spell_name_of(declared.name), &value) == SPELL_OK) inspect(value);
      }
    }
    require(checksum() == before, "questions change nothing");
  }

  uint64_t checksum() {
    uint64_t checksum = 0;
    require(spell_checksum(world_, &checksum) == SPELL_OK, "a world has a checksum");
    return checksum;
  }

  void save_and_load(decltype(spell_save)* write_save) {
    Buffer save;
    const uint64_t before = checksum();
    require(write_save(world_, append, &save) == SPELL_OK, "a world can be saved");
    keep_seed("save", save);
    const bool is_loaded = load(save);
    require(is_loaded, "a world loads its own save", spell_last_error(world_));
    require(checksum() == before, "saving and loading changes nothing");
  }

  void close() {
    spell_world_close(world_);
    const spell_world_info& left = *spell_inspect(world_);
    require(left.casts + left.strands + left.things + left.listeners + left.memory == 0,
            "a closed world holds nothing");
  }

  spell_pack* pack_;
  spell_world* world_ = nullptr;
};

}  // namespace

void play_pack(Bytes pack) {
  const OpenPack opened = open(pack);
  if (opened == nullptr) return;
  keep_seed("pack", pack);
  Game(opened.get()).play();
}

void play_save(Bytes save) {
  // The save's own spells say which ops to bind.
  Bytes sections;
  read_file(save, FileKind::Save, sections);
  ByteReader spells = find_section(sections, static_cast<uint64_t>(SaveSection::Spells));
  const OpenPack opened = open(spells.raw(spells.remaining()));
  Game game(opened.get());
  if (game.load(save)) game.play();
}

void play_recording(Bytes recording) {
  spell_message error;
  replay(recording, error);
}

void keep_seeds_in(const char* folder) { seed_folder = folder; }

}  // namespace spellvm::fuzz
