// A game that does anything that the API allows, at random, from inside its callbacks too. It ends the program as soon
// as the VM breaks a promise.
#pragma once

#include <spellvm/spellvm.h>

#include <deque>
#include <initializer_list>
#include <map>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace spellvm::tests {

// All that the game remembers, its dice included. Copied with a snapshot and assigned with the restore, it makes the
// game do just the same again.
struct GameState {
  struct Thing {
    spell_name op = 0;
    spell_cast_id cast = 0;
    uint64_t host_value = 0;
    bool may_be_kept = false;        // A `keep` step may take it from its cast, and the game does not hear of that.
    bool release_has_begun = false;  // The listener has heard of it, so the callback comes whatever it reports.
  };

  std::mt19937_64 dice;
  uint64_t digest = 0;  // Of every callback and every status so far.
  uint64_t latest_id = 0;

  std::vector<spell_entity> units;
  std::set<spell_entity> dead;
  std::vector<spell_cast_id> recent_casts;
  std::vector<spell_handle_id> recent_handles;
  std::vector<spell_entity> recent_objects;

  // The ledger: what the VM has yet to release, by its type and id.
  std::map<std::pair<spell_type, uint64_t>, Thing> things;
  // Until a queued removal has run, the entity may still be released.
  std::set<spell_entity> removals_queued;
};

class RandomGame {
 public:
  RandomGame(uint64_t seed, std::vector<spell_pack*> packs);

  // Creates the world and loads the first pack. The config's engine and user pointer are the game's to set.
  void open(spell_config config);

  // Binds the pack's own ops, and some of the standard ones, by name. Then loads it.
  void load_pack(spell_pack* pack);
  void listen(uint32_t kinds);

  // A few calls of the API, a tick, and an audit.
  void play_frame();

  // Checks that the world owns just what the ledger says.
  void audit();
  size_t things_to_be_released() const;

  uint32_t roll(size_t sides) { return static_cast<uint32_t>(state.dice() % sides); }
  bool one_in(uint32_t count) { return roll(count) == 0; }

  template <typename T>
  T any_of(std::initializer_list<T> choices) {
    return choices.begin()[roll(choices.size())];
  }

  void require(bool holds, const std::string& promise) const;

  // Requires the status to be SPELL_OK, or one of the others that are given, and the runtime's invariants to hold.
  spell_status expect(const char* call, spell_status status, std::initializer_list<spell_status> others = {});

  spell_world* world = nullptr;
  GameState state;
  size_t remembered = 0;  // How often spell_remember() has been called.

 private:
  // ---- callbacks.cpp ----
  static spell_engine engine();
  static void bound_callback(void* user, spell_call* call, const spell_value* args, uint32_t count);
  static void hear(void* user, const spell_notice* notice);
  bool enter_callback(spell_call* call);
  uint64_t make_handle(spell_call* call, std::string_view label);
  spell_entity make_object(spell_call* call, std::string_view label);
  void release(spell_call* call, const spell_release_args& args);
  double answer_number(spell_call* call);

  // ---- calls.cpp ----
  void maybe_call_from_callback(spell_cast_id running);
  void make_any_call(spell_cast_id running);
  void cast();
  void send();
  void end_something(spell_cast_id cast);
  void remove_entity(spell_entity entity);
  void expect_no_release(spell_type type, uint64_t id);
  void act_for_cast(spell_cast_id cast);
  static void visit(void* user, const spell_cast_info* info);
  void inspect(spell_cast_id cast);
  void ask(spell_cast_id cast);
  void set_time_rate();
  void try_whole_world_call();
  spell_request any_request(spell_field& param);
  spell_value any_value(spell_type type);
  spell_entity any_entity();
  uint64_t one_of_latest(const std::vector<uint64_t>& ids);
  const spell_spell_info& any_spell();

  // With TRACE in the environment, it also prints them.
  void note(const char* what, std::initializer_list<uint64_t> values);

  struct Binding {
    RandomGame* game;
    const spell_signature* signature;
  };

  uint64_t seed_;
  std::vector<spell_pack*> packs_;
  std::deque<Binding> bindings_;
  std::deque<std::vector<spell_value>> list_items_;  // These last until the frame ends.
  int callback_depth_ = 0;
  int calls_left_ = 0;  // For callbacks in this frame, so that no chain of them is endless.
};

}  // namespace spellvm::tests
