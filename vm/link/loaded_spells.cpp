#include "vm/link/loaded_spells.h"

#include <algorithm>

#include "vm/support/sort.h"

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

// An op that was left unbound does nothing, so it cannot be wrong.
spell_status LoadedSpells::check_strictly(const Signature& import, const Binding& binding) {
  if (binding.invoke == nullptr) return SPELL_OK;
  for (const Signature::Flags flag : {Signature::kQuery, Signature::kOwned, Signature::kCosmetic}) {
    if (import.has(flag) == ((binding.flags & flag) != 0)) continue;
    const char* name = flag == Signature::kQuery ? "QUERY" : flag == Signature::kOwned ? "OWNED" : "COSMETIC";
    memory_.error.set(import.name.view(), " must be bound ", import.has(flag) ? "with" : "without", " SPELL_OP_", name);
    return SPELL_UNBOUND;
  }
  if (!import.has(Signature::kOwned) || has_release_) return SPELL_OK;
  memory_.error.set(import.name.view(), " makes things, so the engine needs a release");
  return SPELL_UNBOUND;
}

// It goes on after an import that is missing, so that the game hears of them all at once.
spell_status LoadedSpells::link(LinkedSpell& spell, Message& missing) {
  const std::span<const Signature> imports = spell.code->imports;
  const Borrowed<const Binding*> bindings(memory_.scratch, imports.size());
  if (bindings.failed()) return SPELL_NO_MEMORY;
  for (size_t i = 0; i < imports.size(); ++i) {
    spell_status status = bindings_.match(imports[i], bindings[i]);
    if (status == SPELL_OK && is_strict_) status = check_strictly(imports[i], *bindings[i]);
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
    CallSite* site = create_site(memory_.scratch, texts_, *bindings[host.operands[1]], spell, host);
    if (site == nullptr) return SPELL_NO_MEMORY;
    spell.sites[host.site] = site;
    // Only the careful routine keeps an op. A handle is among the arguments that need converting.
    if (keeps_latest_ops_ && site->is_cosmetic && !site->conversions.empty())
      site->perform = site->own_routine = perform_with_care;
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

bool LoadedSpells::unload(Name name) {
  LinkedSpell* spell = find(name);
  if (spell == nullptr) return false;
  spell->entry->current = nullptr;
  note_less_use(*spell);
  return true;
}

// A digest covers the spell's name. Adding the terms makes their order irrelevant.
uint64_t LoadedSpells::content_hash() const {
  uint64_t hash = 0;
  for (const LinkedSpell* spell : all_) {
    const Bytes digest(reinterpret_cast<const uint8_t*>(&spell->digest), sizeof spell->digest);
    if (spell->is_current() && !spell->is_native) hash += hash_bytes(digest);
  }
  return hash;
}

// Without memory for them, the events are unknown, as those of a pack from 1.0.0 are.
void LoadedSpells::add_declared_events(const Pack& pack) {
  if (!is_strict_) return;
  Vector<uint64_t>& all = declared_events_;
  if (pack.declared_events.empty() || !all.append(pack.declared_events)) has_unknown_events_ = true;
  sort_compactly(all.begin(), all.end());
  all.truncate(static_cast<size_t>(std::unique(all.begin(), all.end()) - all.begin()));
}

bool LoadedSpells::may_declare(uint64_t declaration) const {
  return has_unknown_events_ || declared_events_.empty() ||
         std::binary_search(declared_events_.begin(), declared_events_.end(), declaration);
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
