#include "vm/state/recorder.h"

#include "vm/state/history.h"
#include "vm/state/save.h"

namespace spellvm {
namespace {

constexpr size_t kLargestBlock = size_t{1} << 20;

}  // namespace

Recorder::Recorder(World& world, uint32_t checksum_ticks, spell_writer write, void* user)
    : world_(world),
      checksum_ticks_(checksum_ticks),
      write_(write),
      user_(user),
      section_(world.allocator),
      block_(world.allocator),
      file_(world.allocator),
      encoder_(world, section_, Purpose::Keep) {}

void Recorder::finish(RecordSection tag) {
  write_section(block_, tag, section_);
  section_.clear();
  if (block_.size() > kLargestBlock) flush();
}

void Recorder::flush() {
  if (block_.size() == 0 && !block_.failed()) return;
  write_block(file_, block_.bytes());
  if (status_ == SPELL_OK && (block_.failed() || file_.failed())) status_ = SPELL_NO_MEMORY;
  const Game::TheirModes modes(world_.game);
  if (status_ == SPELL_OK && write_(user_, file_.bytes().data(), file_.size()) == 0) status_ = SPELL_IO_ERROR;
  block_.clear();
  file_.clear();
}

void Recorder::start() {
  write_header(file_, FileKind::Recording);
  const spell_config& config = world_.config;
  section_.number(kSimulationVersion);
  for (const uint64_t guard :
       {config.family_instructions, config.world_instructions, config.cast_memory, config.world_memory}) {
    section_.number(guard);
  }
  for (const uint32_t guard :
       {config.runaway_ticks, config.call_depth, config.nesting, config.strands, config.things, config.family_casts}) {
    section_.number(guard);
  }
  section_.number(config.allow_unbound_cosmetics != 0 ? 1 : 0);
  section_.number(config.keep_latest_ops != 0 ? 1 : 0);
  finish(RecordSection::Config);

  world_.bindings.for_each([&](const Binding* binding) {
    if (binding->invoke != nullptr) bound(*binding);
  });
  Vector<Code> spells(world_.allocator);
  for (const LinkedSpell* spell : world_.spells.all()) {
    if (spell->is_current() && !spells.push(*spell->code)) section_.fail();
  }
  write_pack(section_, spells.span());
  finish(RecordSection::Spells);
  write_save(world_, section_);
  finish(RecordSection::Start);
  flush();
}

void Recorder::rewound() {
  write_save(world_, section_);
  finish(RecordSection::Rewind);
}

void Recorder::end() {
  finish(RecordSection::End);
  flush();
}

void Recorder::commanded(const Command& command) {
  if (command.kind == Command::Kind::Tick) flush();
  encoder_.command(command);
  finish(RecordSection::Command);
}

void Recorder::ticked() {
  if (checksum_ticks_ != 0 && world_.scheduler.tick() % checksum_ticks_ == 0) {
    uint64_t checksum = 0;
    if (!compute_checksum(world_, checksum)) section_.fail();
    section_.word(checksum);
    finish(RecordSection::Checksum);
  }
  flush();
}

void Recorder::bound(const Binding& binding) {
  encoder_.binding(binding);
  finish(RecordSection::Binding);
}

void Recorder::loaded(const Pack& pack) {
  Vector<Code> spells(world_.allocator);
  for (const SharedSpell* spell : pack.spells) {
    if (!spells.push(spell->code)) section_.fail();
  }
  write_pack(section_, spells.span());
  finish(RecordSection::Spells);
}

void Recorder::exchange(Call& call) {
  section_.byte((call.is_declined ? kAnswerDeclined : 0) | (call.has_failed ? kAnswerFailed : 0));
  section_.byte(static_cast<uint8_t>(call.returns()));
  encoder_.value(call.returns(), call.result);
  if (call.has_failed) section_.text(call.failure != nullptr ? call.failure->view() : "out of memory");
  finish(RecordSection::Answer);
}

spell_status start_recording(World& world, uint32_t checksum_ticks, spell_writer write, void* user) {
  if (world.game.tape() != nullptr) return world.refuse(SPELL_INVALID, "the world is already being recorded");
  History* history = history_of(world);
  if (history != nullptr) history->recorder = world.allocator.create<Recorder>(world, checksum_ticks, write, user);
  if (history == nullptr || history->recorder == nullptr) return world.no_memory();
  history->recorder->start();
  world.game.set_tape(history->recorder);
  return history->recorder->status() == SPELL_OK ? SPELL_OK : stop_recording(world);
}

spell_status stop_recording(World& world) {
  if (world.history == nullptr || world.history->recorder == nullptr)
    return world.refuse(SPELL_NOT_FOUND, "the world is not being recorded");
  Recorder* recorder = std::exchange(world.history->recorder, nullptr);
  world.game.set_tape(nullptr);
  recorder->end();
  const spell_status status = recorder->status();
  world.allocator.destroy(recorder);
  if (status == SPELL_OK) return status;
  return world.refuse(
      status, "the recording is cut off: ", status == SPELL_IO_ERROR ? "it could not be written" : "out of memory");
}

}  // namespace spellvm
