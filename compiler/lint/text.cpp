// Plain text where a formula was meant.
#include "compiler/source/text.h"
#include "compiler/lint/families.h"

namespace spellvm::compiler {
namespace {

// Whether the host lists the text among those that the step's parameter takes.
bool is_a_choice(const CheckedStep& step, std::string_view name, std::string_view text) {
  const HostParam* param = step.host != nullptr ? step.host->find_param(name) : nullptr;
  return param != nullptr && param->one_of_set.contains(std::string(text));
}

class TextLint {
 public:
  explicit TextLint(const LintedSpell& linted) : linted_(linted) {}

  void run() {
    const CheckedSpell& spell = linted_.spell();
    for (const CheckedVariable* param : spell.params) declare(param);
    for (const CheckedVariable* var : spell.vars) declare(var);
    check_block(spell.steps);
    for (const CheckedFunction& function : spell.functions) {
      const size_t mark = declared_.size();
      for (const CheckedVariable* param : function.params) declare(param);
      check_block(function.steps);
      close(mark);
    }
  }

 private:
  void declare(const CheckedVariable* variable) {
    if (variable != nullptr && visible_.emplace(variable->name, variable).second) declared_.push_back(variable);
  }

  void close(size_t mark) {
    for (; declared_.size() > mark; declared_.pop_back()) visible_.erase(declared_.back()->name);
  }

  void check_block(const Block& block) {
    const size_t mark = declared_.size();
    for (const CheckedStep& step : block) {
      // Beside a value, a log's text is its label.
      if (step.kind != StepKind::Log || step.field(FieldId::Value) == nullptr) {
        for (const NamedExpr& field : step.fields) check_field(step, field);
        for (const NamedExpr& argument : step.arguments) check_field(step, argument);
      }
      const bool names_for_body = !step.blocks.empty() && step.kind != StepKind::Race;
      for (const Block& inner : step.blocks) {
        const size_t inner_mark = declared_.size();
        if (names_for_body && &inner == step.blocks.data()) declare(step.variable);
        check_block(inner);
        close(inner_mark);
      }
      if (!names_for_body && step.variable != nullptr && step.variable->kind != CheckedVariable::Kind::Field) {
        declare(step.variable);
      }
    }
    close(mark);
  }

  void check_field(const CheckedStep& step, const NamedExpr& field) {
    visit_exprs(field.value, [&](const Expr& expr) {
      if (!expr.is_plain_text || expr.is_default || !reads_as_formula(expr.text)) return;
      if (is_a_choice(step, field.name, expr.text)) return;
      linted_.site_of(step).warn(
          Rule::TextNotFormula, expr.place,
          in_quotes(field.name) + " gets the text " + in_quotes(expr.text) + ", not the value of that variable",
          R"(write {"expr": )" + in_quotes(expr.text) + "}");
    });
  }

  // Only what would give a string counts: "stat": "mana" beside a number called mana is right as it is.
  bool reads_as_formula(std::string_view text) const {
    const size_t end = text.find_first_of(".[");
    const auto found = visible_.find(text.substr(0, end));
    if (found == visible_.end()) return false;
    const CheckedVariable& variable = *found->second;
    if (end == text.npos) return variable.type == Type::String;
    if (text[end] == '[') return variable.type == list_of(Type::String) && text.ends_with(']');
    const HostParam* field = variable.event != nullptr ? variable.event->find_param(text.substr(end + 1)) : nullptr;
    return field != nullptr && field->type == Type::String;
  }

  const LintedSpell& linted_;
  absl::flat_hash_map<std::string_view, const CheckedVariable*> visible_;
  std::vector<const CheckedVariable*> declared_;
};

}  // namespace

void lint_text(const LintedSpell& linted) { TextLint(linted).run(); }

}  // namespace spellvm::compiler
