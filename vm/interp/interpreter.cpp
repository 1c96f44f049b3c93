// The dispatch loop. With computed goto, every handler ends in a jump of its own to the next one's address, which the
// processor predicts far better than the one shared jump of a switch.
#include "vm/interp/handlers.h"

// WebAssembly has no jumps to an address, so there it would only be a switch in disguise.
#if defined(__GNUC__) && !defined(__wasm__) && !defined(SPELLVM_SWITCH_DISPATCH)
#define SPELLVM_COMPUTED_GOTO
#endif

namespace spellvm {
namespace handlers {
namespace {

template <Handler kHandler>
Next handle(Machine& m);

// A pair's second cell keeps its own handler, for whatever jumps to it.
template <Handler kFirst, Handler kSecond>
SPELLVM_INLINE Next handle_pair(Machine& m) {
  const Next next = handle<kFirst>(m);
  if (next != Next::Fall) return next;
  ++m.ip;
  return handle<kSecond>(m);
}

#define HANDLER(name, ...)                                 \
  template <>                                              \
  SPELLVM_INLINE Next handle<Handler::name>(Machine & m) { \
    return __VA_ARGS__(m);                                 \
  }
#define PAIR(first, second) HANDLER(first##Then##second, handle_pair<Handler::first, Handler::second>)
#include "vm/interp/handlers.def"

#ifdef SPELLVM_COMPUTED_GOTO
#define LABEL(name) on_##name:
#define GO_TO(entry) goto*(entry).address
#else
#define LABEL(name) case Handler::name:
#define GO_TO(entry) \
  m.next = entry;    \
  goto dispatch
#endif

// Labels cannot be named outside their function, so without a run this only gives a handler's address.
// NOLINTNEXTLINE(readability-function-size, readability-function-cognitive-complexity)
SPELLVM_NOINLINE const void* dispatch_loop(Run* run, [[maybe_unused]] Handler wanted) {
#ifdef SPELLVM_COMPUTED_GOTO
  // It holds distances, as a table of addresses would be eight times the size in a shared library.
  static const int32_t kDistances[] = {
#define HANDLER(name, ...) static_cast<int32_t>(static_cast<char*>(&&on_##name) - static_cast<char*>(&&general)),
#define PAIR(first, second) HANDLER(first##Then##second, )
#include "vm/interp/handlers.def"
  };
  const char* const first_label = static_cast<char*>(&&general);
  if (SPELLVM_RARELY(run == nullptr)) return first_label + kDistances[static_cast<size_t>(wanted)];
#endif

  Machine m{run->ip, run->spaces[0], run->limit, {}, {}, *run};
  GO_TO(m.ip->handler);

general:
  m.save();
  if (!run_general(*run)) return nullptr;
  m.ip = run->ip;
  m.slots = run->spaces[0];
  m.limit = run->limit;
  handlers::enter(m);
  GO_TO(m.next);

#ifndef SPELLVM_COMPUTED_GOTO
dispatch:
#ifdef SPELLVM_COUNT_HANDLERS
  count_handler(static_cast<Handler>(m.next.number));
#endif
  switch (static_cast<Handler>(m.next.number))
#endif
  {
#define HANDLER(name, ...)                         \
  LABEL(name) switch (handle<Handler::name>(m)) {  \
    case Next::Fall: ++m.ip; GO_TO(m.ip->handler); \
    case Next::Jumped: GO_TO(m.ip->handler);       \
    case Next::Chosen: GO_TO(m.next);              \
    case Next::General: goto general;              \
    default: return nullptr;                       \
  }
#define PAIR(first, second) HANDLER(first##Then##second, )
#include "vm/interp/handlers.def"
  }
  return nullptr;
}

}  // namespace
}  // namespace handlers

void interpret(Run& run) { handlers::dispatch_loop(&run, Handler::General); }

Entry entry_of(Handler handler) {
#ifdef SPELLVM_COMPUTED_GOTO
  return {.address = handlers::dispatch_loop(nullptr, handler)};
#else
  return {.number = static_cast<uint64_t>(handler)};
#endif
}

}  // namespace spellvm
