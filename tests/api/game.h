// A small game for the tests of the C API. It checks that every thing is released once, that no memory leaks, and that
// the runtime's invariants hold after each of its calls.
#pragma once

#include <spellvm/spellvm.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace spellvm::test {

using File = std::string;
using Spells = std::map<std::string, std::string>;  // Name to JSON, with ` for ".
using Words = std::vector<std::string>;

constexpr spell_entity kHero = 1;
constexpr spell_entity kOgre = 2;
constexpr spell_entity kTroll = 3;

File compile(const Spells& spells, const std::string& host = "{}");
File read_file(const std::string& path);
int32_t append_to_file(void* file, const void* bytes, size_t size);

// The spells of tests/fixtures/spells, which is where the tests run.
const File& siege_pack();
// Those of tests/fixtures/kit.
const File& kit_pack();

bool contains(const std::string& text, const std::string& part);
spell_config default_config();
spell_value number(double value);
spell_value entity(spell_entity id);
spell_value text(const char* value);
spell_field field(const char* name, const spell_value& value);
spell_request request(const char* spell, spell_entity caster = kHero, spell_entity target = kOgre);

// An allocator that keeps count, and can fail.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  spell_allocator allocator();
  size_t held() const;

  size_t requests = 0;
  std::function<bool(size_t request)> fails;
  std::map<void*, size_t> blocks;
};

enum class Place { Op, Query, Alive, Release, Listener };

class Game {
 public:
  explicit Game(spell_config config = default_config());
  explicit Game(const File& pack, const spell_config& config = default_config());
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  spell_status load_pack(const File& pack);
  spell_status load(const File& save);
  spell_status try_cast(const char* spell, spell_entity caster = kHero);
  spell_cast_id cast(const char* spell, spell_entity caster = kHero);
  void tick(int count = 1, double seconds = 0.125);
  spell_status remove(spell_entity gone);
  double send_damage(spell_entity to, double amount);  // Gives what the handlers left of it.
  double var(spell_cast_id id, const char* name);
  uint64_t checksum();
  File save();
  const spell_world_info& info();
  std::string error() const;

  // Agrees with the VM on what exists, as a game must after time was turned back.
  void adopt_things();

  // Runs inside each callback. The call is null for the listener.
  void visit(Place place, spell_call* call);
  uint64_t make_thing(spell_call* call);

  Memory memory;
  spell_status creation = SPELL_OK;
  spell_world* world = nullptr;  // Null only if the config's allocator failed.
  std::function<void(Place, spell_call*)> inside;

  std::set<spell_entity> dead;
  std::set<uint64_t> things;
  uint64_t last_thing = 100;
  std::vector<double> damage;
  std::vector<spell_release_args> releases;
  std::vector<spell_outcome> outcomes;
  std::vector<spell_status> refusals;
  Words logs;
  Words errors;

 private:
  // Checks the runtime's invariants after a call, and passes its status on.
  spell_status validated(spell_status status) const;
};

// Leaves sieges and an ember half done, with a command queued. The files in tests/fixtures hold this.
void begin_siege(Game& game);
// The same for the kit, with ties, time rates, spent charges and casts in variables.
void begin_kit(Game& game);

}  // namespace spellvm::test
