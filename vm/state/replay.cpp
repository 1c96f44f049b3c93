#include "vm/state/replay.h"

#include "vm/sim/observer.h"
#include "vm/sim/ops.h"
#include "vm/sim/submit.h"
#include "vm/state/history.h"
#include "vm/state/recorder.h"
#include "vm/state/save.h"

namespace spellvm {
namespace {

// The sections of a recording, from block to block.
class SectionStream {
 public:
  explicit SectionStream(Bytes file) : file_(file), result_(read_header(file_, FileKind::Recording)) {}

  // Returns false when there is no more, and then result() says why.
  bool next(Section& section) {
    while (result_ == ReadResult::Ok && !read_section(block_, section)) {
      Bytes sections;
      result_ = block_.failed() ? ReadResult::Damaged : read_block(file_, sections);
      block_ = ByteReader(sections);
    }
    return result_ == ReadResult::Ok;
  }

  ReadResult result() const { return result_; }

 private:
  ByteReader file_;
  ByteReader block_;
  ReadResult result_;
};

spell_status refuse_file(ReadResult result, Message& error) {
  error.clear();
  return status_of(explain(result, FileKind::Recording, error));
}

class Player final : public Tape {
 public:
  Player(World& world, SectionStream& stream, const spell_replay_config& config, Message& error)
      : world_(world), stream_(stream), config_(config), error_(error) {}

  spell_status play(uint64_t& tick) {
    world_.game.set_listener(config_.kinds, config_.listener != nullptr ? listen : nullptr, this);
    world_.game.set_tape(this);
    for (Section section; next(section) && section.tag != static_cast<uint8_t>(RecordSection::End);)
      play(section, false);
    tick = status_ == SPELL_OK ? world_.scheduler.tick() : stopped_at_;
    return status_;
  }

  void commanded(const Command& /*unused*/) override {}
  void ticked() override {}
  void bound(const Binding& /*unused*/) override {}
  void loaded(const Pack& /*unused*/) override {}

  // Makes the calls that the game made inside this callback, and then gives its answer.
  void exchange(Call& call) override {
    for (Section section; next(section);) {
      if (section.tag == static_cast<uint8_t>(RecordSection::Answer)) return answer(call, section.bytes);
      play(section, true);
    }
  }

 private:
  static void listen(void* user, const spell_notice* notice) {
    Player& player = *static_cast<Player*>(user);
    if (player.status_ != SPELL_OK) return;
    player.world_.in_progress.is_read_only = true;
    player.config_.listener(player.config_.user, notice);
    player.world_.in_progress.is_read_only = false;
  }

  // A tick in progress then runs to its end unheard, on empty answers.
  void stop(spell_status status) {
    if (status == SPELL_OK || status_ != SPELL_OK) return;
    stopped_at_ = world_.scheduler.tick();
    if (status == SPELL_OUT_OF_STEP) {
      error_.set("the replay differs from the recording at tick ", world_.scheduler.tick());
      status_ = status;
    } else {
      status_ = refuse_file(status == SPELL_NO_MEMORY ? ReadResult::NoMemory : ReadResult::Damaged, error_);
    }
  }

  bool next(Section& section) {
    if (status_ == SPELL_OK && !stream_.next(section)) {
      stopped_at_ = world_.scheduler.tick();
      status_ = refuse_file(stream_.result(), error_);
    }
    return status_ == SPELL_OK;
  }

  void play(const Section& section, bool in_callback) {
    if (section.tag > static_cast<uint8_t>(RecordSection::End)) return;
    const auto tag = static_cast<RecordSection>(section.tag);
    if (tag == RecordSection::Command) return command(section.bytes, in_callback);
    if (tag == RecordSection::Spells) return load_spells(section.bytes);
    if (in_callback || tag == RecordSection::Answer) return stop(SPELL_OUT_OF_STEP);
    if (tag == RecordSection::Binding) bind(section.bytes);
    if (tag == RecordSection::Checksum) compare(ByteReader(section.bytes).word());
    if (tag == RecordSection::Start || tag == RecordSection::Rewind) stop(load_save(world_, section.bytes));
    if (tag == RecordSection::Rewind) report_rewind(world_);
  }

  void command(Bytes bytes, bool in_callback) {
    collect_texts(world_);
    Decoder decoder(world_, ByteReader(bytes));
    Command command;
    const Fields fields(world_, decoder.command(command));
    decoder.fields(fields);
    command.fields = fields.span();
    if (decoder.in.failed()) return stop(decoder.status);
    if (in_callback && command.is_for_whole_world()) return stop(SPELL_OUT_OF_STEP);
    Value result;
    submit(world_, command, result);
    world_.drop(nullptr, result.list());
  }

