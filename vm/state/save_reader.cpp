#include "vm/state/cast_reader.h"
#include "vm/state/save.h"
#include "vm/state/snapshot.h"

namespace spellvm {
namespace {

// Far more than a world can count up to, and far from overflowing.
constexpr uint64_t kLargestCounter = uint64_t{1} << 60;

class StateReader {
 public:
  StateReader(World& world, Bytes sections)
      : world_(world),
        sections_(sections),
        decoder_(world, ByteReader()),
        in_(decoder_.in),
        region_(world.allocator),
        spells_(world.allocator) {}

  // The world is empty.
  spell_status read() {
    const size_t first_spell = world_.spells.all().size();
    spell_status status = read_spells();
    if (status == SPELL_OK) status = list_spells(world_.spells.all().subspan(first_spell));
    if (status == SPELL_OK) status = read_ops();
    if (status != SPELL_OK) return status;
    if (!read_texts() || !read_clock()) return failure();
    CastReader casts(world_, decoder_, spells_.span(), ops_);
    world_.error.clear();
    const bool is_whole = open(SaveSection::Casts) && casts.read_casts() && open(SaveSection::Queues) &&
                          casts.read_queues() && read_cooldowns() && read_charges() && read_commands();
    if (!is_whole) return failure();
    if (world_.config.keep_latest_ops != 0 && open(SaveSection::LatestOps) && !read_latest_ops(world_, decoder_, ops_))
      return failure();
    // Clocks come last, since they may be counted past the memory guard.
    open(SaveSection::Clocks);
    return read_clocks(world_, decoder_, casts.rates()) ? SPELL_OK : failure();
  }

 private:
  bool open(SaveSection tag) {
    in_ = find_section(sections_, static_cast<uint8_t>(tag));
    return !in_.at_end();
  }

  spell_status failure() {
    if (decoder_.status == SPELL_DAMAGED)
      return world_.refuse(SPELL_DAMAGED, "the save is damaged: it holds no state that its spells could reach");
    const Message reason = world_.error;
    return world_.refuse(SPELL_NO_MEMORY, "the save does not fit: ", reason.empty() ? "out of memory" : reason.view());
  }

  spell_status read_spells() {
    open(SaveSection::Spells);
    Pack* pack = nullptr;
    spell_status status = open_pack(in_.raw(in_.remaining()), world_.allocator, pack, world_.error);
    if (status == SPELL_NO_MEMORY) return status;
    if (status != SPELL_OK) return failure();
    status = world_.spells.add(*pack);
    close_pack(pack);
    return status;
  }

  // Puts the loaded spells that a lean save names in their places among those that it holds.
  spell_status list_spells(std::span<LinkedSpell* const> held) {
    for (open(SaveSection::SpellNames); !in_.at_end();) {
      const std::string_view name = in_.text();
      const uint64_t digest = in_.word();
      if (in_.failed() || (name.empty() && held.empty())) return failure();
      LinkedSpell* spell = name.empty() ? held.front() : world_.spells.find(hash_name(name));
      if (name.empty()) {
        held = held.subspan(1);
      } else if (spell == nullptr || spell->digest != digest) {
        return world_.refuse(SPELL_NOT_FOUND, "the lean save needs a version of \"", name, "\" that is not loaded");
      }
      if (!spells_.push(spell)) return world_.no_memory();
    }
    return spells_.append(held) ? SPELL_OK : world_.no_memory();
  }

  spell_status read_ops() {
    if (!open(SaveSection::Ops)) return failure();
    ops_ = region_.array<SavedOp>(in_.count());
    for (SavedOp& op : ops_) {
      Exporter exporter = world_.exporter();
      const spell_signature saved = decoder_.binding(exporter);
      if (in_.failed()) return failure();
      const std::span<Field> fields = region_.array<Field>(saved.parameter_count);
      for (size_t i = 0; i < fields.size(); ++i) {
        fields[i] = {make_text(region_, saved.parameters[i].name), static_cast<Type>(saved.parameters[i].type)};
        if (fields[i].type == Type::Nothing) return failure();
      }
      // If it were not cosmetic, the spell that made the thing would have been refused for want of it.
      op.signature = {make_text(region_, saved.name), fields, static_cast<Type>(saved.returns), Signature::kCosmetic};
      if (region_.failed()) break;
      const spell_status status = world_.bindings.match(op.signature, op.binding);
      if (status != SPELL_OK) return status;
    }
    return region_.failed() ? world_.no_memory() : SPELL_OK;
  }

