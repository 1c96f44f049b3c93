#include <spellvm/state.h>

#include "tools/cli/commands.h"
#include "tools/cli/listeners.h"
#include "tools/files/files.h"

namespace spellvm::tools {

Exit replay(const ReplayOptions& options) {
  const std::string recording = Files().read(options.file);
  if (options.trace && options.json) print(kTraceIsNotInJson, stderr);
  Listeners listeners(options.json, options.trace, {});

  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  config.listener = Listeners::listener;
  config.user = &listeners;
  uint64_t tick = 0;
  spell_message error;
  const spell_status status = listeners.tracer
                                  ? listeners.tracer->replay(recording, config, tick, error)
                                  : spell_replay(recording.data(), recording.size(), &config, &tick, &error);
  listeners.finish();

  if (status == SPELL_OK) return listeners.timeline->error_count() == 0 ? Exit::Success : Exit::Errors;
  const std::string how_far = tick == 0 ? "" : " (replayed up to tick " + std::to_string(tick) + ")";
  throw Failure(Exit::Errors, options.file + ": " + error.text + (status == SPELL_OUT_OF_STEP ? "" : how_far));
}

}  // namespace spellvm::tools
