// Traces a world. It runs the spells by the interpreter's own general path, one instruction at a time, and only looks
// on between them. So a traced world does just what any other would, and spends the same budget.
#pragma once

#include <spellvm/state.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/syntax/host.h"
#include "stdlib/arena/runner.h"
#include "tools/play/trace/trace.h"

namespace spellvm::tools {

struct TraceOptions {
  std::string only_spell = {};  // If it is empty, all are traced.
  bool keeps_moments = false;

  // The names of a game's own events and of their fields. The standard ones, and those that spells use, are known.
  std::vector<std::string> event_names = {};

  // It gets each line that the plain timeline lacks, before that timeline hears the next notice.
  std::function<void(const TraceLine&)> show = {};
};

// Gives the names of the host's events and of their fields.
std::vector<std::string> names_in_events(const compiler::Host& host);

class Tracer {
 public:
  explicit Tracer(TraceOptions options);
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  // Traces the runner's world and its scene's actions. The tracer must outlive the runner.
  void follow(arena::Runner& runner);

  // Does what spell_replay() does, and traces it.
  spell_status replay(std::string_view recording, const spell_replay_config& config, uint64_t& tick,
                      spell_message& error);

  // The world's listener must pass on every notice, before any timeline that shows the trace hears it.
  void hear(const spell_notice& notice) noexcept;

  // Shows the lines that are still open, and throws what could not be thrown through the VM.
  void flush();

  // Whether the spell that the options name has run, or has been tried.
  bool has_met_the_spell() const;

  const Trace& trace() const;

 private:
  class Observing;
  std::unique_ptr<Observing> observing_;
};

}  // namespace spellvm::tools
