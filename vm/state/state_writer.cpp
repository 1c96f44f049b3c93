#include "vm/state/state_writer.h"

#include "vm/state/saved_clocks.h"
#include "vm/support/sort.h"

namespace spellvm {

SPELLVM_COLD StateWriter::StateWriter(World& world, Purpose purpose, SaveForm form)
    : out(world.allocator),
      world_(world),
      form_(form),
      encoder_(world, out, purpose),
      casts_(world, encoder_),
      rows_(world.allocator) {}

void StateWriter::write(SaveSection section) {
  out.clear();
  switch (section) {
    case SaveSection::Clock: return write_clock();
    case SaveSection::Casts: return write_casts();
    case SaveSection::Queues: return write_queues();
    case SaveSection::Cooldowns: return write_cooldowns();
    case SaveSection::Commands: return write_commands();
    case SaveSection::Clocks: return write_clocks(world_, out);
    case SaveSection::Charges: return write_charges();
    case SaveSection::CooldownLengths: return write_cooldown_lengths();
    case SaveSection::LatestOps: return write_latest_ops();
    case SaveSection::SpellNames: return write_spell_names();
    case SaveSection::Spells: return write_spells();
    case SaveSection::Texts: return write_texts();
    case SaveSection::Ops: return write_ops();
  }
}

void StateWriter::add_row(const CooldownRow& row) {
  if (!rows_.push(row)) out.fail();
}

void StateWriter::write_clock() {
  const Scheduler& scheduler = world_.scheduler;
  for (const int64_t number : {scheduler.now(), scheduler.tick_length(), world_.budget.spent()}) {
    out.number(static_cast<uint64_t>(number));
  }
  for (const uint64_t number :
       {scheduler.tick(), world_.casts.last_serial(), scheduler.last_order(), world_.things.last_handle()}) {
    out.number(number);
  }
  out.word(world_.seed);
  out.number(world_.is_closed ? 1 : 0);
}

void StateWriter::write_casts() {
  rows_.clear();
  out.number(world_.casts.size());
  world_.casts.for_each([&](Cast* cast) {
    casts_.write(*cast);
    if (Casts::shows_start(*cast, world_.scheduler.now()))
      add_row({cast->caster(), cast->spell().name, cast->rank + 1, nullptr});
  });
}

// Each queue is the serials of its strands, and then 0.
void StateWriter::write_queues() {
  for (const Waiting waiting : {Waiting::NextFrame, Waiting::Held, Waiting::Paused}) {
    world_.scheduler.queue_of(waiting).for_each([&](const Strand& strand) { out.number(strand.serial); });
    out.number(0);
  }
}

// The rows for one caster and spell are joined into one. Adding the same rows twice therefore does no harm.
void StateWriter::write_cooldowns() {
  const Flicks now = world_.scheduler.now();
  world_.casts.for_each_start_record(now, [&](const StartCounts::Count& count) {
    add_row({count.caster, count.spell, count.starts, nullptr});
  });
  for (const Cooldown* cooldown : world_.cooldowns.running()) {
    if (cooldown->due > now) add_row({cooldown->caster, cooldown->spell, 0, cooldown});
  }
  std::sort(rows_.begin(), rows_.end(), [](const CooldownRow& a, const CooldownRow& b) {
    return a.caster != b.caster ? a.caster < b.caster : a.spell < b.spell;
  });
  size_t count = 0;
  for (const CooldownRow& row : rows_) {
    if (count == 0 || rows_[count - 1].caster != row.caster || rows_[count - 1].spell != row.spell)
      rows_[count++] = row;
    CooldownRow& joined = rows_[count - 1];
    joined.starts = std::max(joined.starts, row.starts);
    if (row.cooldown != nullptr) joined.cooldown = row.cooldown;
  }
  rows_.truncate(count);

  out.number(count);
  for (const CooldownRow& row : rows_) {
    out.number(row.caster);
    out.word(row.spell);
    out.number(row.starts);
    out.number(row.cooldown != nullptr ? static_cast<uint64_t>(row.cooldown->due - now) : 0);
  }
}

// This has the cooldowns of which more than one charge is spent.
void StateWriter::write_charges() {
  for (const CooldownRow& row : rows_) {
    if (row.cooldown == nullptr || row.cooldown->spent < 2) continue;
    out.number(row.caster);
    out.word(row.spell);
    out.number(row.cooldown->spent);
    out.number(static_cast<uint64_t>(row.cooldown->period));
  }
}

// Only the game reads what a wait began with, so a checksum leaves it out.
void StateWriter::write_cooldown_lengths() {
  for (const CooldownRow& row : rows_) {
    if (row.cooldown != nullptr) out.number(static_cast<uint64_t>(row.cooldown->length));
  }
}

void StateWriter::write_commands() {
  out.number(world_.commands.size());
  for (const QueuedCommand* queued : world_.commands.all()) encoder_.command(queued->command);
}

SPELLVM_COLD void StateWriter::write_latest_ops() {
  if (world_.config.keep_latest_ops == 0) return;
  world_.things.for_each([&](const Thing* thing) {
    for (const LatestOp* op : world_.things.latest_ops_of(*thing)) {
      out.number(op->handle);
      out.number(static_cast<uint64_t>(world_.scheduler.now() - op->performed));
      casts_.write_op(*op->binding, op->arguments());
    }
  });
}

// A spell that the save holds has an empty name here.
SPELLVM_COLD void StateWriter::write_spell_names() {
  if (form_ != SaveForm::Lean) return;
  for (const LinkedSpell* spell : casts_.spells) {
    out.text(is_only_named(*spell) ? spell->code->name.view() : "");
    out.word(spell->digest);
  }
}

SPELLVM_COLD void StateWriter::write_spells() {
  Vector<Code> codes(world_.allocator);
  for (const LinkedSpell* spell : casts_.spells) {
    Code code = *spell->code;
    code.debug = {};
    if (!is_only_named(*spell) && !codes.push(code)) out.fail();
  }
  write_pack(out, codes.span());
}

SPELLVM_COLD void StateWriter::write_texts() {
  Vector<Name>& texts = casts_.texts;
  sort_compactly(texts.begin(), texts.end());
  texts.truncate(static_cast<size_t>(std::unique(texts.begin(), texts.end()) - texts.begin()));
  out.number(texts.size());
  for (const Name text : texts) encoder_.name(text);
}

// This says what the things' arguments are, so that they can be matched by name with the ops of the game that loads
// them.
SPELLVM_COLD void StateWriter::write_ops() {
  out.number(casts_.bindings.size());
  for (const Binding* binding : casts_.bindings) encoder_.binding(*binding);
}

SPELLVM_COLD void write_save(World& world, ByteWriter& file, SaveForm form) {
  StateWriter writer(world, Purpose::Keep, form);
  ByteWriter sections(world.allocator);
  // An older release would load a save without its clocks, charges and spell names, where it must refuse it.
  uint64_t version = kFirstFileVersion;
  const auto add = [&](SaveSection section) {
    writer.write(section);
    if (writer.out.size() == 0 && !writer.out.failed()) return;
    if (section == SaveSection::Clocks || section == SaveSection::Charges || section == SaveSection::SpellNames)
      version = kFileVersion;
    write_section(sections, section, writer.out);
  };
  std::for_each(std::begin(StateWriter::kSimulated), std::end(StateWriter::kSimulated), add);
  std::for_each(std::begin(StateWriter::kCarried), std::end(StateWriter::kCarried), add);
  if (sections.failed()) file.fail();
  write_header(file, FileKind::Save, version);
  write_block(file, sections.bytes());
}

}  // namespace spellvm
