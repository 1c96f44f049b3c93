#include "vm/world/events.h"

#include <cmath>

#include "vm/world/blocks.h"
#include "vm/world/lifetime.h"
#include "vm/world/scheduler.h"

namespace spellvm {
namespace {

using ListenerList = Ring<Listener> Channel::*;

Channel* find_channel(const World& world, Name event, uint64_t subject, Audience audience) {
  Channel* channel = world.channels.find(subject);
  while (channel != nullptr && (channel->event != event || channel->audience != audience)) {
    channel = Table<Channel>::find_next(channel);
  }
  return channel;
}

Channel* obtain_channel(World& world, Name event, uint64_t subject, Audience audience) {
  Channel* channel = find_channel(world, event, subject, audience);
  if (channel != nullptr) return channel;
  channel = world.heap.create<Channel>();
  if (channel == nullptr) return nullptr;
  channel->event = event;
  channel->subject = subject;
  channel->audience = audience;
  world.channels.add(world.heap, channel);
  return channel;
}

Ring<Listener>& list_for(const Listener& listener) {
  return listener.step->opcode == Opcode::On ? listener.channel->handlers : listener.channel->waiters;
}

SPELLVM_COLD bool receive_default(World& world, Cast& cast, Event& event, const Field& field, Slot* slots) {
  for (const NamedValue& given : event.fields) {
    if (given.name == field.name.hash) event.mistyped = &field;
  }
  const Value empty;
  return transfer(world, cast.account(), slots, empty.slots, field.type) &&
         write_stored(world, cast.account(), slots, field.initial, field.type);
}

bool receive(World& world, Cast& cast, Event& event, const Field& field, Slot* slots) {
  const Value* value = find_field(event.fields, field.name.hash, field.type);
  if (value == nullptr) return receive_default(world, cast, event, field, slots);
  return transfer(world, cast.account(), slots, value->slots, field.type);
}

// Gives each of a handler's fields with its slots, until the visitor returns false.
template <class Visit>
bool for_each_parameter(const Signature& signature, const Routine& handler, Frame* frame, Visit visit) {
  Slot* plain = frame->slots() + 1;
  Slot* lists = frame->slots() + handler.function->slots;
  for (const Field& field : signature.fields) {
    Slot*& next = is_list(field.type) ? lists : plain;
    if (!visit(field, next)) return false;
    next += width_of(field.type);
  }
  return true;
}

// False, with the world's error set, if the handler could not be run or its changes not be passed on.
bool run_handler(World& world, const Listener& listener, Event& event) {
  if (!may_nest(world)) return false;
  Cast& cast = *listener.strand->cast;
  const Signature& signature = signature_of(cast, *listener.step);
  const Routine& handler = *listener.step->callee;
  Frame* frame = world.create_frame(*cast.account(), handler, {listener.frame, 0, 0, Frame::kAtomic});
  if (frame == nullptr) return false;
  frame->slots()[0].bits = event.from;
  bool succeeded = for_each_parameter(signature, handler, frame, [&](const Field& field, Slot* slots) {
    return receive(world, cast, event, field, slots);
  });
  if (succeeded) {
    ++world.nesting;
    run_handler_block(world, *listener.strand, handler, frame);
    --world.nesting;
    succeeded = for_each_parameter(signature, handler, frame, [&](const Field& field, const Slot* slots) {
      Value* value = field.changeable ? find_field(event.fields, field.name.hash, field.type) : nullptr;
      if (value == nullptr) return true;
      if (!is_finite(slots, field.type))
        return world.error.set("\"", field.name.view(), "\" of the event is infinite or not a number");
      return transfer(world, nullptr, value->slots, slots, field.type);
    });
  }
  world.free_frame(*cast.account(), handler, frame);
  return succeeded;
}

// False, with the world's error set, if the strand could not take the event.
bool offer_to_waiter(World& world, const Listener& listener, Event& event, bool& is_taken) {
  Strand& strand = *listener.strand;
  const Step& step = *listener.step;
  const Signature& signature = signature_of(*strand.cast, step);
  const Activity place(world, strand, Activity::Mode::Formula, strand.frame, strand.op());
  for (size_t i = 0; i < signature.fields.size(); ++i) {
    if (!receive(world, *strand.cast, event, signature.fields[i], place.at(step.arguments[i].operand))) return false;
  }
  place.at(step.operands[0])->bits = event.from;
  Slot passes{1};
  if (step.operands[2] != 0 && !run_formula(world, strand, step.operands[2] - 1, strand.frame, passes)) return false;
  is_taken = passes.bits != 0;
  return true;
}

void hear(World& world, Listener& listener, Event& event) {
  Strand& strand = *listener.strand;
  Cast& cast = *strand.cast;
  const Step& step = *listener.step;
  Frame* frame = listener.frame;
  bool is_taken = false;
  ++cast.busy;
  listener.is_running = true;
  const bool succeeded = step.opcode == Opcode::On ? run_handler(world, listener, event)
                                                   : offer_to_waiter(world, listener, event, is_taken);
  listener.is_running = false;
  if (!succeeded) fail_cast(world, cast, frame, &cast.program().ops[step.index]);
  if (is_taken && !cast.has_ended()) {
    frame->slots()[index_of(step.operands[0]) + 2].bits = 1;
    wake(world, strand);
  }
  leave_step(world, cast);
}

Listener* first_of(const Channel* channel, ListenerList list) {
  return channel != nullptr ? (channel->*list).first() : nullptr;
}

// Those that begin to listen meanwhile miss it.
void deliver_to(World& world, Event& event, ListenerList list) {
  const Channel* own = event.to_cast != 0 ? find_channel(world, event.name, event.to_cast, Audience::Cast)
                                          : find_channel(world, event.name, event.from, Audience::Entity);
  const Channel* any = event.to_cast != 0 ? nullptr : find_channel(world, event.name, event.name, Audience::Any);
  Delivery delivery{{first_of(own, list), first_of(any, list)}, world.delivery};
  const uint64_t newest = world.last_order;
  world.delivery = &delivery;
  for (;;) {
    auto& [first, second] = delivery.next;
    Listener*& next = first == nullptr || (second != nullptr && second->is_before(*first)) ? second : first;
    if (next == nullptr) break;
    Listener& listener = *std::exchange(next, Ring<Listener>::after(next));
    if (listener.order <= newest && !listener.is_running && !listener.strand->cast->has_ended())
      hear(world, listener, event);
  }
  world.delivery = delivery.outer;
}

}  // namespace

void deliver(World& world, Event& event) {
  if (world.listeners == 0) return;
  deliver_to(world, event, &Channel::handlers);
  deliver_to(world, event, &Channel::waiters);
}

bool has_listeners(const World& world, Name event, Entity from) {
  return find_channel(world, event, from, Audience::Entity) != nullptr ||
         find_channel(world, event, event, Audience::Any) != nullptr;
}

const Signature& signature_of(const Cast& cast, const Step& step) { return cast.code().signatures[step.operands[1]]; }

Listener* create_listener(World& world, Strand& strand, Frame* frame, const Step& step, Entity subject,
                          uint64_t order) {
  Cast& cast = *strand.cast;
  void* block = world.allocate(cast.account(), sizeof(Listener), kExitWords);
  if (block == nullptr) return nullptr;
  const Signature& signature = signature_of(cast, step);
  const Name event = signature.name.hash;
  Channel* channel = nullptr;
  if (event == world.names.recast) {
    channel = obtain_channel(world, event, cast.id(), Audience::Cast);
  } else if (signature.has(Signature::kAnySubject)) {
    channel = obtain_channel(world, event, event, Audience::Any);
  } else {
    channel = obtain_channel(world, event, subject, Audience::Entity);
  }
  if (channel == nullptr) {
    world.free(cast.account(), block, sizeof(Listener), kExitWords);
    world.run_out();
    return nullptr;
  }

  const double given = step.opcode == Opcode::On ? cast.program().constants[index_of(step.operands[3])].number : 0;
  return new (block)
      Listener{{nullptr, frame, &step}, {}, channel, &strand, order, std::isnan(given) ? 0 : given, false};
}

void insert_listener(World& world, Listener* listener) {
  Ring<Listener>& list = list_for(*listener);
  Listener* previous = list.last();
  while (previous != nullptr && listener->is_before(*previous)) previous = list.before(previous);
  list.insert_after(previous, listener);
  ++world.listeners;
}

void remove_listener(World& world, Listener* listener) {
  for (Delivery* delivery = world.delivery; delivery != nullptr; delivery = delivery->outer) {
    for (Listener*& next : delivery->next) {
      if (next == listener) next = Ring<Listener>::after(listener);
    }
  }
  Channel* channel = listener->channel;
  list_for(*listener).remove(listener);
  if (channel->handlers.empty() && channel->waiters.empty()) {
    world.channels.remove(channel);
    world.heap.destroy(channel);
  }
  --world.listeners;
  world.free(listener->strand->cast->account(), listener, sizeof(Listener), kExitWords);
}

void wake_waiters_of(World& world, Entity entity) {
  for (;;) {
    const Listener* oldest = nullptr;
    for (Channel* channel = world.channels.find(entity); channel != nullptr;
         channel = Table<Channel>::find_next(channel)) {
      // One whose `where` is being evaluated must stay where it is.
      Listener* waiter = channel->audience == Audience::Entity ? channel->waiters.first() : nullptr;
      while (waiter != nullptr && waiter->is_running) waiter = Ring<Listener>::after(waiter);
      if (waiter != nullptr && (oldest == nullptr || waiter->order < oldest->order)) oldest = waiter;
    }
    if (oldest == nullptr) return;
    wake(world, *oldest->strand);
  }
}

}  // namespace spellvm
