// random-host FIRST_SEED END_SEED PACK...
//
// Plays a session of a RandomGame for each seed, with random guards, and between frames makes the calls that act on the
// whole world. Each pack is another version of the same spells. TRACE=1 prints every call.
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>

#include "tests/properties/random_host/game.h"

namespace spellvm::tests {
namespace {

constexpr int kRounds = 40;
constexpr uint32_t kUndoDepth = 3;

int32_t append(void* file, const void* bytes, size_t size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
  return 1;
}

class Session {
 public:
  Session(uint64_t seed, const std::vector<spell_pack*>& packs) : game_(seed, packs), packs_(packs), dice_(~seed) {
    game_.open(random_config());
    game_.expect("snapshot_create", spell_snapshot_create(game_.world, &snapshot_));
  }

  void play() {
    const uint32_t recording_starts = roll(8);
    for (uint32_t round = 0; round < kRounds; ++round) {
      // Every other session has no recording, which could hide a fault of the quicker paths.
      if (round == recording_starts && roll(2) == 0) start_recording();
      game_.play_frame();
      act_on_whole_world();
    }
    finish();
  }

 private:
  // The game and the world at one time.
  struct Moment {
    GameState game;
    uint64_t checksum = 0;
    size_t remembered = 0;
  };

  // The session has dice of its own, since the game's go back with it.
  uint32_t roll(size_t sides) { return static_cast<uint32_t>(dice_() % sides); }

  spell_config random_config() {
    spell_config config;
    spell_config_init(&config, sizeof config);
    config.seed = roll(1000);
    config.undo_depth = kUndoDepth;
    config.family_instructions = game_.any_of({40, 300, 2000, 2000});
    config.world_instructions = game_.any_of({150, 20'000, 20'000});
    config.runaway_ticks = game_.any_of({2, 8});
    config.family_casts = game_.any_of({2, 20});
    if (game_.one_in(4)) config.cast_memory = game_.any_of({1200, 3000});
    if (game_.one_in(4)) config.world_memory = game_.any_of({3000, 8000});
    if (game_.one_in(4)) config.call_depth = game_.any_of({1, 3});
    if (game_.one_in(4)) config.nesting = game_.any_of({1, 2, 4});
    if (game_.one_in(4)) config.strands = game_.any_of({1, 4});
    if (game_.one_in(4)) config.things = game_.any_of({1, 3});
    config.keep_latest_ops = roll(2);
    config.allocator.user = &bytes_held_;
    config.allocator.allocate = [](void* held, size_t size) {
      *static_cast<size_t*>(held) += size;
      return std::malloc(size);
    };
    config.allocator.free = [](void* held, void* memory, size_t size) {
      *static_cast<size_t*>(held) -= size;
      std::free(memory);
    };
    return config;
  }

  void act_on_whole_world() {
    switch (roll(16)) {
      case 0: game_.load_pack(packs_[roll(packs_.size())]); break;
      case 1:
        game_.listen(game_.any_of<uint32_t>({0, SPELL_NOTICE_ERROR, SPELL_NOTICES_USUAL, SPELL_NOTICES_ALL}));
        break;
      case 2: take_snapshot(); break;
      case 3: restore_snapshot(); break;
      case 4: save(); break;
      case 5: load(); break;
      case 6: mark(); break;
      case 7: undo(); break;
      case 8: play_twice(&Session::take_snapshot, &Session::restore_snapshot); break;
      case 9: play_twice(&Session::save, &Session::load); break;
      case 10: play_twice(&Session::save_lean, &Session::load_lean); break;
      case 11: unload(); break;
      default: break;
    }
  }

  Moment now() {
    uint64_t checksum = 0;
    game_.require(spell_checksum(game_.world, &checksum) == SPELL_OK, "a world has a checksum");
    return {game_.state, checksum, game_.remembered};
  }

  void arrive_at(const Moment& moment) {
    game_.state = moment.game;
    game_.require(now().checksum == moment.checksum, "going back to a moment brings back its checksum");
  }

  void take_snapshot() {
    game_.expect("snapshot_take", spell_snapshot_take(game_.world, snapshot_));
    at_snapshot_ = now();
  }

  void restore_snapshot() {
    if (!at_snapshot_) return;
    game_.expect("snapshot_restore", spell_snapshot_restore(game_.world, snapshot_));
    marks_.clear();
    arrive_at(*at_snapshot_);
  }

  void save() {
    save_.clear();
    game_.expect("save", spell_save(game_.world, append, &save_));
    at_save_ = now();
  }

  void load() {
    if (!at_save_) return;
    game_.expect("load", spell_load(game_.world, save_.data(), save_.size()));
    marks_.clear();
    arrive_at(*at_save_);
  }

