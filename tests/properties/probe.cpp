// Plays scenes for the tests in this folder: probe MODE GUARDS SCENE...
// The modes are trace, checksums, calls, calls-with-listener, questions, interrupt and rewind. The mode open takes
// packs instead.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/properties/guards.h"
#include "tests/properties/ledger.h"
#include "tests/properties/questions.h"
#include "tests/properties/spy.h"
#include "tools/files/project.h"
#include "tools/play/bytes.h"
#include "tools/play/rollback.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tests {
namespace {

// How long a world goes on after an interruption, before it is closed.
constexpr int kTicksAfterwards = 12;

std::unique_ptr<tools::Timeline> timeline_into(std::string& lines) {
  return tools::make_json_timeline([&lines](std::string_view more) { lines += more; });
}

// Prints the timeline, with the budget's pauses and a line for the state after each tick.
void trace(const tools::Project& project) {
  struct Audience {
    Ledger ledger;
    std::unique_ptr<tools::Timeline> timeline;
    int pauses = 0;
  };
  std::string lines;
  arena::Runner runner(project.scene, project.pack.get());
  Audience audience{Ledger(runner), timeline_into(lines)};
  const spell_listener listener = [](void* user, const spell_notice* notice) {
    Audience& hearers = *static_cast<Audience*>(user);
    hearers.ledger.hear(*notice);
    hearers.timeline->hear(*notice);
    if (notice->kind == SPELL_NOTICE_PAUSE) ++hearers.pauses;
  };
  runner.listen(SPELL_NOTICES_ALL, listener, &audience);

  const auto report = [&] {
    audience.timeline->flush();
    uint64_t checksum = 0;
    runner.require(spell_checksum(runner.world(), &checksum));
    const spell_world_info& info = *spell_inspect(runner.world());
    std::printf(R"(%s{"type":"state","checksum":%s,"instructions":%s,"casts":%s,"pauses":%d})"
                "\n",
                std::exchange(lines, {}).c_str(), std::to_string(checksum).c_str(),
                std::to_string(info.instructions).c_str(), std::to_string(info.casts).c_str(),
                std::exchange(audience.pauses, 0));
    audience.ledger.audit();
  };
  while (!runner.done()) {
    runner.step();
    report();
  }
  runner.close();
  report();
}

void print_checksum(arena::Runner& runner) {
  uint64_t checksum = 0;
  runner.require(spell_checksum(runner.world(), &checksum));
  std::puts(std::to_string(checksum).c_str());
}

void print_checksums(const tools::Project& project, bool listens) {
  arena::Runner runner(project.scene, project.pack.get());
  const spell_listener ignore = [](void*, const spell_notice*) {};
  if (listens) runner.listen(SPELL_NOTICES_ALL, ignore, nullptr);
  while (!runner.done()) {
    runner.step();
    print_checksum(runner);
  }
  runner.close();
}

// Prints the names of the spells on one line, and then the checksum after each tick's questions.
void ask_at_every_tick(const tools::Project& project) {
  for (uint32_t index = 0; const spell_spell_info* spell = spell_pack_spell(project.pack.get(), index); ++index) {
    std::printf("%s ", spell->name.text);
  }
  std::puts("");
  arena::Runner runner(project.scene, project.pack.get());
  // The arena numbers its units from 1. The first three are enough to be asked about as casters and as targets.
  const spell_entity units[] = {1, 2, 3};
  while (!runner.done()) {
    runner.step();
    ask_everything(runner.world(), units);
    print_checksum(runner);
  }
  runner.close();
}

// At every tick, tries in turn to cancel each live cast, to remove each caster and target, and to freeze them all.
class Interrupter {
 public:
  explicit Interrupter(const tools::Project& project) : runner_(project.scene, project.pack.get()), ledger_(runner_) {
    runner_.listen(SPELL_NOTICES_ALL, Ledger::listener, &ledger_);
    runner_.require(spell_snapshot_create(runner_.world(), &snapshot_));
  }
  ~Interrupter() { spell_snapshot_destroy(snapshot_); }
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;

  // Returns how many interruptions it tried.
  int run() {
    while (!runner_.done()) {
      runner_.step();
      ledger_.audit();
      interrupt_now();
    }
    close();
    return attempts_;
  }