  void answer(Call& call, Bytes bytes) {
    Decoder decoder(world_, ByteReader(bytes));
    const uint8_t flags = decoder.in.byte();
    if (decoder.type() != call.returns()) return stop(SPELL_OUT_OF_STEP);
    const Memory::Unguarded unguarded(world_);
    decoder.value(call.returns(), nullptr, call.result);
    if (is_list(call.returns())) world_.stop_counting(nullptr, call.result[0].list);
    call.is_declined = (flags & kAnswerDeclined) != 0 && call.returns() == Type::Handle;
    if ((flags & kAnswerFailed) != 0) fail_call(world_, call, decoder.in.text());
    if (decoder.in.failed()) stop(decoder.status);
  }

  void bind(Bytes bytes) {
    Decoder decoder(world_, ByteReader(bytes));
    Exporter exporter = world_.exporter();
    const spell_signature signature = decoder.binding(exporter);
    if (decoder.in.failed()) return stop(decoder.status);
    stop(world_.bindings.add(signature, callee_by_name(nullptr, nullptr)));
  }

  void load_spells(Bytes bytes) {
    Pack* pack = nullptr;
    const spell_status status = open_pack(bytes, world_.allocator, pack, world_.error);
    stop(status == SPELL_OK ? world_.spells.load(*pack) : status);
    close_pack(pack);
  }

  void compare(uint64_t recorded) {
    uint64_t checksum = 0;
    if (!compute_checksum(world_, checksum)) stop(SPELL_NO_MEMORY);
    if (checksum != recorded) stop(SPELL_OUT_OF_STEP);
  }

  World& world_;
  SectionStream& stream_;
  const spell_replay_config& config_;
  Message& error_;
  spell_status status_ = SPELL_OK;
  uint64_t stopped_at_ = 0;
};

bool read_guards(ByteReader& in, spell_config& config) {
  for (uint64_t* guard :
       {&config.family_instructions, &config.world_instructions, &config.cast_memory, &config.world_memory}) {
    *guard = in.number();
  }
  for (uint32_t* guard : {&config.runaway_ticks, &config.call_depth, &config.nesting, &config.strands, &config.things,
                          &config.family_casts}) {
    *guard = in.number32();
  }
  config.allow_unbound_cosmetics = in.number_up_to(1);
  config.keep_latest_ops = in.at_end() ? 0 : in.number_up_to(1);
  Message ignored;
  return !in.failed() && check_guards(config, ignored);
}

bool exceeds(uint64_t guard, uint64_t most) { return most != 0 && (guard == 0 || guard > most); }

// A cast that runs out of memory only fails, which would look like a replay that differs. This tells the two apart.
struct WatchedAllocator {
  Allocator source;
  bool has_failed = false;

  static void* allocate(void* user, size_t size) {
    auto& self = *static_cast<WatchedAllocator*>(user);
    void* memory = self.source.allocate(size);
    self.has_failed = self.has_failed || memory == nullptr;
    return memory;
  }

  static void free(void* user, void* memory, size_t size) {
    static_cast<WatchedAllocator*>(user)->source.free(memory, size);
  }
};

}  // namespace

spell_status replay(Bytes file, const spell_replay_config& config, Allocator allocator, uint64_t& tick, Message& error,
                    Observer* observer) {
  SectionStream stream(file);
  Section first;
  if (!stream.next(first)) return refuse_file(stream.result(), error);
  ByteReader in(first.bytes);
  const uint64_t simulation_version = in.number();
  spell_config guards = {};
  if (first.tag != static_cast<uint8_t>(RecordSection::Config) || simulation_version == 0 || !read_guards(in, guards))
    return refuse_file(ReadResult::Damaged, error);
  if (simulation_version > kSimulationVersion) return refuse_file(ReadResult::Newer, error);
  if (exceeds(guards.world_instructions, config.most_world_instructions) ||
      exceeds(guards.world_memory, config.most_world_memory)) {
    error.set("the recording was made with guards that allow more instructions or memory than this replay does");
    return SPELL_INVALID;
  }

  // The world follows the rules of the version that made the recording, so its checksums can be compared.
  WatchedAllocator watched{allocator};
  auto* world = allocator.create<World>(guards, Allocator(WatchedAllocator::allocate, WatchedAllocator::free, &watched),
                                        static_cast<uint32_t>(simulation_version));
  if (world == nullptr) return refuse_file(ReadResult::NoMemory, error);
  if (observer != nullptr) observer->attach(*world);
  const spell_status status = Player(*world, stream, config, error).play(tick);
  if (observer != nullptr) observer->detach();
  destroy_history(*world);
  allocator.destroy(world);
  return watched.has_failed ? refuse_file(ReadResult::NoMemory, error) : status;
}

}  // namespace spellvm
