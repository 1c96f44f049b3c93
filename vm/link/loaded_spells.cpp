#include "vm/link/loaded_spells.h"

#include <algorithm>

namespace spellvm {

LoadedSpells::~LoadedSpells() {
  for (LinkedSpell* spell : all_) let_go(*spell->shared);
}

void LoadedSpells::free(LinkedSpell* spell) {
  for (HostCall* site : std::span(spell->sites, spell->sites != nullptr ? spell->site_count : 0)) {
    if (site != nullptr) free_site(memory_.scratch, static_cast<CallSite*>(site));
  }
  memory_.scratch.free_array(spell->sites, spell->site_count);
  let_go(*spell->shared);
  memory_.scratch.destroy(spell);
}

bool LoadedSpells::keep_texts(const Code& code) {
  Text kept;
  const auto keep = [&](const Text& text) { return texts_.keep(text.view(), kept); };
  const auto keep_reason = [&](const Requirement& entry) { return keep(entry.reason); };
  return std::all_of(code.requirements.begin(), code.requirements.end(), keep_reason) &&
         std::all_of(code.tags.begin(), code.tags.end(), keep) &&
         std::all_of(code.texts.begin(), code.texts.end(), keep);
}

SpellName* LoadedSpells::obtain_name(const Text& name) {
  SpellName* entry = names_.find(name.hash);
  if (entry != nullptr) return entry;
  Text kept;
  entry = texts_.keep(name.view(), kept) ? memory_.scratch.create<SpellName>() : nullptr;
  if (entry == nullptr) return nullptr;
  entry->text = kept;
  names_.add(memory_.scratch, entry);
  return entry;
}

// It goes on after an import that is missing, so that the game hears of them all at once.
spell_status LoadedSpells::link(LinkedSpell& spell, Message& missing) {
  const std::span<const Signature> imports = spell.code->imports;
  const Borrowed<const Binding*> bindings(memory_.scratch, imports.size());
  if (bindings.failed()) return SPELL_NO_MEMORY;
  for (size_t i = 0; i < imports.size(); ++i) {
    const spell_status status = bindings_.match(imports[i], bindings[i]);
    if (status == SPELL_NO_MEMORY) return status;
    if (status != SPELL_OK && missing.view().find(memory_.error.view()) == std::string_view::npos) {
      missing.add(missing.empty() ? "" : "; ", memory_.error.view());
    }
  }
  if (!missing.empty() || spell.site_count == 0) return SPELL_OK;

  spell.sites = memory_.scratch.allocate_array<HostCall*>(spell.site_count);
  if (spell.sites == nullptr) return SPELL_NO_MEMORY;
  std::fill_n(spell.sites, spell.site_count, nullptr);
  for (const Decoded& host : spell.instructions) {
    if (host.opcode != Opcode::Host) continue;
    spell.sites[host.site] = create_site(memory_.scratch, texts_, *bindings[host.operands[1]], spell, host);
    if (spell.sites[host.site] == nullptr) return SPELL_NO_MEMORY;
  }
  return SPELL_OK;
}

spell_status LoadedSpells::add_one(SharedSpell& shared, Message& missing) {
  auto* spell = all_.reserve(all_.size() + 1) ? memory_.scratch.create<LinkedSpell>() : nullptr;
  if (spell == nullptr || !all_.push(spell)) return SPELL_NO_MEMORY;
  static_cast<PreparedSpell&>(*spell) = shared.prepared;
  hold(shared);
  spell->shared = &shared;
  spell->entry = obtain_name(shared.code.name);
  if (spell->entry == nullptr || !keep_texts(shared.code)) return SPELL_NO_MEMORY;
  for (const char* outcome : kOutcomeNames) {
    if (Text kept; spell->reaches_casts && !texts_.keep(outcome, kept)) return SPELL_NO_MEMORY;
  }
  return link(*spell, missing);
}

spell_status LoadedSpells::add(const Pack& pack) {
  const size_t before = all_.size();
  Message missing;
  spell_status status = SPELL_OK;
  for (size_t i = 0; i < pack.spells.size() && status == SPELL_OK; ++i) status = add_one(*pack.spells[i], missing);
  if (status == SPELL_OK && missing.empty()) {
    has_unused_ = true;
    return SPELL_OK;
  }
  for (LinkedSpell* spell : all().subspan(before)) free(spell);
  all_.truncate(before);
  if (status != SPELL_OK) {
    memory_.run_out();
    return status;
  }
  memory_.error.set("the game does not supply what the spells use: ", missing.view());
  return SPELL_UNBOUND;
}

spell_status LoadedSpells::load(const Pack& pack) {
  const size_t before = all_.size();
  const spell_status status = add(pack);
  for (LinkedSpell* spell : all().subspan(before)) spell->entry->current = spell;
  return status;
}

void LoadedSpells::free_all_unused() {
  size_t kept = 0;
  for (LinkedSpell* spell : all_) {
    if (spell->is_current() || spell->casts > 0 || spell->snapshots > 0) {
      all_[kept++] = spell;
    } else {
      free(spell);
    }
  }
  all_.truncate(kept);
  has_unused_ = false;
}

void write_native_pack(ByteWriter& out, const Text& name) {
  Instruction instructions[2];
  instructions[0].opcode = Opcode::WaitForever;
  Function main;
  main.name = name;
  main.slots = kFixedRootSlots;
  main.instructions = instructions;
  const Text no_file;
  Code code;
  code.name = name;
  code.tags = {&name, 1};
  code.functions = {&main, 1};
  code.files = {&no_file, 1};
  write_pack(out, {&code, 1});
}

}  // namespace spellvm