 private:
  void interrupt_now() {
    runner_.require(spell_snapshot_take(runner_.world(), snapshot_));
    std::set<spell_entity> entities;
    const auto casts = ledger_.live_casts();
    for (const auto& cast : casts) {
      entities.insert({cast.second.caster, cast.second.target});
      attempt("cancelling cast " + std::to_string(cast.first), [&] { cancel(cast.first); });
    }
    for (const spell_entity entity : entities) {
      if (!runner_.arena().is_alive(entity)) continue;
      attempt("removing entity " + std::to_string(entity), [&] { runner_.arena().remove(entity); });
    }
    if (!entities.empty()) {
      attempt("freezing them all", [&] {
        for (const spell_entity entity : entities) spell_set_time_rate(runner_.world(), entity, 0);
      });
    }
  }

  template <typename Interruption>
  void attempt(const std::string& what, Interruption interrupt) {
    const uint64_t tick = spell_inspect(runner_.world())->tick;
    arena::Runner::Checkpoint checkpoint = runner_.checkpoint();
    const Ledger before = ledger_;
    try {
      interrupt();
      ledger_.audit();
      for (int count = 0; count < kTicksAfterwards && !runner_.done(); ++count) {
        runner_.step();
        ledger_.audit();
      }
      close();
    } catch (const std::runtime_error& fault) {
      throw std::runtime_error("after " + what + " at tick " + std::to_string(tick) + ": " + fault.what());
    }
    runner_.require(spell_snapshot_restore(runner_.world(), snapshot_));
    runner_.restore(std::move(checkpoint));
    ledger_ = before;
    ++attempts_;
  }

  void cancel(spell_cast_id cast) {
    runner_.require(spell_cancel(runner_.world(), cast));
    if (ledger_.live_casts().contains(cast)) throw std::runtime_error("the cast is still live");
  }

  void close() {
    runner_.close();
    ledger_.audit();
    if (!ledger_.live_casts().empty()) throw std::runtime_error("a cast outlived its world");
  }

  arena::Runner runner_;
  Ledger ledger_;
  spell_snapshot* snapshot_ = nullptr;
  int attempts_ = 0;
};

// Records with a checksum at every tick, and replays.
void check_replay(const tools::Project& project) {
  std::string played;
  std::string recording;
  const auto timeline = timeline_into(played);
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICES_ALL, tools::Timeline::listener, timeline.get());
  runner.require(spell_record_start(runner.world(), 1, tools::append_to_string, &recording));
  runner.run();
  runner.require(spell_record_stop(runner.world()));
  timeline->flush();

  std::string replayed;
  const auto second_timeline = timeline_into(replayed);
  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  config.listener = tools::Timeline::listener;
  config.user = second_timeline.get();
  spell_message error;
  if (spell_replay(recording.data(), recording.size(), &config, nullptr, &error) != SPELL_OK) {
    throw std::runtime_error(error.text);
  }
  second_timeline->flush();
  if (replayed != played) throw std::runtime_error("the replay has another timeline");
}

// Prints whether the runtime accepts the pack, and if not, why.
void open_pack(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  spell_pack* pack = nullptr;
  spell_message error;
  const spell_status status = spell_pack_open(bytes.data(), bytes.size(), nullptr, &pack, &error);
  std::printf("%s%s%s\n", spell_status_name(status), status == SPELL_OK ? "" : " ",
              status == SPELL_OK ? "" : error.text);
  spell_pack_close(pack);
}

void probe(const std::string& mode, const std::string& path) {
  if (mode == "open") return open_pack(path);
  tools::Files files;
  const tools::Project project = tools::load_project(files, {{}, path, ""});
  project.require_no_errors();
  if (mode == "trace") {
    trace(project);
  } else if (mode == "checksums") {
    print_checksums(project, false);
  } else if (mode == "calls" || mode == "calls-with-listener") {
    start_spying();
    print_checksums(project, mode == "calls-with-listener");
  } else if (mode == "questions") {
    ask_at_every_tick(project);
  } else if (mode == "interrupt") {
    std::printf("%d\n", Interrupter(project).run());
  } else if (mode == "rewind") {
    tools::check_rollback(project.scene, project.pack.get());
    check_replay(project);
  } else {
    throw std::runtime_error("no such mode");
  }
}

}  // namespace
}  // namespace spellvm::tests

// An empty line follows each scene's output.
int main(int argc, char** argv) {
  int status = argc > 3 ? 0 : 2;
  for (int index = 3; index < argc; ++index) {
    try {
      spellvm::tests::use_guards(argv[2]);
      spellvm::tests::probe(argv[1], argv[index]);
    } catch (const std::exception& fault) {
      std::fprintf(stderr, "%s: %s\n", argv[index], fault.what());
      status = 1;
    }
    std::puts("");
    std::fflush(stdout);
  }
  return status;
}