  bool read_texts() {
    if (in_.failed() || !open(SaveSection::Texts)) return false;
    for (uint32_t left = in_.count(); left > 0; --left) decoder_.name();
    return !in_.failed();
  }

  uint64_t number_up_to(uint64_t most) {
    const uint64_t number = in_.number();
    if (number > most) in_.fail();
    return in_.failed() ? 0 : number;
  }

  Flicks time_up_to(Flicks most) { return static_cast<Flicks>(number_up_to(static_cast<uint64_t>(most))); }

  bool read_clock() {
    open(SaveSection::Clock);
    const Flicks now = time_up_to(kEndOfTime);
    const Flicks tick_length = time_up_to(kEndOfTime);
    const auto spent = static_cast<int64_t>(number_up_to(kMostSpent));
    const uint64_t tick = number_up_to(kLargestCounter);
    world_.budget.set_tick(tick, spent);
    world_.casts.set_last_serial(number_up_to(kLargestCounter));
    world_.scheduler.set_clock(now, tick_length, tick, number_up_to(kLargestCounter));
    world_.things.set_last_handle(number_up_to(kLargestCounter));
    world_.seed = in_.word();
    world_.is_closed = in_.flag();
    return !in_.failed();
  }

  bool read_cooldowns() {
    ByteReader lengths = find_section(sections_, static_cast<uint8_t>(SaveSection::CooldownLengths));
    open(SaveSection::Cooldowns);
    for (uint32_t left = in_.count(); left > 0 && !in_.failed(); --left) {
      const Entity caster = in_.number();
      const Name spell = in_.word();
      const uint32_t starts = in_.number32();
      Recharge recharge{time_up_to(kLongestWait)};
      if (recharge.left > 0) {
        // A save without the lengths reads each as 0, so its cooldowns seem to have just begun.
        recharge.length =
            std::max(static_cast<Flicks>(std::min<uint64_t>(lengths.number(), kLongestWait)), recharge.left);
        recharge.spent = 1;
      }
      const bool has_room =
          starts == 0 || world_.casts.set_starts(world_.heap, world_.scheduler.now(), caster, spell, starts);
      if (!has_room || !world_.cooldowns.add_loaded(world_.heap, world_.scheduler.now(), caster, spell, recharge)) {
        return decoder_.out_of_room();
      }
    }
    return !in_.failed();
  }

  bool read_charges() {
    const Flicks now = world_.scheduler.now();
    for (open(SaveSection::Charges); !in_.at_end() && !in_.failed();) {
      const Entity caster = in_.number();
      const Name spell = in_.word();
      Recharge recharge = world_.cooldowns.recharge(now, caster, spell);
      recharge.spent = in_.number32();
      recharge.period = time_up_to(kLongestWait);
      if (recharge.left == 0 || recharge.spent < 2 || recharge.period == 0) return in_.fail();
      if (!world_.cooldowns.add_loaded(world_.heap, now, caster, spell, recharge)) return decoder_.out_of_room();
    }
    return !in_.failed();
  }

  bool read_commands() {
    open(SaveSection::Commands);
    for (uint32_t left = in_.count(); left > 0; --left) {
      Command command;
      const Fields fields(world_, decoder_.command(command));
      decoder_.fields(fields);
      command.fields = fields.span();
      if (in_.failed() || !command.is_queued) return false;
      if (!world_.commands.push(world_, command)) return decoder_.out_of_room();
    }
    return !in_.failed();
  }

  World& world_;
  Bytes sections_;
  Decoder decoder_;
  ByteReader& in_;
  Region region_;
  Vector<LinkedSpell*> spells_;  // Casts refer to these by index.
  std::span<SavedOp> ops_;
};

}  // namespace

spell_status load_save(World& world, Bytes file) {
  Bytes sections;
  world.error.clear();
  const ReadResult result = explain(read_file(file, FileKind::Save, sections), FileKind::Save, world.error);
  if (result != ReadResult::Ok) return status_of(result);

  Snapshot before(world);
  if (!before.take()) return world.no_memory();
  world.clear_state();
  const spell_status status = StateReader(world, sections).read();
  if (status != SPELL_OK) before.restore();
  before.forget();
  world.spells.free_unused();
  return status;
}

}  // namespace spellvm
