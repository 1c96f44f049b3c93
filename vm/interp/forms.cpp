// Finds the form of a handler that reads its operands from where they are.
#include <algorithm>
#include <iterator>

#include "vm/interp/handler.h"

namespace spellvm {
namespace {

struct HandlerForm {
  Handler plain;
  Handler handler;
  From first;
  From second;
};

constexpr HandlerForm kForms[] = {
#define FORM(plain, first, second, name, ...) {Handler::plain, Handler::name, From::first, From::second},
#define HANDLER(...)
#define PAIR(...)
#include "vm/interp/handlers.def"
};

constexpr bool by_plain(const HandlerForm& a, const HandlerForm& b) { return a.plain < b.plain; }
static_assert(std::is_sorted(std::begin(kForms), std::end(kForms), by_plain), "list a handler's forms together");

// What is in the accumulator is in its slot too, so a form that reads the slot will also do.
bool can_read(From form, From operand) {
  return form == operand || (form == From::Slot && operand == From::Accumulator);
}

// The accumulator spares a load, and more pairs take it as their first operand than as their second.
int merit_of(const HandlerForm& form) {
  return 1 + (form.first == From::Accumulator ? 2 : 0) + (form.second == From::Accumulator ? 1 : 0);
}

}  // namespace

Handler best_form(Handler plain, From first, From second) {
  const HandlerForm wanted{plain, plain, first, second};
  const auto [begin, end] = std::equal_range(std::begin(kForms), std::end(kForms), wanted, by_plain);
  Handler best = Handler::General;
  int best_merit = 0;
  for (const HandlerForm& form : std::span(begin, end)) {
    if (!can_read(form.first, first) || !can_read(form.second, second) || merit_of(form) <= best_merit) continue;
    best = form.handler;
    best_merit = merit_of(form);
  }
  return best;
}

}  // namespace spellvm
