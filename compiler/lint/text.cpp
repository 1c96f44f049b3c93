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
    check_defaults();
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
      if (step.kind != StepKind::Log || step.field(FieldId::Value) == nullptr) check_step(step);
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
      declare(step.named);
    }
    close(mark);
  }

  // A bare constant is always text. One word may be meant so, as in {"stat": "mana", "mana": 10}.
  void check_defaults() {
    const SpellFile& file = *linted_.spell().file;
    for (const std::vector<Declaration>* declarations : {&file.params, &file.vars}) {
      for (const Declaration& declaration : *declarations) {
        if (!declaration.is_bare_constant || declaration.default_value->kind != ValueNode::Kind::String) continue;
        const ValueNode& text = *declaration.default_value;
        if (visible_.at(declaration.name)->type != Type::String || !is_whole_formula(*text.formula)) continue;
        linted_.site_of(file).warn(
            Rule::TextNotFormula, text.place,
            in_quotes(declaration.name) + " is the text " + in_quotes(text.text) + ", not the value of that formula",
            R"(a default is a constant; name a formula under "values")");
      }
    }
  }

  void check_step(const CheckedStep& step) {
    absl::flat_hash_map<uint32_t, std::string_view> fields;  // By the offset of each plain text, the field that has it.
    for (const std::vector<NamedExpr>* all : {&step.fields, &step.arguments}) {
      for (const NamedExpr& field : *all) {
        visit_exprs(field.value, [&](const Expr& expr) {
          if (expr.is_plain_text && !expr.is_default && !is_a_choice(step, field.name, expr.text))
            fields[expr.place.offset] = field.name;
        });
      }
    }
    if (fields.empty()) return;
    visit_values(*step.node, [&](const ValueNode& text) {
      const auto field = fields.find(text.place.offset);
      if (field == fields.end()) return;
      const bool is_variable = reads_as_formula(text.text);
      const FormulaTree& formula = *text.formula;
      // Only a log is likely to want quotes in its text.
      const bool is_quoted =
          step.kind != StepKind::Log && !formula.error && formula.whole().kind == FormulaPart::Kind::Text;
      if (!is_variable && !is_quoted && !(is_whole_formula(formula) && may_give_string(formula, formula.whole())))
        return;
      linted_.site_of(step).warn(Rule::TextNotFormula, text.place,
                                 in_quotes(field->second) + " gets the text " + in_quotes(text.text) +
                                     ", not the value of that " + (is_variable ? "variable" : "formula"),
                                 R"(write {"expr": )" + in_quotes(text.text) + "}");
    });
  }

  // The type of the variable, value or built-in name, or Nothing.
  Type type_of_name(std::string_view name) const {
    if (const auto found = visible_.find(name); found != visible_.end()) return found->second->type;
    if (const CheckedFunction* value = linted_.spell().find_value(name)) return value->returns.value_or(Type::Nothing);
    const BuiltinName* builtin = find_builtin_name(name);
    return builtin != nullptr ? builtin->type : Type::Nothing;
  }

  // The type of what the function or query gives, or Nothing.
  Type type_of_call(std::string_view name) const {
    if (const CheckedFunction* function = linted_.spell().find_function(name))
      return function->returns.value_or(Type::Nothing);
    if (const BuiltinFunction* builtin = find_builtin_function(name)) return builtin->overloads[0].result;
    const Host::Entries& queries = linted_.spells().host.queries;
    const auto query = queries.find(name);
    return query != queries.end() ? query->second.returns : Type::Nothing;
  }

  // Whether the text is more than a word or a number, and every name in it means something here. So a path such as
  // "target.png" or a label such as "1/2" is not one.
  bool is_whole_formula(const FormulaTree& formula) const {
    if (formula.error || formula.parts.size() == 1) return false;
    bool has_name = false;
    for (const FormulaPart& part : formula.parts) {
      const std::string_view word = formula.word_of(part);
      if (part.kind == FormulaPart::Kind::Name) {
        if (!visible_.contains(word) && type_of_name(word) == Type::Nothing) return false;
      } else if (part.kind == FormulaPart::Kind::Call || part.kind == FormulaPart::Kind::Member) {
        const bool is_component = word == "x" || word == "y" || word == "z";
        const bool is_field = part.kind == FormulaPart::Kind::Member && field_of(formula, part) != nullptr;
        if (!is_component && !is_field && type_of_call(word) == Type::Nothing) return false;
      } else {
        continue;
      }
      has_name = true;
    }
    return has_name;
  }

  // Gives null unless the member is a field of an event that is in scope.
  const HostParam* field_of(const FormulaTree& formula, const FormulaPart& member) const {
    const auto found = visible_.find(formula.word_of(formula.operands_of(member)[0]));
    const HostEntry* event = found != visible_.end() ? found->second->event : nullptr;
    return event != nullptr ? event->find_param(formula.word_of(member)) : nullptr;
  }

  bool may_give_string(const FormulaTree& formula, const FormulaPart& part) const {
    switch (part.kind) {
      case FormulaPart::Kind::Text: return true;
      case FormulaPart::Kind::Name: return item_of(type_of_name(formula.word_of(part))) == Type::String;
      case FormulaPart::Kind::Call:
      case FormulaPart::Kind::Member: return type_of_call(formula.word_of(part)) == Type::String;
      case FormulaPart::Kind::Index:
      case FormulaPart::Kind::List:
      case FormulaPart::Kind::Conditional: {
        const std::span<const FormulaPart> operands = formula.operands_of(part);
        return !operands.empty() &&
               may_give_string(formula, part.kind == FormulaPart::Kind::Conditional ? operands.back() : operands[0]);
      }
      default: return false;
    }
  }

  // Only what would give a string counts: "stat": "mana" beside a number called mana is right as it is.
  bool reads_as_formula(std::string_view text) const {
    const size_t end = text.find_first_of(".[");
    const Type type = type_of_name(text.substr(0, end));
    if (end == text.npos) return type == Type::String;
    if (text[end] == '[') return type == list_of(Type::String) && text.ends_with(']');
    const auto found = visible_.find(text.substr(0, end));
    const HostEntry* event = found != visible_.end() ? found->second->event : nullptr;
    const HostParam* field = event != nullptr ? event->find_param(text.substr(end + 1)) : nullptr;
    return field != nullptr && field->type == Type::String;
  }

  const LintedSpell& linted_;
  absl::flat_hash_map<std::string_view, const CheckedVariable*> visible_;
  std::vector<const CheckedVariable*> declared_;
};

}  // namespace

void lint_text(const LintedSpell& linted) { TextLint(linted).run(); }

}  // namespace spellvm::compiler
