#include "tools/play/rollback.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_format.h>

#include <stdexcept>
#include <utility>

#include "stdlib/arena/runner.h"
#include "tools/play/bytes.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tools {
namespace {

// What must be the same, whichever way a tick was reached.
struct TickResult {
  uint64_t checksum = 0;
  std::string lines;
};

// A runner with a timeline of its own.
class Playthrough {
 public:
  Playthrough(const arena::Scene& scene, spell_pack* pack) : runner_(scene, pack) { set_muted(false); }

  arena::Runner& runner() { return runner_; }

  // Going back is no part of the story, so a rewind gets no line.
  void set_muted(bool muted) {
    runner_.listen(SPELL_NOTICES_ALL & ~SPELL_NOTICE_REWIND, muted ? nullptr : Timeline::listener, timeline_.get());
  }

  // Of all that happened since the last call.
  TickResult result() {
    uint64_t checksum = 0;
    runner_.require(spell_checksum(runner_.world(), &checksum));
    timeline_->flush();
    return {checksum, std::exchange(lines_, {})};
  }

  TickResult step() {
    runner_.step();
    return result();
  }

  TickResult close() {
    runner_.close();
    return result();
  }

 private:
  std::string lines_;
  std::unique_ptr<Timeline> timeline_ = make_json_timeline([this](std::string_view lines) { lines_ += lines; });
  arena::Runner runner_;
};

void simulate_and_roll_back(Playthrough& play, spell_snapshot* snapshot) {
  arena::Runner& runner = play.runner();
  arena::Runner::Checkpoint checkpoint = runner.checkpoint();
  runner.require(spell_snapshot_take(runner.world(), snapshot));
  play.set_muted(true);
  runner.step();
  play.set_muted(false);
  runner.require(spell_snapshot_restore(runner.world(), snapshot));
  runner.restore(std::move(checkpoint));
}

void save_and_load(Playthrough& play) {
  std::string save;
  play.runner().require(spell_save(play.runner().world(), append_to_string, &save));
  play.runner().load_into_new_world(save);
}

std::string_view line_around(std::string_view lines, size_t offset) {
  if (offset == lines.size()) return "nothing";
  const size_t start = offset == 0 ? 0 : lines.rfind('\n', offset - 1) + 1;
  return lines.substr(start, lines.find('\n', offset) - start);
}

void require_same(const TickResult& straight, const TickResult& again, uint64_t tick, const char* way) {
  const std::string where = absl::StrFormat("tick %d differs when it is simulated from %s: ", tick, way);
  if (straight.lines != again.lines) {
    const auto differing = absl::c_mismatch(straight.lines, again.lines).first;
    const auto offset = static_cast<size_t>(differing - straight.lines.begin());
    throw std::runtime_error(where + std::string(line_around(straight.lines, offset)) + " became " +
                             std::string(line_around(again.lines, offset)));
  }
  if (straight.checksum != again.checksum) {
    throw std::runtime_error(where +
                             absl::StrFormat("the checksum %016x became %016x", straight.checksum, again.checksum));
  }
}

}  // namespace

void check_rollback(const arena::Scene& scene, spell_pack* pack) {
  Playthrough straight(scene, pack);
  Playthrough restored(scene, pack);
  Playthrough loaded(scene, pack);
  spell_snapshot* created = nullptr;
  restored.runner().require(spell_snapshot_create(restored.runner().world(), &created));
  const std::unique_ptr<spell_snapshot, void (*)(spell_snapshot*)> snapshot(created, spell_snapshot_destroy);

  const auto compare = [&](TickResult (Playthrough::*go_on)()) {
    const TickResult expected = (straight.*go_on)();
    const uint64_t tick = spell_inspect(straight.runner().world())->tick;
    require_same(expected, (restored.*go_on)(), tick, "a snapshot");
    save_and_load(loaded);
    require_same(expected, (loaded.*go_on)(), tick, "a save");
  };
  while (!straight.runner().done()) {
    simulate_and_roll_back(restored, snapshot.get());
    compare(&Playthrough::step);
  }
  compare(&Playthrough::close);
}

}  // namespace spellvm::tools
