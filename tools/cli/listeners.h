// All that hears a run or a replay.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/pages/run_page.h"
#include "tools/play/trace/tracer.h"

namespace spellvm::tools {

constexpr std::string_view kTraceIsNotInJson = "note: --trace adds nothing to the JSON timeline\n";

struct Listeners {
  // `trace` is the value of --trace, which is empty for all spells. `event_names` are as for TraceOptions.
  Listeners(bool json, const std::optional<std::string>& trace, std::vector<std::string> event_names);

  // A spell_listener, whose user pointer is a Listeners.
  static void listener(void* user, const spell_notice* notice);

  void flush();
  // Flushes, and says on standard error if the one spell to trace never ran.
  void finish();

  std::string traced_spell;
  std::unique_ptr<Timeline> timeline;  // It is printed.
  std::unique_ptr<Tracer> tracer;
  std::unique_ptr<RunPage> page;
};

}  // namespace spellvm::tools
