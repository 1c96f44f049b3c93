#include "vm/sim/delivery.h"

#include <cmath>

#include "vm/format/purity.h"
#include "vm/sim/blocks.h"
#include "vm/sim/event_fields.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/notices.h"
#include "vm/sim/observer.h"
#include "vm/sim/reading.h"
#include "vm/support/sort.h"

namespace spellvm {
namespace {

// An event with more fields than this gets an index of them.
constexpr size_t kMostUnindexedFields = 16;

// The most that one event can move from its listeners' budgets to its sender's.
constexpr int64_t kMostMovedToSender = 1000;

SPELLVM_INLINE Name event_of(const Signature& signature) {
  const std::optional<CastEvent> built_in =
      SPELLVM_RARELY(signature.has(Signature::kBuiltIn)) ? cast_event_of(signature) : std::nullopt;
  return built_in.has_value() ? name_of(*built_in) : signature.name.hash;
}

template <class Kind>
Kind* create_listener(World& world, Strand& strand, Frame* frame, const Decoded& instruction, Entity subject,
                      uint64_t order) {
  Cast& cast = strand.cast();
  void* block = world.allocate(cast.account(), sizeof(Kind), kExitWords);
  if (block == nullptr) return nullptr;
  const Name event = event_of(*instruction.signature);
  auto* listener = new (block) Kind;
  static_cast<Exit&>(*listener) = {nullptr, frame, &instruction};
  listener->audience = instruction.signature->has(Signature::kAnySubject) ? Audience::Any : Audience::Entity;
  if (event == world.names.recast) listener->audience = Audience::Cast;
  listener->channel =
      Channel::of(event, listener->audience, listener->audience == Audience::Cast ? cast.id() : subject);
  listener->strand = &strand;
  listener->order = order;
  listener->priority = 0;
  listener->is_running = false;
  listener->is_removed = false;
  return listener;
}

void wake(World& world, Strand& strand) {
  stop_waiting(world, strand);
  world.scheduler.wake(strand);
}

// ---- Floods ----

SPELLVM_COLD void move_cost_to_sender(World& world, Event& event, Family& listener, int64_t spent_before) {
  if (world.in_progress.execution == nullptr || !world.counts_all_work) return;
  Family& sender = world.in_progress.execution->cast().family();
  const bool is_in_danger = spent_before * 2 > world.budget.family_hard_limit();
  if (&sender == &listener || (sender.spent <= world.budget.family_limit() / 10 && !is_in_danger)) return;
  const int64_t moved =
      std::clamp<int64_t>(listener.spent - spent_before, 0, kMostMovedToSender - event.moved_to_sender);
  event.moved_to_sender += static_cast<int32_t>(moved);
  listener.spent -= moved;
  sender.spent += moved;
}

// A listener pays for hearing an event, so a family could use up another's budget by sending it a flood of them. Once
// the listener's is half spent, a sender that is itself busy pays instead. Once it is halfway to failing, any sender
// does.
SPELLVM_INLINE void protect_from_flood(World& world, Event& event, Cast& listener, int64_t spent_before) {
  if (SPELLVM_RARELY(spent_before * 2 > world.budget.family_limit()))
    move_cost_to_sender(world, event, listener.family(), spent_before);
}

// ---- Hearing. These two return false, with the world's error set, if the listener's cast must fail. ----

SPELLVM_INLINE bool run_handler(World& world, Event& event, Listener& handler, Cast& cast) {
  if (!may_nest(world)) return false;
  const Decoded& on = *handler.instruction;
  const BlockFrame block_frame(world, cast, *on.callee, handler.frame, 0);
  Frame* frame = block_frame.get();
  if (SPELLVM_RARELY(frame == nullptr)) return false;
  frame->slots()[0].bits = event.from;
  SimpleFields simple;
  const bool is_simple = simple.receive(event, on, frame);
  if (SPELLVM_RARELY(!is_simple) && !move_fields(world, event, cast, on, frame, false)) return false;

  const int64_t spent_before = world.budget.update(*cast.extras()->family).spent;
  handler.is_running = true;
  {
    const Deeper nested(world.in_progress.nesting);
    run_block(world, Execution::Mode::Handler, cast, *handler.strand, *on.callee, frame, nullptr);
  }
  handler.is_running = false;
  protect_from_flood(world, event, cast, spent_before);
  return (is_simple && simple.pass_on()) || move_fields(world, event, cast, on, frame, true);
}

// It does what run_handler() does, but its frame is on the heap, since attempts inside attempts take the most stack.
// For a question the handler only computes, and an error fails no cast.
SPELLVM_NOINLINE bool run_handler_of_attempt(World& world, Event& event, Listener& handler, Cast& cast,
                                             bool is_question) {
  const Decoded& on = *handler.instruction;
  const Routine& block = *on.callee;
  Frame* frame = may_nest(world)
                     ? world.create_any_frame(*cast.account(), block, {{handler.frame}, {0}, 0, Frame::kAtomic})
                     : nullptr;
  if (frame == nullptr) return false;
  frame->slots()[0].bits = event.from;
  bool succeeded = move_fields(world, event, cast, on, frame, false);
  if (succeeded) {
    const int64_t spent_before = world.budget.update(cast.family()).spent;
    const Deeper nested(world.in_progress.nesting);
    Execution run(world, is_question ? Execution::Mode::Question : Execution::Mode::Handler);
    handler.is_running = true;
    succeeded = run_rare_block(world, run, cast, *handler.strand, block, frame) || !is_question;
    handler.is_running = false;
    if (!is_question) protect_from_flood(world, event, cast, spent_before);
  }
  succeeded = succeeded && move_fields(world, event, cast, on, frame, true);
  world.free_any_frame(*cast.account(), block, frame);
  return succeeded;
}

spell_location place_of(const Listener& handler, const Cast& cast) {
  return location_of(cast.spell(), cast.spell().cell_of(*handler.instruction));
}

SPELLVM_NOINLINE void ask_handler(World& world, Event& event, Listener& handler, Cast& cast, HeardAttempt& attempt) {
  const AtExpenseOf expense(*attempt.question, cast);
  world.refusal = {.place = place_of(handler, cast)};
  attempt.has_failed = !run_handler_of_attempt(world, event, handler, cast, true);
  if (attempt.has_failed) attempt.refusal = world.refusal;
}

SPELLVM_INLINE bool hear_attempt(World& world, Event& event, Listener& handler, Cast& cast) {
  HeardAttempt& attempt = *world.in_progress.attempt;
  if (attempt.has_failed) return true;
  const bool was_refused = *attempt.is_refused != 0;
  bool survives = true;
  if (attempt.question != nullptr) {
    ask_handler(world, event, handler, cast, attempt);
  } else {
    survives = run_handler_of_attempt(world, event, handler, cast, false);
  }
  if (!was_refused && *attempt.is_refused != 0) attempt.refusal = {0, cast.spell().name, place_of(handler, cast)};
  return survives;
}

SPELLVM_INLINE bool offer_to_waiter(World& world, Event& event, Listener& waiter, Cast& cast) {
  Strand& strand = *waiter.strand;
  const Decoded& wait_for = *waiter.instruction;
  if (!charge_work(world, cast, kWorkAllowance + wait_for.extra_work)) return false;
  const std::span<const Field> fields = wait_for.signature->fields;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!receive_field(world, event, cast, fields[i], operand_of(strand, wait_for.arguments[i].operand))) return false;
  }
  Slot* state = waiter.frame->slots() + index_of(wait_for.operands[0]);
  state[0].bits = event.from;
  if (const Operand where = wait_for.operands[2]; where != 0) {
    const int64_t spent_before = world.budget.update(cast.family()).spent;
    Slot passes;
    waiter.is_running = true;
    const bool succeeded = run_formula(world, cast, strand, where - 1, passes);
    waiter.is_running = false;
    protect_from_flood(world, event, cast, spent_before);
    if (!succeeded || passes.bits == 0 || cast.has_ended()) return succeeded;
  }
  state[2].bits = 1;
  if (SPELLVM_RARELY(world.observer != nullptr)) world.observer->event_wakes(strand);
  wake(world, strand);
  return true;
}

