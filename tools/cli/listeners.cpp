#include "tools/cli/listeners.h"

#include "compiler/source/text.h"
#include "tools/cli/console.h"

namespace spellvm::tools {

Listeners::Listeners(bool json, const std::optional<std::string>& trace, std::vector<std::string> event_names)
    : traced_spell(trace.value_or("")), timeline(make_printed_timeline(json)) {
  if (!trace) return;
  const auto show = [printed = timeline.get()](const TraceLine& line) { printed->add(line); };
  tracer =
      std::make_unique<Tracer>(TraceOptions{.only_spell = *trace, .event_names = std::move(event_names), .show = show});
}

void Listeners::listener(void* user, const spell_notice* notice) {
  const Listeners& listeners = *static_cast<Listeners*>(user);
  if (listeners.tracer) listeners.tracer->hear(*notice);
  listeners.timeline->hear(*notice);
  if (listeners.page) listeners.page->hear(*notice);
}

void Listeners::flush() {
  if (tracer) tracer->flush();
  timeline->flush();
}

void Listeners::finish() {
  flush();
  flush_output();
  if (traced_spell.empty() || tracer->has_met_the_spell()) return;
  print("note: nothing cast " + compiler::harmless(compiler::in_quotes(traced_spell)) + ", so it has no trace\n",
        stderr);
}

}  // namespace spellvm::tools
