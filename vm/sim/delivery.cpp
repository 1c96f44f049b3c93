#include "vm/sim/delivery.h"

#include <cmath>

#include "vm/sim/blocks.h"
#include "vm/sim/lifetime.h"

namespace spellvm {
namespace {

// An event with more fields than this gets an index of them.
constexpr size_t kFewFields = 16;

// The most that one event can move from its listeners' budgets to its sender's.
constexpr int64_t kMostMovedToSender = 1000;

template <class Kind>
Kind* create_listener(World& world, Strand& strand, Frame* frame, const Decoded& instruction, Entity subject,
                      uint64_t order) {
  Cast& cast = strand.cast();
  void* block = world.allocate(cast.account(), sizeof(Kind), kExitWords);
  if (block == nullptr) return nullptr;
  const Name event = instruction.signature->name.hash;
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
  return listener;
}

void wake(World& world, Strand& strand) {
  stop_waiting(world, strand);
  world.scheduler.wake(strand);
}

// One event on its way to its listeners. The methods that return a bool return false, with the world's error set, if
// the listener's cast must fail.
class Delivery {
 public:
  SPELLVM_INLINE Delivery(World& world, Event& event) : world_(world), event_(event) {}

  // The index has the fields by name and then by position.
  void use_index(std::span<NamedValue*> index) { index_ = index; }

  SPELLVM_INLINE void run() {
    reach<&Delivery::run_handler>(world_.events.handlers());
    if (world_.events.waiters().size() > 0) reach_waiters();
    Execution* sender = world_.in_progress.execution;
    if (SPELLVM_RARELY(passed_over_ > kWorkAllowance) && sender != nullptr)
      charge_work(world_, sender->cast(), passed_over_);
  }

 private:
  SPELLVM_NOINLINE void reach_waiters() { reach<&Delivery::offer_to_waiter>(world_.events.waiters()); }

  // Those that begin to listen meanwhile miss the event.
  template <bool (Delivery::*kHear)(Listener&, Cast&)>
  SPELLVM_INLINE void reach(const Listeners& listeners) {
    const bool is_for_cast = SPELLVM_RARELY(event_.to_cast != 0);
    Listener* own = listeners.first_in(is_for_cast ? Channel::of(event_.name, Audience::Cast, event_.to_cast)
                                                   : Channel::of(event_.name, Audience::Entity, event_.from));
    Listener* any = is_for_cast ? nullptr : listeners.first_for_any_subject(event_.name);
    if (own == nullptr && any == nullptr) return;
    const uint64_t newest = world_.scheduler.last_order();
    EventBus::Cursor cursor(world_.events, own, any);
    while (Listener* listener = cursor.take()) {
      Cast& cast = *listener->strand->details->cast;
      if (SPELLVM_RARELY(listener->order > newest || listener->is_running || cast.has_ended())) {
        passed_over_ += 2;
        continue;
      }
      const KeepBusy busy(world_, cast);
      if (SPELLVM_RARELY(!(this->*kHear)(*listener, cast))) {
        fail_cast(world_, cast, listener->frame, cast.spell().cell_of(*listener->instruction));
      }
    }
  }

  // Gives the fields that may have this name.
  std::span<NamedValue*> indexed(Name name) const {
    const auto first =
        std::partition_point(index_.begin(), index_.end(), [&](auto* field) { return field->name < name; });
    return {first, std::partition_point(first, index_.end(), [&](auto* field) { return field->name == name; })};
  }

  SPELLVM_COLD Value* find_indexed(const Field& field) const {
    for (NamedValue* sent : indexed(field.name.hash)) {
      if (sent->value.type == field.type) return &sent->value;
    }
    return nullptr;
  }

  SPELLVM_INLINE Value* find(const Field& field) const {
    return SPELLVM_RARELY(!index_.empty()) ? find_indexed(field)
                                           : find_field(event_.fields, field.name.hash, field.type);
  }

  SPELLVM_NOINLINE bool receive_default(Cast& cast, const Field& field, Slot* slots) {
    const auto is_namesake = [&](const NamedValue& sent) { return sent.name == field.name.hash; };
    const bool is_sent = index_.empty() ? std::any_of(event_.fields.begin(), event_.fields.end(), is_namesake)
                                        : !indexed(field.name.hash).empty();
    if (is_sent) event_.mistyped = &field;
    const Value empty;
    return charge_work(world_, cast, work_of_copying(field.initial.size_bytes())) &&
           transfer(world_, cast.account(), slots, empty.slots, field.type) &&
           write_stored(world_, cast.account(), slots, field.initial, field.type);
  }

  SPELLVM_NOINLINE bool copy_list(Cast& payer, Account* account, Slot& to, const List* from) {
    return charge_work(world_, payer, work_of_copying(size_of(from))) && transfer_list(world_, account, to, from);
  }

  SPELLVM_INLINE bool receive(Cast& cast, const Field& field, Slot* slots) {
    const Value* value = find(field);
    if (SPELLVM_RARELY(value == nullptr)) return receive_default(cast, field, slots);
    if (SPELLVM_RARELY(is_list(field.type))) return copy_list(cast, cast.account(), *slots, value->slots[0].list);
    copy_plain(slots, value->slots, field.type);
    return true;
  }

  // Gives a changeable field back to the event, for the later listeners and the sender.
  SPELLVM_INLINE bool pass_on(Cast& cast, const Field& field, const Slot* slots) {
    Value* value = find(field);
    if (value == nullptr) return true;
    if (SPELLVM_RARELY(!is_finite(slots, field.type))) {
      return world_.error.set("\"", field.name.view(), "\" of the event is infinite or not a number");
    }
    if (SPELLVM_RARELY(is_list(field.type))) {
      value->is_changed |= value->slots[0].list != nullptr || size_of(slots->list) > 0;
      return copy_list(cast, nullptr, value->slots[0], slots->list);
    }
    for (uint32_t i = 0; i < width_of(field.type); ++i) {
      value->is_changed |= std::exchange(value->slots[i].bits, slots[i].bits) != slots[i].bits;
    }
    return true;
  }

