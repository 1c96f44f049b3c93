// bench-hostile PACK RUNS WORLD_MIB CASTS_PER_TICK MOST_TICKS
//
// Runs the pack's spell `main`, and prints its worst tick and the most memory that the world really held. The guards
// are the default ones, but for the world's memory. With 0 for CASTS_PER_TICK, the spell is cast once. A run ends a few
// ticks after a spell logs "ready" or a cast is refused for lack of memory, or when no cast is left.
#include <spellvm/spellvm.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

namespace spellvm::bench {
namespace {

constexpr uint32_t kTicksOnceReady = 5;

// A runtime that breaks its promises must not take the machine with it.
constexpr double kMostSeconds = 10;
constexpr size_t kMostTimesTheGuard = 5;

struct Options {
  int runs;
  size_t world_memory;
  uint32_t casts_per_tick;
  uint32_t most_ticks;
};

struct Tick {
  double seconds;
  uint64_t instructions;
};

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

class Run {
 public:
  Run(spell_pack* pack, const Options& options) : options_(options) {
    spell_config config;
    spell_config_init(&config, sizeof config);
    config.world_memory = options.world_memory;
    config.allocator = {allocate, free, this};
    check(spell_world_create(&config, &world_, nullptr));
    check(spell_listen(world_, SPELL_NOTICE_LOG | SPELL_NOTICE_ERROR, hear, this));
    for (uint32_t index = 0; const spell_signature* signature = spell_pack_import(pack, index); ++index) {
      check(spell_bind(world_, signature, callback_for(*signature), this));
    }
    check(spell_load_pack(world_, pack));
    loaded_code_ = held_;
  }
  ~Run() { spell_world_destroy(world_); }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  std::vector<Tick> play() {
    std::vector<Tick> ticks;
    const double deadline = processor_seconds() + kMostSeconds;
    for (uint32_t ticks_ready = 0; ticks_ready < kTicksOnceReady && ticks.size() < options_.most_ticks;) {
      const double start = processor_seconds();
      check(spell_tick(world_, 1.0 / 60));
      cast(std::max(options_.casts_per_tick, ticks.empty() ? 1U : 0U));
      const double end = processor_seconds();
      const spell_world_info& info = *spell_inspect(world_);
      ticks.push_back({end - start, info.instructions});
      if (is_ready) ++ticks_ready;
      if (info.casts + options_.casts_per_tick == 0 || end > deadline) break;
      if (most_held() > kMostTimesTheGuard * options_.world_memory) break;
    }
    return ticks;
  }

  size_t most_held() const { return std::max(most_held_, loaded_code_) - loaded_code_; }

  bool is_ready = false;
  std::string first_error;

 private:
  static Run& of(void* user) { return *static_cast<Run*>(user); }

  static void* allocate(void* user, size_t size) {
    Run& run = of(user);
    run.held_ += size;
    if (run.loaded_code_ != 0) run.most_held_ = std::max(run.most_held_, run.held_);
    return std::malloc(size);
  }

  static void free(void* user, void* memory, size_t size) {
    of(user).held_ -= size;
    std::free(memory);
  }

  static void hear(void* user, const spell_notice* notice) {
    Run& run = of(user);
    if (notice->kind == SPELL_NOTICE_LOG) {
      run.is_ready = run.is_ready || notice->text_length > 0;
    } else if (run.first_error.empty()) {
      run.first_error = notice->text;
    }
  }

  // An entity or a string is always a new one. A list of entities is as long as the last argument says.
  static spell_callback callback_for(const spell_signature& signature) {
    switch (signature.returns) {
      case SPELL_ENTITY: return give_entity;
      case SPELL_STRING: return give_string;
      case SPELL_LIST | SPELL_ENTITY: return give_entities;
      default: return [](void*, spell_call*, const spell_value*, uint32_t) {};
    }
  }

