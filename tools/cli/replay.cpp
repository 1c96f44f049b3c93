#include <spellvm/state.h>

#include "tools/cli/commands.h"
#include "tools/files/files.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tools {

Exit replay(const ReplayOptions& options) {
  const std::string recording = Files().read(options.file);
  const std::unique_ptr<Timeline> timeline = make_printed_timeline(options.json);

  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  config.listener = Timeline::listener;
  config.user = timeline.get();
  uint64_t tick = 0;
  spell_message error;
  const spell_status status = spell_replay(recording.data(), recording.size(), &config, &tick, &error);
  timeline->flush();

  if (status == SPELL_OK) return timeline->error_count() == 0 ? Exit::Success : Exit::Errors;
  const std::string how_far = tick == 0 ? "" : " (replayed up to tick " + std::to_string(tick) + ")";
  throw Failure(Exit::Errors, options.file + ": " + error.text + (status == SPELL_OUT_OF_STEP ? "" : how_far));
}

}  // namespace spellvm::tools
