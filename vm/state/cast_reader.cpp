#include "vm/state/cast_reader.h"

#include "vm/sim/branches.h"
#include "vm/sim/delivery.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/ties.h"
#include "vm/support/sort.h"

namespace spellvm {
namespace {

bool can_pause_at(Opcode opcode) {
  return opcode == Opcode::Loop || opcode == Opcode::LoopCount || opcode == Opcode::LoopEach || pauses_before(opcode);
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
    case Waiting::No:
    case Waiting::Woken:
    case Waiting::Starting: break;
  }
  return false;
}

// A strand that waits for others, and has none, would never go on.
bool has_those_it_waits_for(Strand* strand) {
  if (strand->waiting == Waiting::Branches) return !strand->details->branches.empty();
  return strand->waiting != Waiting::Forks || !strand->cast().children().empty();
}

// Saves do not say whether a kept handle is cosmetic, but the instruction that made it does.
bool is_cosmetic(const Cast& cast, const Binding& binding, uint16_t flags, uint32_t position) {
  if ((flags & kThingIsOutsideGuards) == 0) return false;
  if ((flags & kThingIsKept) == 0) return true;
  const std::span<const Decoded> instructions = cast.spell().instructions;
  const bool has_instruction = position < instructions.size() && instructions[position].opcode == Opcode::Host;
  return has_instruction ? instructions[position].signature->has(Signature::kCosmetic) : binding.open_site->is_cosmetic;
}

}  // namespace

CastReader::CastReader(World& world, Decoder& decoder, std::span<LinkedSpell* const> spells,
                       std::span<const SavedOp> ops)
    : world_(world),
      decoder_(decoder),
      in_(decoder.in),
      spells_(spells),
      ops_(ops),
      last_serial_(world.casts.last_serial()),
      strands_(world.allocator),
      shared_(world.allocator),
      levels_(world.allocator),
      listeners_(world.allocator),
      unqueued_(world.allocator),
      handles_(world.allocator),
      tied_casts_(world.allocator),
      rates_(world.allocator) {}

uint64_t CastReader::number_in(uint64_t least, uint64_t most) {
  const uint64_t number = in_.number();
  if (number < least || number > most) in_.fail();
  return in_.failed() ? least : number;
}

Flicks CastReader::past_instant() {
  return world_.scheduler.now() - static_cast<Flicks>(number_in(0, static_cast<uint64_t>(world_.scheduler.now())));
}

const Decoded* CastReader::read_position(const Cast& cast) {
  return &cast.spell().instructions[number_in(0, cast.spell().instructions.size() - 1)];
}

bool CastReader::read_casts() {
  for (uint32_t left = in_.count(); left > 0; --left) {
    if (!read_cast()) return false;
  }
  world_.casts.set_last_serial(last_serial_);
  if (in_.failed()) return false;
  add_listeners();
  return index_handles() && mark_tied_casts();
}

// Whether a cast needs extras is only known once its relatives have been read, so each gets them.
bool CastReader::read_cast() {
  const uint64_t index = in_.number();
  if (index >= spells_.size()) return in_.fail();
  LinkedSpell& spell = *spells_[index];
  Cast* cast = create_cast(world_, spell, true);
  if (cast == nullptr) return decoder_.out_of_room();
  previous_cast_ = cast->serial = number_in(previous_cast_ + 1, last_serial_);
  cast->started = past_instant();
  cast->rank = in_.number32();
  const uint64_t random_state = in_.word();
  if (spell.draws_random_numbers) cast->slots()[spell.random_slot()].bits = random_state;
  cast->instance.ops_performed = in_.number32();
  strands_.clear();
  shared_.clear();
  if (!read_family(*cast)) return false;
  const Decoded* base = read_position(*cast);
  if (base->routine->function->kind != FunctionKind::Main) return in_.fail();
  if (!read_strand(*cast, base)) return false;

  if (!world_.casts.add_loaded(world_.heap, *cast)) return decoder_.out_of_room();
  for (uint32_t left = in_.count(); left > 0; --left) {
    if (!read_child(*cast)) return false;
  }
  return std::all_of(strands_.begin(), strands_.end(), has_those_it_waits_for) || in_.fail();
}