  static void give_entity(void* user, spell_call* call, const spell_value*, uint32_t) {
    spell_value result{};
    result.type = SPELL_ENTITY;
    result.id = ++of(user).latest_id_;
    spell_return(call, &result);
  }

  static void give_string(void* user, spell_call* call, const spell_value*, uint32_t) {
    const std::string text = "a string from the game, number " + std::to_string(++of(user).latest_id_);
    spell_value result{};
    result.type = SPELL_STRING;
    result.text = text.data();
    result.count = text.size();
    spell_return(call, &result);
  }

  static void give_entities(void* user, spell_call* call, const spell_value* args, uint32_t count) {
    std::vector<spell_entity>& entities = of(user).entities_;
    entities.resize(static_cast<size_t>(args[count - 1].number), 1);
    spell_return_entities(call, entities.data(), entities.size());
  }

  void cast(uint32_t count) {
    spell_request request;
    spell_request_init(&request, sizeof request);
    request.spell = spell_name_of("main");
    for (; count > 0; --count) {
      request.caster = ++latest_id_;
      request.target = ++latest_id_;
      if (spell_cast(world_, &request, nullptr) == SPELL_REFUSED_LIMIT) is_ready = true;
    }
  }

  void check(spell_status status) const {
    if (status != SPELL_OK) throw std::runtime_error(spell_last_error(world_));
  }

  Options options_;
  spell_world* world_ = nullptr;
  size_t held_ = 0;
  size_t most_held_ = 0;
  size_t loaded_code_ = 0;
  uint64_t latest_id_ = 0;
  std::vector<spell_entity> entities_;
};

// A tick has some work that no instruction causes. So one that counts less than a family's budget is taken to have
// counted that much.
double seconds_for_an_instruction(const Tick& tick) {
  spell_config defaults;
  spell_config_init(&defaults, sizeof defaults);
  return tick.seconds / static_cast<double>(std::max(tick.instructions, defaults.family_instructions));
}

// Every run does just the same, and noise only adds time. So each tick's least time counts.
void measure(spell_pack* pack, const Options& options) {
  std::vector<Tick> least;
  for (int number = 1;; ++number) {
    Run run(pack, options);
    const std::vector<Tick> ticks = run.play();
    if (least.empty()) least = ticks;
    least.resize(std::min(least.size(), ticks.size()));
    for (size_t i = 0; i < least.size(); ++i) least[i].seconds = std::min(least[i].seconds, ticks[i].seconds);
    if (number < options.runs && processor_seconds() < kMostSeconds / 4) continue;

    const auto worst = std::max_element(least.begin(), least.end(), [](const Tick& a, const Tick& b) {
      return seconds_for_an_instruction(a) < seconds_for_an_instruction(b);
    });
    std::cout << "cost=" << seconds_for_an_instruction(*worst) << " tick=" << worst - least.begin()
              << " seconds=" << worst->seconds << " instructions=" << worst->instructions << " held=" << run.most_held()
              << " ready=" << run.is_ready << '\n'
              << run.first_error << '\n';
    return;
  }
}

}  // namespace
}  // namespace spellvm::bench

int main(int argc, char** argv) {
  try {
    if (argc != 6) throw std::runtime_error("usage: PACK RUNS WORLD_MIB CASTS_PER_TICK MOST_TICKS");
    std::ifstream file(argv[1], std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    spell_pack* pack = nullptr;
    spell_message error;
    if (spell_pack_open(bytes.data(), bytes.size(), nullptr, &pack, &error) != SPELL_OK) {
      throw std::runtime_error(error.text);
    }
    const auto world_memory = static_cast<size_t>(std::stod(argv[3]) * (1 << 20));
    spellvm::bench::measure(pack, {std::stoi(argv[2]), world_memory, static_cast<uint32_t>(std::stoul(argv[4])),
                                   static_cast<uint32_t>(std::stoul(argv[5]))});
    spell_pack_close(pack);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 1;
  }
}
