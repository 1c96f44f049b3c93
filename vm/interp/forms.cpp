// Finds the form of a handler that reads its operands from where they are.
#include <initializer_list>

#include "vm/interp/handler.h"

namespace spellvm {
namespace {

constexpr uint32_t form_key(Handler plain, From first, From second) {
  return static_cast<uint32_t>(plain) << 4 | static_cast<uint32_t>(first) << 2 | static_cast<uint32_t>(second);
}

// Gives General if the plain handler has no form that reads its operands from just these places.
Handler exact_form(Handler plain, From first, From second) {
  switch (form_key(plain, first, second)) {
#define FORM(plain, first, second, name, ...)               \
  case form_key(Handler::plain, From::first, From::second): \
    return Handler::name;
#define HANDLER(...)
#define PAIR(...)
#include "vm/interp/handlers.def"
    default: return Handler::General;
  }
}

}  // namespace

// What is in the accumulator is in its slot too, so a form that reads the slot will also do.
Handler best_form(Handler plain, From first, From second) {
  const auto or_slot = [](From from) { return from == From::Accumulator ? From::Slot : from; };
  for (const From left : {first, or_slot(first)}) {
    for (const From right : {second, or_slot(second)}) {
      if (const Handler form = exact_form(plain, left, right); form != Handler::General) return form;
    }
  }
  return Handler::General;
}

}  // namespace spellvm
