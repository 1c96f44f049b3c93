#include "vm/state/cast_reader.h"

#include <cstring>

#include "vm/world/branches.h"
#include "vm/world/lifetime.h"
#include "vm/world/scheduler.h"
#include "vm/world/things.h"

namespace spellvm {
namespace {

bool can_pause_at(Opcode opcode) {
  return (opcode >= Opcode::Loop && opcode <= Opcode::LoopEach) || pauses_before(opcode);
}

bool can_wait_at(Waiting waiting, Opcode opcode) {
  const bool sleeps = opcode == Opcode::Wait || opcode == Opcode::WaitScheduled;
  switch (waiting) {
    case Waiting::Seconds: return sleeps;
    case Waiting::Frames:
    case Waiting::NextFrame: return opcode == Opcode::WaitFrames;
    case Waiting::Forever: return opcode == Opcode::WaitForever;
    case Waiting::Event: return opcode == Opcode::WaitFor;
    case Waiting::Branches: return opcode == Opcode::Parallel || opcode == Opcode::Race;
    case Waiting::Forks: return opcode == Opcode::Return;
    case Waiting::Held:
      return sleeps || opcode == Opcode::WaitFrames || opcode == Opcode::WaitFor || can_pause_at(opcode);
    case Waiting::Paused: return can_pause_at(opcode);
    default: return false;
  }
}

// A strand that waits for others, and has none, would never go on.
bool has_those_it_waits_for(const Strand* strand) {
  if (strand->waiting == Waiting::Branches) return !strand->join.branches.empty();
  return strand->waiting != Waiting::Forks || !strand->cast->offshoots.empty();
}

}  // namespace

CastReader::CastReader(World& world, Decoder& decoder, std::span<Program* const> programs, std::span<const SavedOp> ops)
    : world_(world),
      decoder_(decoder),
      in_(decoder.in),
      programs_(programs),
      ops_(ops),
      last_strand_(world.last_strand),
      strands_(world.allocator),
      shared_(world.allocator),
      levels_(world.allocator),
      listeners_(world.allocator),
      unqueued_(world.allocator) {}

uint64_t CastReader::number_in(uint64_t least, uint64_t most) {
  const uint64_t number = in_.number();
  if (number < least || number > most) in_.fail();
  return in_.failed() ? least : number;
}

Flicks CastReader::past_instant() {
  return world_.now - static_cast<Flicks>(number_in(0, static_cast<uint64_t>(world_.now)));
}

const Step* CastReader::step(const Cast& cast) {
  return &cast.program().steps[number_in(0, cast.program().steps.size() - 1)];
}

bool CastReader::read_casts() {
  for (uint32_t left = in_.count(); left > 0; --left) {
    if (!read_cast()) return false;
  }
  world_.last_strand = last_strand_;
  std::sort(listeners_.begin(), listeners_.end(),
            [](const Listener* a, const Listener* b) { return a->is_before(*b); });
  for (Listener* listener : listeners_) insert_listener(world_, listener);
  return !in_.failed();
}

bool CastReader::read_cast() {
  const uint64_t program = in_.number();
  if (program >= programs_.size()) return in_.fail();
  Cast* cast = create_cast(world_, *programs_[program]);
  if (cast == nullptr) return decoder_.out_of_room();
  previous_cast_ = cast->main.serial = number_in(previous_cast_ + 1, last_strand_);
  cast->started = past_instant();
  cast->rank = in_.number32();
  cast->instance.random = in_.word();
  cast->instance.ops_performed = in_.number32();
  strands_.clear();
  shared_.clear();
  if (!read_family(*cast)) return false;
  const Step* base = step(*cast);
  if (base->routine->function->kind != FunctionKind::Main) return in_.fail();
  if (!read_strand(cast->main, base)) return false;

  Usage* owner = obtain_usage(world_, cast->owner(), cast->code().name.hash);
  if (owner == nullptr) return decoder_.out_of_room();
  register_cast(world_, *cast, *owner);
  for (uint32_t left = in_.count(); left > 0; --left) {
    if (!read_offshoot(*cast)) return false;
  }
  return std::all_of(strands_.begin(), strands_.end(), has_those_it_waits_for) || in_.fail();
}

bool CastReader::read_family(Cast& cast) {
  if (const uint64_t distance = in_.number(); distance != 0) {
    Cast* oldest = world_.casts.find(cast.id() - distance);
    if (oldest == nullptr || oldest->family->casts >= kLargestGuard) return in_.fail();
    return join_family(world_, cast, *oldest) || decoder_.out_of_room();
  }
  cast.own_family.host_value = in_.number();
  cast.own_family.tick -= in_.number_up_to(2);
  cast.own_family.spent = static_cast<int64_t>(number_in(0, kMostSpent));
  cast.own_family.ticks_over = static_cast<uint16_t>(in_.number_up_to(UINT16_MAX));
  return !in_.failed();
}

bool CastReader::read_offshoot(Cast& cast) {
  const uint64_t serial = number_in(strands_.back()->serial + 1, last_strand_);
  const uint64_t parent_serial = in_.number();
  const uint32_t branch = in_.number32();
  const Step* base = step(cast);
  Strand* parent = nullptr;
  if (parent_serial != 0) {
    Strand** found = std::lower_bound(strands_.begin(), strands_.end(), parent_serial,
                                      [](const Strand* strand, uint64_t wanted) { return strand->serial < wanted; });
    if (found == strands_.end() || (*found)->serial != parent_serial) return in_.fail();
    parent = *found;
    if (parent->waiting != Waiting::Branches || branch >= parent->join.started) return in_.fail();
  }
  const bool fits = parent != nullptr ? base->routine == parent->step().callee + branch
                                      : base->routine->function->kind == FunctionKind::Fork;
  if (!fits || in_.failed()) return in_.fail();
  Offshoot* offshoot = create_offshoot(world_, cast, *base->routine, parent);
  if (offshoot == nullptr) return decoder_.out_of_room();
  offshoot->serial = serial;
  offshoot->branch = branch;
  return read_strand(*offshoot, base);
}

bool CastReader::read_strand(Strand& strand, const Step* base) {
  Cast& cast = *strand.cast;
  levels_.clear();
  if (!strands_.push(&strand) || !levels_.push({strand.frame, base})) return decoder_.out_of_room();
  if (!read_slots(cast, levels_.back())) return false;
  for (uint32_t left = in_.count(); left > 0; --left) {
    const Level caller = levels_.back();
    const Step* at = step(cast);
    if (caller.step->opcode != Opcode::Call || caller.step->callee != at->routine ||
        caller.frame->depth >= kLargestGuard)
      return in_.fail();
    const Frame header{caller.frame, cast.program().offset_of(&cast.program().ops[caller.step->index]),
                       static_cast<uint16_t>(caller.frame->depth + 1), called_frame_flags(*caller.step, false)};
    strand.frame = world_.create_frame(*cast.account(), *at->routine, header);
    if (strand.frame == nullptr || !levels_.push({strand.frame, at})) return decoder_.out_of_room();
    if (!read_slots(cast, levels_.back())) return false;
  }
  strand.offset = cast.program().offset_of(&cast.program().ops[levels_.back().step->index]);
  if (!read_exits(strand) || !read_wait(strand)) return false;
  for (uint32_t left = in_.count(); left > 0; --left) {
    if (!read_thing(strand)) return false;
  }
  return !in_.failed();
}

bool CastReader::read_slots(Cast& cast, const Level& level) {
  const Routine& routine = *level.step->routine;
  const std::span<Slot> slots(level.frame->slots(), routine.slots);
  for (Slot& slot : slots.first(routine.function->slots)) slot.bits = in_.word();
  for (Slot& slot : slots.subspan(routine.function->slots)) {
    if (!read_list(cast, slot)) return false;
  }
  return !in_.failed();
}

bool CastReader::read_list(Cast& cast, Slot& slot) {
  const uint64_t kind = number_in(0, 2 + shared_.size());
  if (kind > 2) slot.list = share(shared_[kind - 3]);
  if (kind == 0 || kind > 2) return true;
  const uint32_t capacity = in_.number32();
  const Bytes bytes = in_.blob();
  if (in_.failed() || bytes.size() > capacity) return in_.fail();
  slot.list = world_.create_list(cast.account(), capacity);
  if (slot.list == nullptr || (kind == 2 && !shared_.push(slot.list))) return decoder_.out_of_room();
  slot.list->size = static_cast<uint32_t>(bytes.size());
  std::copy(bytes.begin(), bytes.end(), slot.list->bytes());
  return true;
}

bool CastReader::read_exits(Strand& strand) {
  Exit** link = &strand.exits;
  uint64_t from_top = 0;
  for (uint32_t left = in_.count(); left > 0; --left) {
    from_top = number_in(from_top, levels_.size() - 1);
    const Level& level = levels_[levels_.size() - 1 - from_top];
    const Step* at = step(*strand.cast);
    if (in_.failed() || at->routine != level.step->routine || (at->opcode != Opcode::On && at->opcode != Opcode::Defer))
      return in_.fail();
    Exit* exit = at->opcode == Opcode::On
                     ? read_listener(strand, level.frame, *at)
                     : static_cast<Exit*>(world_.allocate(strand.cast->account(), sizeof(Exit), kExitWords));
    if (exit == nullptr) return decoder_.out_of_room();
    *exit = {nullptr, level.frame, at};
    *std::exchange(link, &exit->below) = exit;
  }
  return !in_.failed();
}

Listener* CastReader::read_listener(Strand& strand, Frame* frame, const Step& step) {
  const Entity subject = in_.number();
  Listener* listener = create_listener(world_, strand, frame, step, subject, number_in(0, world_.last_order));
  return listener != nullptr && listeners_.push(listener) ? listener : nullptr;
}

bool CastReader::read_wait(Strand& strand) {
  const Waiting waiting = in_.choice(Waiting::Paused);
  const Step& at = *levels_.back().step;
  if (!can_wait_at(waiting, at.opcode) ||
      (waiting == Waiting::Forks && at.routine->function->kind != FunctionKind::Main))
    return in_.fail();
  const auto longest = static_cast<uint64_t>(to_flicks(kLongestSeconds));
  bool has_room = true;
  if (waiting == Waiting::NextFrame || waiting == Waiting::Held || waiting == Waiting::Paused) {
    return unqueued_.push({&strand, waiting}) || decoder_.out_of_room();
  }
  if (waiting == Waiting::Frames) {
    const auto frames = static_cast<int64_t>(number_in(1, longest));
    has_room = wait_for_frames(world_, strand, frames, in_.number());
  } else if (waiting == Waiting::Seconds || waiting == Waiting::Event) {
    const auto length = static_cast<Flicks>(number_in(waiting == Waiting::Seconds ? 1 : 0, longest));
    strand.alarm = {};
    has_room = length == 0 || wait_for_time(world_, strand, length);
    if (has_room && waiting == Waiting::Event) {
      strand.alarm.listener = read_listener(strand, strand.frame, at);
      has_room = strand.alarm.listener != nullptr;
    }
  } else if (waiting == Waiting::Branches) {
    strand.join = {{}, branch_count(at)};
  }
  strand.waiting = waiting;
  return has_room || decoder_.out_of_room();
}

bool CastReader::read_thing(Strand& strand) {
  const auto flags = static_cast<uint8_t>(in_.number_up_to(Thing::kSavedFlags));
  const bool is_entity = (flags & Thing::kEntity) != 0;
  const uint64_t id = number_in(1, is_entity ? UINT64_MAX : world_.last_handle);
  const Flicks born = past_instant();
  const uint32_t made_at = in_.number32();
  const uint32_t ordinal = in_.number32();
  const uint64_t host_value = in_.number();
  const uint64_t index = in_.number();
  if (in_.failed() || index >= ops_.size() ||
      ops_[index].signature.returns != (is_entity ? Type::Entity : Type::Handle))
    return in_.fail();

  const SavedOp& op = ops_[index];
  const Fields arguments(world_, op.signature.fields.size());
  const Borrowed<Slot> given(world_.scratch, op.signature.fields.size() * 3);
  const Borrowed<Slot> arranged(world_.scratch, op.link.binding->words);
  if (arguments.failed() || given.failed() || arranged.failed()) return decoder_.out_of_room();
  Slot* next = given.data();
  for (size_t i = 0; i < op.signature.fields.size(); ++i) {
    Value& value = arguments[i].value = {op.signature.fields[i].type};
    decoder_.value(value.type, nullptr, value.slots);
    if (!is_finite(value.slots, value.type)) in_.fail();
    next = std::copy_n(value.slots, width_of(value.type), next);
  }
  if (in_.failed()) return false;
  arrange_arguments(op.link, given.data(), arranged.data());

  Thing* thing = create_thing(world_, strand, *op.link.binding, flags, arranged.data());
  if (thing == nullptr) return decoder_.out_of_room();
  thing->id = id;
  thing->host_value = host_value;
  thing->born = born;
  thing->step = made_at;
  thing->ordinal = ordinal;
  index_thing(world_, *thing);
  return true;
}

bool CastReader::read_queues() {
  const auto is_older = [](const Unqueued& entry, uint64_t serial) { return entry.strand->serial < serial; };
  std::sort(unqueued_.begin(), unqueued_.end(),
            [&](const Unqueued& a, const Unqueued& b) { return is_older(a, b.strand->serial); });
  size_t queued = 0;
  for (const Waiting waiting : {Waiting::NextFrame, Waiting::Held, Waiting::Paused}) {
    while (const uint64_t serial = in_.number()) {
      Unqueued* entry = std::lower_bound(unqueued_.begin(), unqueued_.end(), serial, is_older);
      if (entry == unqueued_.end() || entry->strand->serial != serial ||
          std::exchange(entry->waiting, Waiting::No) != waiting)
        return in_.fail();
      if (waiting != Waiting::NextFrame) {
        enqueue(world_, *entry->strand, waiting);
      } else if (!wait_for_next_frame(world_, *entry->strand)) {
        return decoder_.out_of_room();
      }
      ++queued;
    }
  }
  return !in_.failed() && (queued == unqueued_.size() || in_.fail());
}

}  // namespace spellvm