bool CastReader::read_family(Cast& cast) {
  if (const uint64_t distance = in_.number(); distance != 0) {
    Cast* oldest = world_.casts.find(cast.id() - distance);
    if (oldest == nullptr) return in_.fail();
    cast.extras()->host_value = oldest->host_value();
    if (!join_family(world_, cast, *oldest)) return decoder_.out_of_room();
    return cast.shared_family()->casts <= kLargestGuard || in_.fail();
  }
  cast.extras()->host_value = in_.number();
  cast.own_family.tick -= in_.number_up_to(2);
  cast.own_family.spent = static_cast<int64_t>(number_in(0, kMostSpent));
  cast.own_family.ticks_over = static_cast<uint16_t>(in_.number_up_to(UINT16_MAX));
  return !in_.failed();
}

bool CastReader::read_child(Cast& cast) {
  const uint64_t serial = number_in(strands_.back()->serial + 1, last_serial_);
  const uint64_t parent_serial = in_.number();
  const uint32_t branch = in_.number32();
  const Decoded* base = read_position(cast);
  Strand* parent = nullptr;
  if (parent_serial != 0) {
    Strand** found = std::lower_bound(strands_.begin(), strands_.end(), parent_serial,
                                      [](const Strand* strand, uint64_t wanted) { return strand->serial < wanted; });
    if (found == strands_.end() || (*found)->serial != parent_serial) return in_.fail();
    parent = *found;
    if (parent->waiting != Waiting::Branches || branch >= parent->details->branches_started) return in_.fail();
  }
  const bool fits = parent != nullptr ? base->routine == parent->instruction().callee + branch
                                      : base->routine->function->kind == FunctionKind::Fork;
  if (!fits || in_.failed()) return in_.fail();
  ChildStrand* child = create_child(world_, cast, *base->routine, parent);
  if (child == nullptr) return decoder_.out_of_room();
  child->serial = serial;
  child->branch = branch;
  return read_strand(*child, base);
}

bool CastReader::read_strand(Strand& strand, const Decoded* base) {
  Cast& cast = strand.cast();
  const Threaded& spell = cast.spell();
  Frame*& frame = strand.details->frame;
  levels_.clear();
  if (!strands_.push(&strand) || !levels_.push({frame, base})) return decoder_.out_of_room();
  if (!read_slots(cast, levels_.back())) return false;
  for (uint32_t left = in_.count(); left > 0; --left) {
    const Decoded& call = *levels_.back().instruction;
    const Decoded* at = read_position(cast);
    if (call.opcode != Opcode::Call || call.callee != at->routine || frame->depth >= kLargestGuard) return in_.fail();
    const Frame header{{frame},
                       {spell.offset_of(spell.cell_of(call))},
                       static_cast<uint16_t>(frame->depth + 1),
                       called_frame_flags(call, false)};
    frame = world_.create_frame(*cast.account(), *at->routine, header);
    if (frame == nullptr || !levels_.push({frame, at})) return decoder_.out_of_room();
    if (!read_slots(cast, levels_.back())) return false;
  }
  strand.details->stopped_at = spell.offset_of(spell.cell_of(*levels_.back().instruction));
  if (!read_exits(strand) || !read_wait(strand)) return false;
  for (uint32_t left = in_.count(); left > 0; --left) {
    if (!read_thing(strand)) return false;
  }
  return !in_.failed();
}

