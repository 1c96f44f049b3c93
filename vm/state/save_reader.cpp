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
      : world_(world), sections_(sections), decoder_(world, ByteReader()), in_(decoder_.in), arena_(world.allocator) {}
  StateReader(const StateReader&) = delete;
  StateReader& operator=(const StateReader&) = delete;
  ~StateReader() {
    for (SavedOp& op : ops_) unlink_import(world_, op.link);
  }

  // The world is empty.
  spell_status read() {
    const size_t first_program = world_.programs.size();
    spell_status status = read_spells();
    if (status == SPELL_OK) status = read_ops();
    if (status != SPELL_OK) return status;
    if (!read_texts() || !read_clock()) return failure();
    CastReader casts(world_, decoder_, world_.programs.span().subspan(first_program), ops_);
    world_.error.clear();
    const bool is_whole = open(SaveSection::Casts) && casts.read_casts() && open(SaveSection::Queues) &&
                          casts.read_queues() && read_cooldowns() && read_commands();
    return is_whole ? SPELL_OK : failure();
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
    status = add_programs(world_, *pack);
    let_go(pack);
    return status;
  }

  spell_status read_ops() {
    if (!open(SaveSection::Ops)) return failure();
    ops_ = arena_.array<SavedOp>(in_.count());
    for (SavedOp& op : ops_) {
      Exporter exporter(world_);
      const spell_signature saved = decoder_.binding(exporter);
      if (in_.failed()) return failure();
      const std::span<Field> fields = arena_.array<Field>(saved.parameter_count);
      for (size_t i = 0; i < fields.size(); ++i) {
        fields[i] = {make_text(arena_, saved.parameters[i].name), static_cast<Type>(saved.parameters[i].type)};
        if (fields[i].type == Type::Nothing) return failure();
      }
      // If it were not cosmetic, the spell that made the thing would have been refused for want of it.
      op.signature = {make_text(arena_, saved.name), fields, static_cast<Type>(saved.returns), Signature::kCosmetic};
      if (arena_.failed()) break;
      const spell_status status = link_import(world_, op.signature, op.link);
      if (status != SPELL_OK) return status;
    }
    return arena_.failed() ? world_.no_memory() : SPELL_OK;
  }

  bool read_texts() {
    if (in_.failed() || !open(SaveSection::Texts)) return false;
    for (uint32_t left = in_.count(); left > 0; --left) decoder_.name();
    return !in_.failed();
  }

  template <class Number>
  void read_number(Number& number, uint64_t most) {
    const uint64_t value = in_.number();
    if (value > most) in_.fail();
    number = static_cast<Number>(value);
  }

  bool read_clock() {
    open(SaveSection::Clock);
    read_number(world_.now, kEndOfTime);
    read_number(world_.tick_length, kEndOfTime);
    read_number(world_.spent, kMostSpent);
    for (uint64_t* counter : {&world_.tick, &world_.last_strand, &world_.last_order, &world_.last_handle}) {
      read_number(*counter, kLargestCounter);
    }
    world_.seed = in_.word();
    world_.is_closed = in_.flag();
    return !in_.failed();
  }

  bool read_cooldowns() {
    open(SaveSection::Cooldowns);
    for (uint32_t left = in_.count(); left > 0 && !in_.failed(); --left) {
      const Entity entity = in_.number();
      Usage* usage = obtain_usage(world_, entity, in_.word());
      if (usage == nullptr) return decoder_.out_of_room();
      usage->last_start = world_.now;
      usage->starts = in_.number32();
      Flicks length = 0;
      read_number(length, static_cast<uint64_t>(to_flicks(kLongestSeconds)));
      if (!in_.failed()) usage->ready_at = world_.now + length;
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
      if (enqueue_command(world_, command) != SPELL_OK) return decoder_.out_of_room();
    }
    return !in_.failed();
  }

  World& world_;
  Bytes sections_;
  Decoder decoder_;
  ByteReader& in_;
  Arena arena_;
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
  clear_state(world);
  const spell_status status = StateReader(world, sections).read();
  if (status != SPELL_OK) before.restore();
  before.forget();
  collect_programs(world);
  return status;
}

}  // namespace spellvm
