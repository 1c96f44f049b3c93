#include "compiler/syntax/steps.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/syntax/fields.h"

namespace spellvm::compiler {
namespace {

class StepParser {
 public:
  StepParser(const Json& json, StepNode& step, Diagnostics& diagnostics)
      : json_(json), step_(step), diagnostics_(diagnostics) {}

  void parse() {
    step_.range = json_.range();
    step_.op.place = json_.place;
    step_.has_bad_keys = json_.lacks_parts;
    if (json_.object() == nullptr) {
      return report_wrong_kind(
          json_, "a step", json_.array() != nullptr ? "remove the inner [ ]" : R"(write {"op": ...})", diagnostics_);
    }
    const Json* op = json_.find("op");
    if (op == nullptr && !json_.lacks_parts) {
      diagnostics_.error(json_.place, "missing-key", R"(a step needs "op")", R"(say what it does, as in "op": "wait")");
    }
    if (std::optional<NameNode> name = read_name(op, diagnostics_)) {
      step_.op = std::move(*name);
      namesake_ = find_builtin_step(step_.op.text);
      if (namesake_ != nullptr && !namesake_->gives_way) {
        return parse_builtin(*namesake_, namesake_->op, {{.name = "op", .is_general = true}, kAllowKey, kWhenKey});
      }
      step_.kind = StepKind::HostOp;
    }
    parse_host_op();
  }

  void parse_handler(const Place& name) {
    step_.range = json_.range();
    step_.op = {"on", name};
    if (json_.object() != nullptr) return parse_builtin(step_info_of(StepKind::On), "a handler", {kAllowKey});
    report_wrong_kind(json_, "an object for a handler", R"(write {"event": ..., "do": [...]}, or null to remove one)",
                      diagnostics_);
  }

 private:
  void add_field(FieldId id, const Member& member, std::vector<FieldNode>& fields) {
    fields.push_back({id, {member.key, member.key_place}, read_value(member.value, diagnostics_)});
  }

  // The checker may find that the op means a built-in step after all.
  FieldId id_if_built_in(std::string_view key) const {
    if (namesake_ == nullptr) return FieldId::Other;
    for (const FieldInfo& field : namesake_->fields) {
      if (field.name == key) return field.id;
    }
    return FieldId::Other;
  }

  // An op may have a parameter named "allow", so only the checker can tell whether that key is wrong.
  void parse_host_op() {
    step_.fields.reserve(json_.object()->size());
    for (const Member& member : *json_.object()) {
      if (member.key != "op") add_field(id_if_built_in(member.key), member, step_.fields);
    }
    if (step_.kind == StepKind::Error) return;
    step_.as = read_name(json_.find("as"), diagnostics_);
    if (read_flag(json_.find("keep"), diagnostics_)) step_.flags.push_back(FieldId::Keep);
    if (const Json* allow = json_.find("allow")) {
      Diagnostics ignored;
      step_.allow = read_names(allow, ignored);
    }
  }

  void parse_builtin(const StepInfo& info, std::string_view what, Keys keys) {
    step_.kind = info.kind;
    for (const FieldInfo& field : info.fields) keys.push_back({field.name, field.required});
    step_.has_bad_keys = !check_keys(json_, what, step_.op.place, keys, diagnostics_);
    step_.allow = read_names(json_.find("allow"), diagnostics_);
    step_.as = read_name(json_.find("as"), diagnostics_);

    for (const FieldInfo& field : info.fields) {
      if (const Member* member = find_member(field.name)) {
        parse_field(field, *member);
      } else if (field.kind == FieldKind::Steps) {
        step_.blocks.emplace_back();
      }
    }
    if (step_.kind == StepKind::Wait) check_wait();
    if (const Member* when = find_member("when")) parse_when(*when);
  }

  const Member* find_member(std::string_view key) const {
    const auto has_key = [&](const Member& member) { return member.key == key; };
    const auto found = std::find_if(json_.object()->begin(), json_.object()->end(), has_key);
    return found != json_.object()->end() ? &*found : nullptr;
  }

  void parse_when(const Member& member) {
    if (takes_when(step_.kind)) return add_field(FieldId::When, member, step_.fields);
    const char* hint = "put the step in an if";
    if (step_.kind == StepKind::Let) hint = "choose its value with cond ? a : b";
    if (step_.kind == StepKind::On || step_.kind == StepKind::WaitFor) hint = R"(test each event with "where")";
    if (step_.kind == StepKind::Defer) hint = R"(give "when" to the steps inside it)";
    if (step_.kind == StepKind::Every) hint = R"(give "when" to the steps inside it, or put it in an if)";
    diagnostics_.error(member.key_place, "unknown-key", step_.op.text + R"( cannot take "when")", hint);
  }

