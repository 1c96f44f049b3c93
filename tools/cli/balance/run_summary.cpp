#include "tools/cli/balance/run_summary.h"

#include <absl/strings/str_format.h>

#include "stdlib/arena/runner.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

class Summariser {
 public:
  Summariser(const arena::Scene& scene, Grouping grouping) : scene_(scene), grouping_(grouping) {
    if (grouping == Grouping::None) summary_.measures[""] = {};
  }

  static void listener(void* user, const spell_notice* notice) { static_cast<Summariser*>(user)->hear(*notice); }

  void add_effect(const spell_context& step, double damage, double healing) {
    auto& [total_damage, total_healing, duration] = summary_.measures[group_of(step)];
    total_damage += damage;
    total_healing += healing;
  }

  RunSummary take_summary() { return std::move(summary_); }

 private:
  std::string group_of(const spell_context& context) const {
    if (grouping_ == Grouping::None) return "";
    if (grouping_ == Grouping::BySpell) return std::string(text_of(context.spell));
    if (context.caster == arena::kNone) return "none";
    return context.caster <= scene_.units.size() ? scene_.units[context.caster - 1].name : "objects";
  }

  void hear(const spell_notice& notice) {
    if (notice.kind == SPELL_NOTICE_END) {
      auto& [damage, healing, duration] = summary_.measures[group_of(*notice.context)];
      duration = arena::seconds_of(notice.context->time);
    } else if (notice.kind == SPELL_NOTICE_REFUSED) {
      const std::string detail = notice.text != nullptr ? ": " + std::string(text_of(notice)) : "";
      ++summary_.refusals[{std::string(text_of(notice.context->spell)), spell_status_name(notice.refusal) + detail}];
    } else if (summary_.first_error.empty()) {
      if (notice.stack_count > 0)
        summary_.first_error = absl::StrFormat("%s:%d: ", notice.stack[0].file, notice.stack[0].line);
      summary_.first_error += text_of(notice);
    }
  }

  const arena::Scene& scene_;
  Grouping grouping_;
  RunSummary summary_;
};

}  // namespace

RunSummary summarise_run(const Project& project, Grouping grouping) {
  Summariser summariser(project.scene, grouping);
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICE_END | SPELL_NOTICE_REFUSED | SPELL_NOTICE_ERROR, Summariser::listener, &summariser);
  runner.arena().tally_with(
      [&](const spell_context& step, double damage, double healing) { summariser.add_effect(step, damage, healing); });
  runner.run();
  return summariser.take_summary();
}

}  // namespace spellvm::tools