  // Gives each of a handler's fields with its slots, until the visitor returns false.
  template <class Visit>
  SPELLVM_INLINE static bool for_each_field(const Decoded& on, Frame* frame, Visit visit) {
    Slot* plain = frame->slots() + 1;
    Slot* lists = frame->slots() + on.callee->plain_slots;
    for (const Field& field : on.signature->fields) {
      Slot* slots = SPELLVM_RARELY(is_list(field.type)) ? lists++ : std::exchange(plain, plain + width_of(field.type));
      if (SPELLVM_RARELY(!visit(field, slots))) return false;
    }
    return true;
  }

  SPELLVM_INLINE bool run_handler(Listener& handler, Cast& cast) {
    const Decoded& on = *handler.instruction;
    if (!may_nest(world_) || !charge_work(world_, cast, on.signature->fields.size() * 2)) return false;
    Frame* frame = world_.create_frame(*cast.account(), *on.callee, {{handler.frame}, {0}, 0, Frame::kAtomic});
    if (SPELLVM_RARELY(frame == nullptr)) return false;
    frame->slots()[0].bits = event_.from;
    bool succeeded = for_each_field(
        on, frame, [&](const Field& field, Slot* slots) SPELLVM_INLINE_LAMBDA { return receive(cast, field, slots); });
    if (succeeded) {
      const int64_t spent_before = world_.budget.update(cast.family()).spent;
      handler.is_running = true;
      {
        const Deeper nested(world_.in_progress.nesting);
        Execution run(world_, Execution::Mode::Handler);
        run_block(world_, run, *handler.strand, *on.callee, frame);
      }
      handler.is_running = false;
      protect_from_flood(cast, spent_before);
      succeeded = for_each_field(on, frame, [&](const Field& field, const Slot* slots) SPELLVM_INLINE_LAMBDA {
        return !field.changeable || pass_on(cast, field, slots);
      });
    }
    world_.free_frame(*cast.account(), *on.callee, frame);
    return succeeded;
  }

  bool offer_to_waiter(Listener& waiter, Cast& cast) {
    Strand& strand = *waiter.strand;
    const Decoded& wait_for = *waiter.instruction;
    if (SPELLVM_RARELY(wait_for.extra_work > 0) && !charge_work(world_, cast, kWorkAllowance + wait_for.extra_work))
      return false;
    const std::span<const Field> fields = wait_for.signature->fields;
    for (size_t i = 0; i < fields.size(); ++i) {
      if (!receive(cast, fields[i], operand_of(strand, wait_for.arguments[i].operand))) return false;
    }
    Slot* state = waiter.frame->slots() + index_of(wait_for.operands[0]);
    state[0].bits = event_.from;
    if (const Operand where = wait_for.operands[2]; where != 0) {
      const int64_t spent_before = world_.budget.update(cast.family()).spent;
      Slot passes;
      waiter.is_running = true;
      const bool succeeded = run_formula(world_, cast, strand, where - 1, passes);
      waiter.is_running = false;
      protect_from_flood(cast, spent_before);
      if (!succeeded || passes.bits == 0 || cast.has_ended()) return succeeded;
    }
    state[2].bits = 1;
    wake(world_, strand);
    return true;
  }

  // A listener pays for hearing an event, so a family could use up another's budget by sending it a flood of them. Once
  // the listener's is half spent, a sender that is itself busy pays instead.
  SPELLVM_INLINE void protect_from_flood(Cast& listener, int64_t spent_before) {
    if (SPELLVM_RARELY(spent_before > world_.budget.family_limit() / 2))
      move_cost_to_sender(listener.family(), spent_before);
  }

  SPELLVM_COLD void move_cost_to_sender(Family& listener, int64_t spent_before) {
    if (world_.in_progress.execution == nullptr || !world_.counts_all_work) return;
    Family& sender = world_.in_progress.execution->cast().family();
    if (&sender == &listener || sender.spent <= world_.budget.family_limit() / 10) return;
    const int64_t moved = std::clamp<int64_t>(listener.spent - spent_before, 0, kMostMovedToSender - moved_to_sender_);
    moved_to_sender_ += moved;
    listener.spent -= moved;
    sender.spent += moved;
  }

  World& world_;
  Event& event_;
  std::span<NamedValue*> index_;
  uint64_t passed_over_ = 0;  // This is the work of the listeners that could not hear the event.
  int64_t moved_to_sender_ = 0;
};

SPELLVM_NOINLINE void deliver_with(World& world, Event& event, std::span<NamedValue*> index) {
  Delivery delivery(world, event);
  delivery.use_index(index);
  delivery.run();
}

// Without memory for the index, the fields are searched one by one.
SPELLVM_COLD void deliver_many_fields(World& world, Event& event) {
  const Borrowed<NamedValue*> index(world.scratch, event.fields.size());
  for (size_t i = 0; i < index.span().size(); ++i) index[i] = &event.fields[i];
  std::sort(index.span().begin(), index.span().end(),
            [](const NamedValue* a, const NamedValue* b) { return a->name != b->name ? a->name < b->name : a < b; });
  deliver_with(world, event, index.span());
}

}  // namespace

void deliver(World& world, Event& event) {
  if (SPELLVM_RARELY(event.fields.size() > kFewFields)) return deliver_many_fields(world, event);
  deliver_with(world, event, {});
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
