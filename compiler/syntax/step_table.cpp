#include "compiler/syntax/step_table.h"

#include <algorithm>
#include <array>

#include "compiler/syntax/tree.h"

namespace spellvm::compiler {
namespace {

constexpr Type kAny = Type::Nothing;
constexpr Type kNumber = Type::Number;
constexpr Type kEntity = Type::Entity;
constexpr bool kGivesWay = true;

// These are in the order of FieldId.
constexpr auto kFieldNames = std::to_array<std::string_view>(
    {"",       "name",    "value",  "type",     "index",           "list", "cond",      "then",  "else",
     "do",     "times",   "as",     "in",       "function",        "with", "cancelled", "text",  "seconds",
     "frames", "forever", "first",  "branches", "event",           "from", "priority",  "where", "timeout",
     "thing",  "spell",   "caster", "target",   "point",           "tag",  "on",        "keep",  "when",
     "super",  "named",   "like",   "tied",     "ignore_cooldown", "cast", "rate"});

constexpr FieldId id_of(std::string_view name) {
  const auto* found = std::find(kFieldNames.begin(), kFieldNames.end(), name);
  return found == kFieldNames.end() ? FieldId::Other : static_cast<FieldId>(found - kFieldNames.begin());
}

static_assert(id_of("rate") == FieldId::Rate);

constexpr FieldInfo needs(std::string_view name, FieldKind kind, std::string_view description) {
  return {.name = name, .kind = kind, .required = true, .description = description, .id = id_of(name)};
}

constexpr FieldInfo needs(std::string_view name, Type type, std::string_view description) {
  return {.name = name,
          .kind = FieldKind::Formula,
          .type = type,
          .required = true,
          .description = description,
          .id = id_of(name)};
}

constexpr FieldInfo may(std::string_view name, FieldKind kind, std::string_view description,
                        std::string_view default_json = {}) {
  return {.name = name, .kind = kind, .default_json = default_json, .description = description, .id = id_of(name)};
}

constexpr FieldInfo may(std::string_view name, Type type, std::string_view description,
                        std::string_view default_json = {}) {
  return {.name = name,
          .kind = FieldKind::Formula,
          .type = type,
          .default_json = default_json,
          .description = description,
          .id = id_of(name)};
}

constexpr FieldInfo one_of(std::string_view name, std::span<const std::string_view> choices,
                           std::string_view description, std::string_view default_json) {
  return {.name = name,
          .kind = FieldKind::Choice,
          .default_json = default_json,
          .description = description,
          .choices = choices};
}

constexpr FieldInfo kBody = needs("do", FieldKind::Steps, "The steps to run.");
constexpr FieldInfo kCounter = may("as", FieldKind::Name, "A name for the number of the pass, from 0.");
constexpr FieldInfo kList = needs("list", FieldKind::Name, "The variable that holds the list.");
constexpr FieldInfo kBranches =
    needs("branches", FieldKind::Branches, "Lists of steps, each run as a strand, started in order.");
constexpr FieldInfo kEvent = needs("event", FieldKind::Name, "The event's name.");
constexpr FieldInfo kEventName =
    may("as", FieldKind::Name, "A name for the event; its fields read as e.amount and e.from.");
constexpr FieldInfo kThing = needs("thing", kAny, "The handle, entity or tied cast.");
constexpr FieldInfo kWhoseCasts = may("on", kEntity, "Whose casts, with \"tag\".", R"("owner")");
constexpr FieldInfo kListenTo = may("from", kEntity, R"(Whose event it must be, or "any".)", R"("owner")");

// These are in the order of StepKind.
// clang-format off
std::vector<StepInfo> make_steps() {
  using enum FieldKind;
  return {
      {StepKind::Let, "let", "Declares a variable, which lives to the end of its list of steps.",
       {needs("name", Name, "The new variable's name."),
        needs("value", kAny, "Its first value. Text is quoted: \"'fire'\"."),
        may("type", TypeName, "Its type; [] and none need it.")}},
      {StepKind::Set, "set", "Changes a let variable, one of vars, or a changeable field of an event.",
       {needs("name", Name, "What to change."),
        needs("value", kAny, "The new value. Text is quoted: \"'fire'\"."),
        may("index", kNumber, "Changes only this item of a list, counted from 0.")}},
      {StepKind::Push, "push", "Appends an item to a list.", {kList, needs("value", kAny, "The new item.")}},
      {StepKind::Remove, "remove", "Removes one item of a list and closes the gap.",
       {kList, needs("index", kNumber, "Which item, counted from 0.")}},

      {StepKind::If, "if", "Chooses between two lists of steps.",
       {needs("cond", Type::Bool, "The condition."),
        needs("then", Steps, "Runs if it is true."),
        may("else", Steps, "Runs if it is false.")}},
      {StepKind::Loop, "loop", "Repeats until break.", {kBody}},
      {StepKind::While, "while", "Repeats while a condition holds.",
       {needs("cond", Type::Bool, "Checked before each pass."), kBody}},
      {StepKind::Repeat, "repeat", "Repeats a number of times.",
       {needs("times", kNumber, "How often; rounded down."), kCounter, kBody}},
      {StepKind::ForEach, "for_each", "Repeats for each item of a list, as it was when the loop began.",
       {needs("in", kAny, "The list."), needs("as", Name, "A name for the item."), kBody}},
      {StepKind::Break, "break", "Leaves the innermost loop.", {}},
      {StepKind::Continue, "continue", "Goes to the next pass of the innermost loop.", {}},
      {StepKind::Call, "call", "Runs one of the spell's functions, which may wait.",
       {needs("function", Name, "The function's name."),
        may("with", Arguments, "Its arguments, by name."),
        may("as", Name, "A name for what it returns."),
        may("super", Flag, "Whether to run the version that this file's ancestors give the function.", "false")}},
      {StepKind::Return, "return", "Leaves the function, or the spell's own steps.",
       {may("value", kAny, "What the function returns.")}},
      {StepKind::Finish, "finish", "Ends the whole cast now.",
       {may("cancelled", Flag, "Whether it ends as cancelled, not as finished.", "false")}},
      {StepKind::Log, "log", "Writes to the timeline and the host's log.",
       {may("text", Type::String, "A label."), may("value", kAny, "A value of any type.")}},

      {StepKind::Wait, "wait", "Waits for seconds, for frames or forever. Zero or less does not wait.",
       {may("seconds", kNumber, "How long."),
        may("frames", kNumber, "How many ticks; rounded down."),
        may("forever", Flag, "Waits until the cast or the branch is ended.")}},
      {StepKind::WaitUntil, "wait_until", "Waits frame by frame until a condition holds.",
       {needs("cond", Type::Bool, "Checked at once, and then in each frame.")}},
      {StepKind::Every, "every", "A loop on a fixed schedule: pass n starts first + n * seconds after the step did.",
       {needs("seconds", kNumber, "The period; more than zero."),
        may("times", kNumber, "How many passes; without it, until break."),
        may("first", kNumber, "Seconds until the first pass; one period by default."),
        kCounter, kBody}},

      {StepKind::Parallel, "parallel", "Runs branches side by side, and goes on when all have ended.", {kBranches}},
      {StepKind::Race, "race", "Runs branches side by side, goes on when one ends, and cancels the others.",
       {kBranches, may("as", Name, "A name for the index of the branch that won.")}},
      {StepKind::Fork, "fork", "Starts a strand with a read-only copy of the variables around it, and goes on.",
       {kBody}},
      {StepKind::Defer, "defer", "Runs when the enclosing list is left, for any reason. It cannot wait.", {kBody}},

      {StepKind::On, "on", "Runs at each such event until the enclosing list is left. It cannot wait.",
       {kEvent, kListenTo, kEventName,
        may("priority", Constant, "Handlers with a higher one run first.", "0"),
        may("where", Type::Bool, "A condition without which the steps do not run."),
        kBody}},
      {StepKind::WaitFor, "wait_for", "Waits for one event.",
       {kEvent, kListenTo,
        may("where", Type::Bool, "A condition that the event must pass."),
        may("timeout", kNumber, "The most seconds to wait."),
        kEventName,
        may("then", Steps, "Runs when the event came."),
        may("else", Steps, "Runs on timeout, or if the subject is gone.")}},
      {StepKind::Emit, "emit", "Sends an event, as the host would.",
       {kEvent,
        may("from", kEntity, "The event's subject.", R"("owner")"),
        may("with", Arguments, "Its fields, by name."),
        may("as", Name, "A name for the event as its handlers left it.")}},

      {StepKind::Stop, "stop", "Releases a handle, entity or tied cast that this cast owns.", {kThing}},
      {StepKind::Keep, "keep", "Gives up a thing that this cast owns, so that it is not released.", {kThing}, kGivesWay},
      {StepKind::Cast, "cast", "Starts another cast.",
       {needs("spell", Type::String, "The spell's name."),
        may("caster", kEntity, "Its caster.", R"("caster")"),
        may("target", kEntity, "Its target.", R"("target")"),
        may("point", Type::Vec3, "Its point.", R"("point")"),
        may("with", Arguments, "Its params, by name."),
        may("as", Name, "A name for whether it started; false if it was refused."),
        may("named", Name, "A name for the cast that started or was signalled; none if it was refused."),
        may("like", Type::Cast, "A cast whose target, point and params are the defaults."),
        may("tied", Flag, "Whether the new cast is cancelled when this strand ends.", "false"),
        may("ignore_cooldown", Flag, "Whether the cooldown is neither checked nor started.", "false")}},
      {StepKind::Cancel, "cancel", "Cancels one cast, or the other casts with a tag that an entity owns.",
       {may("tag", Type::String, "A tag, or a spell's name."), kWhoseCasts,
        may("cast", Type::Cast, "The one cast, in place of \"tag\".")}},
      {StepKind::SetCooldown, "set_cooldown", "Sets the time until a spell's next charge is back.",
       {needs("seconds", kNumber, "How long from now; zero gives it back at once."),
        may("spell", Type::String, "The spell's name; this one by default."),
        may("on", kEntity, "Whose cooldown; the caster's by default.")}},
      {StepKind::SetParam, "set_param", "In a handler of cast_planned or cast_incoming, changes a param of the attempt.",
       {needs("name", Name, "The param's name."),
        needs("value", kAny, "Its new value, which is ignored unless the param has that type.")}, kGivesWay},
      {StepKind::TimeRate, "time_rate", "Speeds up, slows or stops the clocks of casts, until it is released.",
       {needs("rate", kNumber, "1 is the usual speed, and 0 stands still."),
        may("tag", Type::String, "The tag of the casts, or \"any\"."), kWhoseCasts,
        may("cast", Type::Cast, "The one cast, in place of \"tag\"."),
        may("as", Name, "A name for its handle.")}, kGivesWay},
  };
}

std::vector<FieldInfo> make_spell_fields() {
  using enum FieldKind;
  return {
      may("name", Text, "The spell's name; by default the file's, without .json."),
      may("description", Text, "What the spell does, for people."),
      may("$schema", Text, "The JSON Schema that editors should use."),
      may("steps", Steps, "What the spell does."),
      may("params", Declarations, "Read-only values, each of which whoever casts may override."),
      may("vars", Declarations, "Changeable values; one copy for each cast, shared by its strands and functions."),
      may("functions", Functions, "Named lists of steps, which may take parameters and return a value."),
      may("extends", SpellNames, "The spell or spells that this one builds on."),
      may("abstract", Flag, "Whether it is only for extending; then its functions may lack steps.", "false"),
      may("tags", Texts, "Labels for cancel and running. The spell's name counts as one."),
      one_of("owner", kOwnerNames, "Whose removal cancels the cast.", R"("caster")"),
      may("outlives_owner", Flag, "Whether the cast goes on after its owner is removed.", "false"),
      may("cooldown", kNumber, "Seconds until the caster can cast it again."),
      may("charges", kNumber, "How many uses can be cooling down at once.", "1"),
      may("requires", Requirements, "Conditions without which the cast is refused, each perhaps with a reason."),
      one_of("recast", kRecastNames, "What casting does while the spell already runs on the same owner.", R"("stack")"),
      may("per_caster", Flag, "Whether recast counts only a cast by the same caster.", "false"),
      may("allow", Texts, "Codes of warnings that are not to be reported in this file."),
      may("values", Values, "Named formulas, which are worked out each time that they are read."),
      may("handlers", Handlers, "Named on steps, without their op, which are added ahead of the steps."),
      may("meta", Declarations, "Constants that only the game reads, such as an icon."),
      one_of("language", kLanguageNames, "Makes the names of that version win over those of a host file.", ""),
  };
}
// clang-format on

}  // namespace

std::span<const StepInfo> builtin_steps() {
  static const std::vector<StepInfo> steps = make_steps();
  return steps;
}

bool takes_when(StepKind kind) {
  using enum StepKind;
  return kind != Let && kind != On && kind != Defer && kind != WaitFor && kind != Every;
}

const FieldInfo& when_field() {
  static constexpr FieldInfo kWhen = may("when", Type::Bool, "A condition without which the step is skipped.");
  return kWhen;
}

const StepInfo& step_info_of(StepKind kind) { return builtin_steps()[static_cast<size_t>(kind)]; }

const StepInfo* find_builtin_step(std::string_view op) {
  const std::span<const StepInfo> steps = builtin_steps();
  const auto found = std::find_if(steps.begin(), steps.end(), [&](const StepInfo& step) { return step.op == op; });
  return found == steps.end() ? nullptr : &*found;
}

std::span<const FieldInfo> spell_fields() {
  static const std::vector<FieldInfo> fields = make_spell_fields();
  return fields;
}

}  // namespace spellvm::compiler
