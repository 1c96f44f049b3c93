// The part of FormulaChecker that reads casts and attempts.
#include "compiler/check/formulas.h"
#include "compiler/source/text.h"
#include "compiler/syntax/builtin_events.h"

namespace spellvm::compiler {

// Gives false if a cast has no such member, which may then be a query.
bool FormulaChecker::check_cast_member(Expr& expr) {
  const HostParam* member = cast_members().find_param(expr.text);
  if (member == nullptr) return false;
  context_.notes.refer(expr.name_place, *member);
  expr.kind = ExprKind::Builtin;
  expr.builtin = Builtin::ReadCast;
  expr.type = member->type;
  expr.number = static_cast<double>(member - cast_members().params.data());
  return true;
}

// Gives false if the subject is not the name of an event.
bool FormulaChecker::check_peek_at_attempt(const Expr& subject) {
  CheckedVariable* event =
      subject.kind == ExprKind::Name && default_depth_ == 0 ? context_.scope.find(subject.text) : nullptr;
  if (event == nullptr || event->kind != CheckedVariable::Kind::Event) return false;
  context_.notes.refer(subject.place, *event);
  ++event->reads;
  if (event->event == nullptr) return true;
  const bool is_in_its_handler = event->changeable && context_.scope.nesting().blocks == event->nesting.blocks + 1;
  if (!tells_of_attempt(*event->event)) {
    const std::string cast = std::string(subject.text) + (event->event->cast_event ? ".cast" : ".cause");
    diagnostics_.error(subject.place, "type",
                       "the event " + in_quotes(event->event->name) + " has no params to peek at",
                       "peek at a cast, such as " + cast);
  } else if (!is_in_its_handler) {
    diagnostics_.error(subject.place, "effect", "only the handler itself can peek at an attempt",
                       "read the param with let, directly in the steps of an on");
  }
  return true;
}

void FormulaChecker::check_peek(Expr& expr, const BuiltinFunction& peek) {
  if (!check_count(expr, 3, 3, peek.usage)) return;
  std::vector<Expr>& operands = expr.operands;
  const bool is_of_attempt = check_peek_at_attempt(operands[0]);
  if (is_of_attempt) {
    operands.erase(operands.begin());
  } else {
    expect(operands[0], Type::Cast, "what is peeked at");
  }
  Expr& name = operands[operands.size() - 2];
  Expr& fallback = operands.back();
  infer_alone(fallback, "what peek gives");
  if (name.kind != ExprKind::Constant || name.type != Type::String) {
    if (name.kind == ExprKind::Invalid) return;
    return diagnostics_.error(name.place, "not-constant", "peek needs the name as text in quotes",
                              "write it out, as in peek(c, 'stacks', 0)");
  }
  context_.notes.note_late_name(name.place, name.text, fallback.type, is_of_attempt);
  expr.kind = ExprKind::Builtin;
  expr.builtin = is_of_attempt ? Builtin::PeekAttempt : Builtin::Peek;
  expr.type = fallback.type;
}

}  // namespace spellvm::compiler