// An ended cast may have any number of listeners until its clean-up, so each is passed over only once. A question must
// not change even that.
SPELLVM_COLD void pass_over(World& world, Event& event, Listener& listener) {
  event.work_passed_over += 2;
  if (!listener.strand->cast().has_ended() || world.in_progress.questions > 0) return;
  if (listener.instruction->opcode == Opcode::On) {
    world.events.remove(static_cast<EventHandler&>(listener));
  } else {
    world.events.remove(static_cast<Waiter&>(listener));
  }
}

// Goes through the listeners of two channels, of which one may be empty. Those that begin to listen meanwhile miss it.
template <bool (*kHear)(World&, Event&, Listener&, Cast&)>
SPELLVM_NOINLINE void reach(World& world, Event& event, Listener* own, Listener* any) {
  const uint64_t newest = world.scheduler.last_order();
  EventBus::Cursor cursor(world.events, own, any);
  while (Listener* listener = cursor.take()) {
    Cast& cast = *listener->strand->details->cast;
    if (SPELLVM_RARELY(listener->order > newest || listener->is_running || cast.has_ended())) {
      pass_over(world, event, *listener);
      continue;
    }
    const KeepBusy busy(world, cast);
    if (SPELLVM_RARELY(!kHear(world, event, *listener, cast))) {
      fail_cast(world, cast, listener->frame, cast.spell().cell_of(*listener->instruction));
    }
  }
}