bool CastReader::read_slots(Cast& cast, const Level& level) {
  const Routine& routine = *level.instruction->routine;
  std::span<Slot> plain(level.frame->slots(), routine.plain_slots);
  if (level.frame == &cast.instance.root && !cast.spell().reads_point) {
    for (Slot& slot : plain.first(kPointSlot)) slot.bits = in_.word();
    plain = plain.subspan(kPointSlot);
    Slot point[3] = {};
    decoder_.value(Type::Vec3, nullptr, point);
    cast.extras()->unread_point = load_vec3(point);
  }
  for (Slot& slot : plain) slot.bits = in_.word();
  for (uint32_t i = routine.plain_slots; i < routine.slots; ++i) {
    if (!read_list(cast, level.frame->slots()[i])) return false;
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
  Exit** link = &strand.details->exits;
  uint64_t from_top = 0;
  for (uint32_t left = in_.count(); left > 0; --left) {
    from_top = number_in(from_top, levels_.size() - 1);
    const Level& level = levels_[levels_.size() - 1 - from_top];
    const Decoded* at = read_position(strand.cast());
    const bool adds_exit = at->opcode == Opcode::On || at->opcode == Opcode::Defer;
    if (in_.failed() || at->routine != level.instruction->routine || !adds_exit) return in_.fail();
    Exit* exit = at->opcode == Opcode::On
                     ? read_listener(strand, level.frame, *at)
                     : static_cast<Exit*>(world_.allocate(strand.cast().account(), sizeof(Exit), kExitWords));
    if (exit == nullptr) return decoder_.out_of_room();
    *exit = {nullptr, level.frame, at};
    *std::exchange(link, &exit->below) = exit;
  }
  return !in_.failed();
}

Listener* CastReader::read_listener(Strand& strand, Frame* frame, const Decoded& instruction) {
  const Entity subject = in_.number();
  const uint64_t order = number_in(0, world_.scheduler.last_order());
  Listener* listener = nullptr;
  if (instruction.opcode == Opcode::On) {
    listener = create_handler(world_, strand, frame, instruction, subject, order);
  } else {
    listener = create_waiter(world_, strand, frame, instruction, subject, order);
  }
  return listener != nullptr && listeners_.push(listener) ? listener : nullptr;
}

// In the order of hearing, each goes at the end of its list.
void CastReader::add_listeners() {
  sort_compactly(listeners_.begin(), listeners_.end(),
                 [](const Listener* a, const Listener* b) { return a->is_before(*b); });
  for (Listener* listener : listeners_) {
    if (listener->instruction->opcode == Opcode::On) {
      world_.events.add(world_.heap, static_cast<EventHandler&>(*listener));
    } else {
      world_.events.add(world_.heap, static_cast<Waiter&>(*listener));
    }
  }
}

bool CastReader::read_wait(Strand& strand) {
  const Waiting waiting = in_.choice(Waiting::Paused);
  const Decoded& at = *levels_.back().instruction;
  const bool is_main = at.routine->function->kind == FunctionKind::Main;
  if (!can_wait_at(waiting, at.opcode) || (waiting == Waiting::Forks && !is_main)) return in_.fail();
  if (waiting == Waiting::NextFrame || waiting == Waiting::Held || waiting == Waiting::Paused) {
    return unqueued_.push({&strand, waiting}) || decoder_.out_of_room();
  }
  bool has_room = true;
  if (waiting == Waiting::Frames) {
    const auto frames = static_cast<int64_t>(number_in(1, kLongestWait));
    has_room = world_.scheduler.wait_for_frames(world_.heap, strand, frames, in_.number());
  } else if (waiting == Waiting::Seconds || waiting == Waiting::Event) {
    const auto length = static_cast<Flicks>(number_in(waiting == Waiting::Seconds ? 1 : 0, kLongestWait));
    strand.timer = nullptr;
    has_room = length == 0 || world_.scheduler.wait_for_time(world_.heap, strand, length);
    if (has_room && waiting == Waiting::Event) has_room = read_listener(strand, strand.frame(), at) != nullptr;
  } else if (waiting == Waiting::Branches) {
    strand.details->branches_started = branch_count(at);
  }
  strand.waiting = waiting;
  return has_room || decoder_.out_of_room();
}

bool CastReader::read_thing(Strand& strand) {
  const auto flags = static_cast<uint16_t>(in_.number_up_to(kSavedThingFlags));
  if (flags == kThingIsTie) return read_tie(strand);
  if (flags == kThingIsRate) return read_rate(strand);
  if (flags >= kThingIsCosmetic) return in_.fail();
  const bool is_entity = (flags & kThingIsEntity) != 0;
  const uint64_t id = number_in(1, is_entity ? UINT64_MAX : world_.things.last_handle());
  const Flicks born = past_instant();
  const uint32_t position = in_.number32();
  const uint32_t ordinal = in_.number32();
  const uint64_t host_value = in_.number();
  const uint64_t index = in_.number();
  const Type type = is_entity ? Type::Entity : Type::Handle;
  if (in_.failed() || index >= ops_.size() || ops_[index].signature.returns != type) return in_.fail();

  Thing* thing = create_thing(strand, ops_[index], flags, position);
  if (thing == nullptr) return false;
  thing->born = born;
  thing->ordinal = ordinal;
  if (is_entity) {
    world_.things.index_entity(world_.heap, *thing, id);
    return true;
  }
  thing->host_value = host_value;
  return handles_.push({id, thing}) || decoder_.out_of_room();
}

// A tied cast is younger than its holder, so ties cannot form a circle.
bool CastReader::read_tie(Strand& strand) {
  const uint64_t id = number_in(strand.cast().id() + 1, last_serial_);
  if (in_.failed() || world_.things.find_inner(id) != nullptr) return in_.fail();
  return (create_tie(world_, strand, id) != nullptr && tied_casts_.push(id)) || decoder_.out_of_room();
}

bool CastReader::mark_tied_casts() {
  for (const uint64_t id : tied_casts_) {
    Cast* cast = world_.casts.find(id);
    if (cast == nullptr) return in_.fail();
    cast->is_tied = true;
  }
  return true;
}

bool CastReader::read_rate(Strand& strand) {
  const uint64_t id = number_in(kRateBit + 1, kRateBit + world_.things.last_handle());
  const Slot factor{in_.word()};
  const RateTarget target{in_.flag(), in_.number(), in_.word()};
  if (in_.failed() || !is_finite(factor) || factor.number < 0 || world_.things.find_inner(id) != nullptr)
    return in_.fail();
  Rate* rate = create_rate(world_, strand, id, factor.number);
  return (rate != nullptr && rates_.push({rate, target})) || decoder_.out_of_room();
}

// Reads the op's arguments, and puts them in the order in which this game has bound them.
Thing* CastReader::create_thing(Strand& strand, const SavedOp& op, uint16_t flags, uint32_t position) {
  const Cast& cast = strand.cast();
  const Binding& binding = *op.binding;
  const SavedArguments arguments(world_, decoder_, op);
  if (is_cosmetic(cast, binding, flags, position)) flags |= kThingIsCosmetic;
  const bool is_guarded = (flags & kThingIsOutsideGuards) == 0;
  if (cast.cosmetic_things > kLargestGuard) in_.fail();
  Thing* thing = nullptr;
  if (!in_.failed() && (!is_guarded || has_room_for_thing(world_, cast))) {
    thing = world_.things.create_open(world_, strand, binding, flags, position, arguments.words());
  }
  if (thing == nullptr && !in_.failed()) decoder_.out_of_room();
  return thing;
}

bool CastReader::index_handles() {
  sort_compactly(handles_.begin(), handles_.end(), [](const Unindexed& a, const Unindexed& b) { return a.id < b.id; });
  for (const Unindexed& handle : handles_) {
    if (world_.things.find_handle(handle.id) != nullptr) return in_.fail();
    if (!world_.things.index_handle(world_.heap, *handle.thing, handle.id)) return decoder_.out_of_room();
  }
  return true;
}

bool CastReader::read_queues() {
  const auto is_older = [](const Unqueued& entry, uint64_t serial) { return entry.strand->serial < serial; };
  sort_compactly(unqueued_.begin(), unqueued_.end(),
                 [&](const Unqueued& a, const Unqueued& b) { return is_older(a, b.strand->serial); });
  size_t queued = 0;
  for (const Waiting waiting : {Waiting::NextFrame, Waiting::Held, Waiting::Paused}) {
    while (const uint64_t serial = in_.number()) {
      Unqueued* entry = std::lower_bound(unqueued_.begin(), unqueued_.end(), serial, is_older);
      if (entry == unqueued_.end() || entry->strand->serial != serial ||
          std::exchange(entry->waiting, Waiting::No) != waiting)
        return in_.fail();
      if (waiting == Waiting::NextFrame) world_.scheduler.wait_for_next_frame(*entry->strand);
      if (waiting == Waiting::Held) world_.scheduler.hold(*entry->strand);
      if (waiting == Waiting::Paused) world_.scheduler.pause(*entry->strand);
      ++queued;
    }
  }
  return !in_.failed() && (queued == unqueued_.size() || in_.fail());
}

}  // namespace spellvm
