#include "vm/state/cast_writer.h"
#include "vm/state/save.h"

namespace spellvm {
namespace {

class StateWriter {
 public:
  StateWriter(World& world, Purpose purpose)
      : world_(world),
        out_(world.allocator),
        sections_(world.allocator),
        encoder_(world, out_, purpose),
        casts_(world, encoder_) {}

  const ByteWriter& write() {
    write_clock();
    finish(SaveSection::Clock);
    casts_.write_all();
    finish(SaveSection::Casts);
    write_queues();
    finish(SaveSection::Queues);
    write_cooldowns();
    finish(SaveSection::Cooldowns);
    out_.number(world_.command_count);
    for (const QueuedCommand* queued : world_.commands) encoder_.command(queued->command);
    finish(SaveSection::Commands);
    if (!encoder_.keeps()) return sections_;

    write_spells();
    finish(SaveSection::Spells);
    write_texts();
    finish(SaveSection::Texts);
    write_ops();
    finish(SaveSection::Ops);
    return sections_;
  }

 private:
  void finish(SaveSection tag) {
    write_section(sections_, tag, out_);
    out_.clear();
  }

  void write_clock() {
    for (const int64_t number : {world_.now, world_.tick_length, world_.spent})
      out_.number(static_cast<uint64_t>(number));
    for (const uint64_t number : {world_.tick, world_.last_strand, world_.last_order, world_.last_handle})
      out_.number(number);
    out_.word(world_.seed);
    out_.number(world_.is_closed ? 1 : 0);
  }

  // Each is the serial numbers of its strands, and then 0.
  void write_queues() {
    const FrameQueue& next_frame = world_.next_frame;
    for (uint32_t ticket = next_frame.head(); ticket != next_frame.tail(); ++ticket) {
      if (const Strand* strand = next_frame.at(ticket)) out_.number(strand->serial);
    }
    out_.number(0);
    for (const Ring<Strand>* queue : {&world_.held, &world_.paused}) {
      for (const Strand* strand : *queue) out_.number(strand->serial);
      out_.number(0);
    }
  }

  void write_cooldowns() {
    const Flicks now = world_.now;
    Vector<const Usage*> usages(world_.allocator);
    world_.usages.for_each([&](const Usage* usage) {
      if ((usage->starts_at(now) > 0 || usage->cooldown_at(now) > 0) && !usages.push(usage)) out_.fail();
    });
    std::sort(usages.begin(), usages.end(), [](const Usage* a, const Usage* b) {
      return a->entity != b->entity ? a->entity < b->entity : a->spell < b->spell;
    });
    out_.number(usages.size());
    for (const Usage* usage : usages) {
      out_.number(usage->entity);
      out_.word(usage->spell);
      out_.number(usage->starts_at(now));
      out_.number(static_cast<uint64_t>(usage->cooldown_at(now)));
    }
  }

  void write_spells() {
    Vector<Code> codes(world_.allocator);
    for (const Program* program : casts_.programs) {
      if (!codes.push(*program->code)) out_.fail();
    }
    write_pack(out_, codes.span());
  }

  void write_texts() {
    Vector<Name>& texts = casts_.texts;
    std::sort(texts.begin(), texts.end());
    texts.truncate(static_cast<size_t>(std::unique(texts.begin(), texts.end()) - texts.begin()));
    out_.number(texts.size());
    for (const Name text : texts) encoder_.name(text);
  }

  // What the things' arguments are, so that they can be matched by name with the ops of the game that loads them.
  void write_ops() {
    out_.number(casts_.bindings.size());
    for (const Binding* binding : casts_.bindings) encoder_.binding(*binding);
  }

  World& world_;
  ByteWriter out_;
  ByteWriter sections_;
  Encoder encoder_;
  CastWriter casts_;
};

}  // namespace

void write_save(World& world, ByteWriter& file) {
  StateWriter writer(world, Purpose::Keep);
  const ByteWriter& sections = writer.write();
  if (sections.failed()) file.fail();
  write_header(file, FileKind::Save);
  write_block(file, sections.bytes());
}

bool compute_checksum(World& world, uint64_t& checksum) {
  StateWriter writer(world, Purpose::Checksum);
  const ByteWriter& sections = writer.write();
  checksum = hash_bytes(sections.bytes());
  return !sections.failed();
}

}  // namespace spellvm