  void parse_field(const FieldInfo& field, const Member& member) {
    const Json& json = member.value;
    switch (field.kind) {
      case FieldKind::Formula: return add_field(field.id, member, step_.fields);
      case FieldKind::Steps: return step_.blocks.push_back(parse_block(&json, diagnostics_));
      case FieldKind::Branches: return parse_branches(json);
      case FieldKind::Arguments: return parse_arguments(json);
      case FieldKind::Name:
        if (field.id == FieldId::As) return;
        (field.id == FieldId::Named ? step_.named : step_.subject) = read_name(&json, diagnostics_);
        return;
      case FieldKind::TypeName: step_.type = read_type(&json, diagnostics_); return;
      case FieldKind::Flag:
        if (json.string() != nullptr && (field.id == FieldId::Tied || field.id == FieldId::IgnoreCooldown)) {
          return report_wrong_kind(json, "true or false for " + in_quotes(field.name),
                                   "it takes no formula; choose between two cast steps with if", diagnostics_);
        }
        if (read_flag(&json, diagnostics_)) step_.flags.push_back(field.id);
        return;
      case FieldKind::Constant:
        if (json.number() != nullptr) step_.priority = *json.number();
        if (json.number() == nullptr)
          report_wrong_kind(json, "a number", "a priority is a constant, not a formula", diagnostics_);
        return;
      default: return;  // Only a spell's own keys are of the other kinds.
    }
  }

  void parse_branches(const Json& json) {
    for (const Json& branch : read_list(&json, diagnostics_))
      step_.blocks.push_back(parse_block(&branch, diagnostics_));
    if (step_.kind == StepKind::Race && step_.blocks.empty() && !has_syntax_error(&json)) {
      diagnostics_.error(json.place, "bad-value", "a race needs at least one branch", "add a list of steps");
    }
  }

  void parse_arguments(const Json& json) {
    auto with = std::make_unique<ArgumentsNode>();
    with->place = json.place;
    with->range = json.range();
    with->lacks_parts = json.lacks_parts || json.object() == nullptr;
    for (const Member& member : read_members(&json, diagnostics_)) add_field(FieldId::Other, member, with->fields);
    step_.with = std::move(with);
  }

  void check_wait() {
    const size_t kinds = step_.fields.size() + step_.flags.size();
    const Json* flag = json_.find("forever");
    if (kinds == 1 || (kinds == 0 && (step_.has_bad_keys || (flag != nullptr && flag->boolean() == nullptr)))) return;
    diagnostics_.error(step_.op.place, kinds == 0 ? "missing-key" : "bad-value",
                       R"(wait takes exactly one of "seconds", "frames" and "forever": true)",
                       kinds == 0 ? R"(add "seconds": ...)" : "keep one, or use two wait steps");
  }

  const Json& json_;
  StepNode& step_;
  Diagnostics& diagnostics_;
  const StepInfo* namesake_ = nullptr;  // The built-in step with the op's name.
};

bool is_empty_error(const StepNode& step) { return step.kind == StepKind::Error && step.fields.empty(); }

}  // namespace

bool StepNode::has_flag(FieldId id) const { return std::find(flags.begin(), flags.end(), id) != flags.end(); }

const ValueNode* StepNode::field(FieldId id) const {
  for (const FieldNode& given : fields) {
    if (given.id == id) return &given.value;
  }
  return nullptr;
}

const ValueNode* StepNode::field(std::string_view key) const {
  for (const FieldNode& given : fields) {
    if (given.key.text == key) return &given.value;
  }
  return nullptr;
}

StepNode parse_handler(const Member& member, Diagnostics& diagnostics) {
  StepNode step;
  StepParser(member.value, step, diagnostics).parse_handler(member.key_place);
  return step;
}

BlockNode parse_result(const Json& value, Diagnostics& diagnostics) {
  BlockNode block;
  StepNode& step = block.steps.emplace_back();
  block.range = step.range = value.range();
  step.kind = StepKind::Return;
  step.op = {"return", value.place};
  step.fields.push_back({FieldId::Value, {"value", value.place}, read_value(value, diagnostics)});
  return block;
}

BlockNode parse_block(const Json* json, Diagnostics& diagnostics) {
  BlockNode block;
  if (json == nullptr) return block;
  block.range = json->range();
  block.lacks_parts = json->array() == nullptr || json->lacks_parts;
  const std::span<const Json> items = read_list(json, diagnostics);
  block.steps.reserve(items.size());
  for (const Json& item : items) {
    if (item.is_only_comments) continue;
    StepNode step;
    StepParser(item, step, diagnostics).parse();
    // A run of errors that hold nothing is one node, so that junk takes little memory.
    if (is_empty_error(step) && !block.steps.empty() && is_empty_error(block.steps.back())) {
      block.steps.back().range = block.steps.back().range.through(step.range);
    } else {
      block.steps.push_back(std::move(step));
    }
  }
  return block;
}

}  // namespace spellvm::compiler
