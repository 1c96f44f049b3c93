// The one table of warnings. `allow`, the schema and docs/lint.md all go by its codes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace spellvm::compiler {

// clang-format off
enum class Rule : uint8_t {
  HandlerEndsAtOnce, DeferRunsAtOnce, ThingEndsAtOnce,
  PilesUp, IgnoredLoopVariable,
  BusyLoop, Unreachable,
  WaitZero, RaceTie,
  TextNotFormula, NoOwner, RecastUnheard, RecastUnsent, UnknownTag, UnusedParam,
  AlwaysFails,
  MissingAsset, AssetCase,
  LostDeath, UndoAfterWait, WrongPayer,
  NeverEqual, LostOverride, HiddenQuery, FailsByDefault, UnmatchedName,
  UnknownWarning,
};
// clang-format on

struct RuleInfo {
  Rule rule;
  std::string_view code;
  std::string_view description;
  bool in_heirs = false;  // whether inherited steps are judged again in each spell that inherits them
};

// In the order of Rule.
std::span<const RuleInfo> lint_rules();

// Gives null if there is none.
const RuleInfo* find_lint_rule(std::string_view code);

}  // namespace spellvm::compiler
