#include "compiler/lint/rules.h"

#include <array>

namespace spellvm::compiler {
namespace {

constexpr bool kInHeirs = true;

constexpr auto kRules = std::to_array<RuleInfo>({
    {Rule::HandlerEndsAtOnce, "handler-ends-at-once", "An on whose list ends before any event can come."},
    {Rule::DeferRunsAtOnce, "defer-runs-at-once", "A defer whose list ends straight after it."},
    {Rule::ThingEndsAtOnce, "thing-ends-at-once",
     "A modifier, sound, object, rate or tied cast whose strand ends at once.", kInHeirs},
    {Rule::PilesUp, "piles-up", "A modifier or looping sound that each pass of a loop adds again.", kInHeirs},
    {Rule::IgnoredLoopVariable, "ignored-loop-variable",
     "An op in a loop over entities that keeps its default target."},
    {Rule::BusyLoop, "busy-loop", "A loop that neither waits nor can end."},
    {Rule::Unreachable, "unreachable", "A step that can never run."},
    {Rule::WaitZero, "wait-zero", "A wait that is too short to wait at all."},
    {Rule::RaceTie, "race-tie", "A wait that ends a race or the cast at the instant of a pulse of every.", kInHeirs},
    {Rule::TextNotFormula, "text-not-formula", "Plain text that is the name of a variable, or a whole formula."},
    {Rule::NoOwner, "no-owner", "A use of owner in a spell that has none.", kInHeirs},
    {Rule::RecastUnheard, "recast-unheard",
     "A spell that signals or refreshes on a recast, with nothing that listens."},
    {Rule::RecastUnsent, "recast-unsent", "A listener for recast in a spell that neither signals nor refreshes."},
    {Rule::UnknownTag, "unknown-tag", "A tag that no spell has."},
    {Rule::UnusedParam, "unused-param", "A param that nothing reads."},
    {Rule::AlwaysFails, "always-fails", "A formula whose constants make it a run-time error."},
    {Rule::MissingAsset, "missing-asset", "A path that is not among the assets.", kInHeirs},
    {Rule::AssetCase, "asset-case", "A path whose letter case differs from the file's.", kInHeirs},
    {Rule::LostDeath, "lost-death", "A wait for the owner's death, which may cancel the cast first.", kInHeirs},
    {Rule::UndoAfterWait, "undo-after-wait", "A change of a stat that is undone only if the cast is not cut short."},
    {Rule::WrongPayer, "wrong-payer", "A cost that is checked on the caster and taken from the target.", kInHeirs},
    {Rule::NeverEqual, "never-equal", "A comparison with a string that the other side can never be."},
    {Rule::LostOverride, "lost-override", "An heir's function, value or handler that matches none of its bases'."},
    {Rule::HiddenQuery, "hidden-query", "A name that means the spell's function in one place and a query in another."},
    {Rule::FailsByDefault, "fails-by-default", "A formula that the params' defaults make a run-time error.", kInHeirs},
    {Rule::UnmatchedName, "unmatched-name",
     "A name in peek, set_param or a computed with that does not fit the spells."},
    {Rule::UnknownWarning, "unknown-warning", "A code in allow that no warning has."},
});

static_assert(kRules.size() == static_cast<size_t>(Rule::UnknownWarning) + 1);
static_assert(kRules.size() <= 32, "a Site has one bit for each rule");

}  // namespace

std::span<const RuleInfo> lint_rules() { return kRules; }

const RuleInfo* find_lint_rule(std::string_view code) {
  for (const RuleInfo& rule : kRules) {
    if (rule.code == code) return &rule;
  }
  return nullptr;
}

}  // namespace spellvm::compiler