  // A lean save is only good until the spells change, so it is not kept.
  void save_lean() {
    save_.clear();
    game_.expect("save_lean", spell_save_lean(game_.world, append, &save_));
    at_save_ = now();
  }

  void load_lean() {
    load();
    at_save_.reset();
  }

  void unload() {
    const spell_name spell = spell_pack_spell(packs_.front(), roll(3))->name.hash;
    game_.expect("unload", spell_unload(game_.world, spell, roll(2)), {SPELL_NOT_FOUND});
    game_.play_frame();
    game_.load_pack(packs_[roll(packs_.size())]);
  }

  void mark() {
    game_.expect("mark", spell_mark(game_.world));
    if (marks_.size() == kUndoDepth) marks_.pop_front();
    marks_.push_back(now());
  }

  // The game remembers a count that rises by one each time, so undo must give back each value since the mark in turn.
  void undo() {
    const spell_undo_callback count_down = [](void* user, const void* bytes, size_t size) {
      RandomGame& game = *static_cast<RandomGame*>(user);
      --game.remembered;
      game.require(size == sizeof game.remembered && std::memcmp(bytes, &game.remembered, size) == 0,
                   "undo gives back what was remembered, the newest first");
    };
    const spell_status status = spell_undo(game_.world, count_down, &game_);
    game_.expect("undo", status, {SPELL_NOT_FOUND});
    game_.require((status == SPELL_NOT_FOUND) == marks_.empty(), "undo works just when there is a mark");
    if (marks_.empty()) return;
    game_.require(game_.remembered == marks_.back().remembered, "undo gives back all that was remembered");
    arrive_at(marks_.back());
    marks_.pop_back();
  }

  void play_twice(void (Session::*keep)(), void (Session::*go_back)()) {
    const uint32_t frames = 1 + roll(4);
    const auto play_frames = [&] {
      for (uint32_t frame = 0; frame < frames; ++frame) game_.play_frame();
      return now();
    };
    (this->*keep)();
    const Moment first = play_frames();
    (this->*go_back)();
    const Moment second = play_frames();
    game_.require(first.game.digest == second.game.digest, "frames that are played again make the same calls");
    game_.require(first.checksum == second.checksum, "frames that are played again end with the same checksum");
  }

  void start_recording() { game_.expect("record_start", spell_record_start(game_.world, 1, append, &recording_)); }

  void finish() {
    if (roll(2) == 0) {
      game_.expect("world_close", spell_world_close(game_.world));
      game_.audit();
      game_.require(spell_inspect(game_.world)->casts == 0, "no cast outlives the closing of its world");
    }
    game_.require(spell_world_destroy(game_.world) == SPELL_OK, "a world can be destroyed");
    spell_snapshot_destroy(snapshot_);
    game_.require(game_.things_to_be_released() == 0, "every thing is released");
    game_.require(bytes_held_ == 0, "all memory is freed");
    if (recording_.empty()) return;

    spell_replay_config config;
    spell_replay_config_init(&config, sizeof config);
    if (roll(2) == 0) config.listener = [](void*, const spell_notice*) {};
    spell_message error{};
    const spell_status status = spell_replay(recording_.data(), recording_.size(), &config, nullptr, &error);
    game_.require(status == SPELL_OK, std::string("a faithful recording replays (") + error.text + ")");
  }

  RandomGame game_;
  std::vector<spell_pack*> packs_;
  std::mt19937_64 dice_;
  size_t bytes_held_ = 0;
  spell_snapshot* snapshot_ = nullptr;
  std::optional<Moment> at_snapshot_;
  std::string save_;
  std::optional<Moment> at_save_;
  std::deque<Moment> marks_;
  std::string recording_;
};

spell_pack* open_pack(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  spell_pack* pack = nullptr;
  spell_message error;
  if (spell_pack_open(bytes.data(), bytes.size(), nullptr, &pack, &error) == SPELL_OK) return pack;
  std::cerr << path << ": " << error.text << '\n';
  std::exit(2);
}

}  // namespace
}  // namespace spellvm::tests

int main(int argc, char** argv) {
  if (argc < 4) {
    std::cerr << "usage: random-host FIRST_SEED END_SEED PACK...\n";
    return 2;
  }
  std::vector<spell_pack*> packs;
  for (int index = 3; index < argc; ++index) packs.push_back(spellvm::tests::open_pack(argv[index]));
  for (uint64_t seed = std::stoull(argv[1]); seed < std::stoull(argv[2]); ++seed) {
    spellvm::tests::Session(seed, packs).play();
  }
  for (spell_pack* pack : packs) spell_pack_close(pack);
  return 0;
}