template <bool (*kHear)(World&, Event&, Listener&, Cast&)>
SPELLVM_INLINE void deliver_to(World& world, Event& event, const Listeners& listeners) {
  if (listeners.size() == 0) return;
  const bool is_for_cast = SPELLVM_RARELY(event.to_cast != 0);
  Listener* own = listeners.first_in(is_for_cast ? Channel::of(event.name, Audience::Cast, event.to_cast)
                                                 : Channel::of(event.name, Audience::Entity, event.from));
  Listener* any = is_for_cast ? nullptr : listeners.first_for_any_subject(event.name);
  if (own != nullptr || any != nullptr) reach<kHear>(world, event, own, any);
}

// This is for an event that has many fields, or that is traced. Without memory for the index, the fields are searched
// one by one.
SPELLVM_COLD void deliver_with_care(World& world, Event& event) {
  const Borrowed<NamedValue*> index(world.scratch, event.fields.size());
  for (size_t i = 0; i < index.span().size(); ++i) index[i] = &event.fields[i];
  sort_compactly(index.span().begin(), index.span().end(), [](const NamedValue* a, const NamedValue* b) {
    return a->name != b->name ? a->name < b->name : a < b;
  });
  if (event.fields.size() > kMostUnindexedFields) event.index = index.data();
  if (world.observer != nullptr) world.observer->event_begins(event);
  deliver_to<run_handler>(world, event, world.events.handlers());
  deliver_to<offer_to_waiter>(world, event, world.events.waiters());
  if (world.observer != nullptr) world.observer->event_ends();
  event.index = nullptr;
}

SPELLVM_INLINE void charge_for_passing_over(World& world, const Event& event) {
  if (SPELLVM_RARELY(event.work_passed_over > kWorkAllowance) && world.in_progress.execution != nullptr) {
    charge_work(world, world.in_progress.execution->cast(), event.work_passed_over);
  }
}

}  // namespace

void deliver(World& world, Event& event) {
  if (SPELLVM_RARELY(event.fields.size() > kMostUnindexedFields || world.observer != nullptr)) {
    deliver_with_care(world, event);
  } else {
    deliver_to<run_handler>(world, event, world.events.handlers());
    deliver_to<offer_to_waiter>(world, event, world.events.waiters());
  }
  charge_for_passing_over(world, event);
}

void deliver_attempt(World& world, Event& event, HeardAttempt& attempt) {
  HeardAttempt* outer = std::exchange(world.in_progress.attempt, &attempt);
  if (world.observer != nullptr) world.observer->event_begins(event);
  deliver_to<hear_attempt>(world, event, world.events.handlers());
  world.in_progress.attempt = outer;
  if (attempt.question == nullptr) {
    deliver_to<offer_to_waiter>(world, event, world.events.waiters());
    charge_for_passing_over(world, event);
  }
  if (world.observer != nullptr) world.observer->event_ends();
}

EventHandler* create_handler(World& world, Strand& strand, Frame* frame, const Decoded& on, Entity subject,
                             uint64_t order) {
  auto* handler = create_listener<EventHandler>(world, strand, frame, on, subject, order);
  const double priority = strand.cast().spell().constants[index_of(on.operands[3])].number;
  if (handler != nullptr && !std::isnan(priority)) handler->priority = priority;
  return handler;
}

Waiter* create_waiter(World& world, Strand& strand, Frame* frame, const Decoded& wait_for, Entity subject,
                      uint64_t order) {
  return strand.details->waiter = create_listener<Waiter>(world, strand, frame, wait_for, subject, order);
}

void remove_handler(World& world, EventHandler& handler) {
  SPELLVM_ASSERT(!handler.is_running);
  world.events.remove(handler);
  world.free(handler.strand->cast().account(), &handler, sizeof(EventHandler), kExitWords);
}

void remove_waiter(World& world, Strand& strand) {
  Waiter* waiter = std::exchange(strand.details->waiter, nullptr);
  SPELLVM_ASSERT(!waiter->is_running);
  world.events.remove(*waiter);
  world.free(strand.cast().account(), waiter, sizeof(Waiter), kExitWords);
}

void wake_waiters_of(World& world, Entity entity) {
  for (Waiter* next = world.events.first_waiting_for(entity); next != nullptr;) {
    const Waiter* waiter = std::exchange(next, next->subject_links.next);
    // One whose `where` is being worked out must stay where it is.
    if (!waiter->is_running) wake(world, *waiter->strand);
  }
}

}  // namespace spellvm
