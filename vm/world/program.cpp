// Loading spells into a world, and freeing the versions that have been replaced.
#include <algorithm>

#include "vm/world/host.h"

namespace spellvm {
namespace {

void free_program(World& world, Program* program) {
  const size_t imports = program->code->imports.size();
  if (program->links != nullptr) {
    for (size_t i = 0; i < imports; ++i) unlink_import(world, program->links[i]);
    world.scratch.free(program->links, imports * sizeof(Link));
  }
  let_go(program->pack);
  world.scratch.destroy(program);
}

bool learn_texts(World& world, const Code& code) {
  Text known;
  const auto learn = [&](const Text& text) { return learn_text(world, text.view(), known); };
  return learn(code.name) && std::all_of(code.tags.begin(), code.tags.end(), learn) &&
         std::all_of(code.texts.begin(), code.texts.end(), learn);
}

SpellEntry* entry_for(World& world, Name name) {
  SpellEntry* entry = world.spells.find(name);
  if (entry != nullptr) return entry;
  entry = world.scratch.create<SpellEntry>();
  if (entry == nullptr) return nullptr;
  entry->name = name;
  world.spells.add(world.scratch, entry);
  return entry;
}

// Goes on after an import that is missing, so that the host hears of them all at once.
spell_status link_program(World& world, Program& program, Message& missing) {
  const std::span<const Signature> imports = program.code->imports;
  if (imports.empty()) return SPELL_OK;
  program.links = static_cast<Link*>(world.scratch.allocate(imports.size() * sizeof(Link)));
  if (program.links == nullptr) return SPELL_NO_MEMORY;
  std::uninitialized_default_construct_n(program.links, imports.size());

  for (size_t i = 0; i < imports.size(); ++i) {
    const spell_status status = link_import(world, imports[i], program.links[i]);
    if (status == SPELL_NO_MEMORY) return status;
    if (status == SPELL_OK) program.links[i].function = choose_link_function(program.links[i]);
    if (status != SPELL_OK && missing.view().find(world.error.view()) == std::string_view::npos) {
      missing.add(missing.empty() ? "" : "; ", world.error.view());
    }
  }
  return SPELL_OK;
}

spell_status add_program(World& world, Pack& pack, size_t index, Message& missing) {
  auto* program = world.programs.reserve(world.programs.size() + 1) ? world.scratch.create<Program>() : nullptr;
  if (program == nullptr || !world.programs.push(program)) return SPELL_NO_MEMORY;
  static_cast<Threaded&>(*program) = pack.threaded[index];
  hold(pack);
  program->pack = &pack;
  program->digest = pack.digests[index];
  program->entry = entry_for(world, program->code->name.hash);
  world.has_old_programs = true;
  if (program->entry == nullptr || !learn_texts(world, *program->code)) return SPELL_NO_MEMORY;
  return link_program(world, *program, missing);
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

}  // namespace

bool Program::has_tag(Name tag) const {
  return std::any_of(code->tags.begin(), code->tags.end(), [&](const Text& own) { return own.hash == tag; });
}

bool learn_text(World& world, std::string_view text, Text& known) {
  const Name hash = hash_name(text);
  known = world.text_of(hash);
  if (known.hash == hash) return true;
  void* block = world.scratch.allocate(sizeof(KnownText) + text.size() + 1);
  if (block == nullptr) return false;
  char* copy = static_cast<char*>(block) + sizeof(KnownText);
  copy[text.copy(copy, text.size())] = '\0';
  known = {copy, static_cast<uint32_t>(text.size()), hash};
  world.texts.add(world.scratch, new (block) KnownText{nullptr, known});
  return true;
}

spell_status add_programs(World& world, Pack& pack) {
  const size_t before = world.programs.size();
  Message missing;
  spell_status status = SPELL_OK;
  for (size_t i = 0; i < pack.codes.size() && status == SPELL_OK; ++i) status = add_program(world, pack, i, missing);
  if (status == SPELL_OK && missing.empty()) return SPELL_OK;
  for (Program* program : world.programs.span().subspan(before)) free_program(world, program);
  world.programs.truncate(before);
  if (status != SPELL_OK) return world.no_memory();
  return world.refuse(SPELL_UNBOUND, "the game does not supply what the spells use: ", missing.view());
}

spell_status load_pack(World& world, Pack& pack) {
  const size_t before = world.programs.size();
  const spell_status status = add_programs(world, pack);
  if (status != SPELL_OK) return status;
  for (Program* program : world.programs.span().subspan(before)) program->entry->current = program;
  if (world.tape != nullptr) world.tape->loaded(pack.codes);
  return SPELL_OK;
}

spell_status define_native(World& world, std::string_view name) {
  Text known;
  if (!learn_text(world, name, known)) return world.no_memory();
  if (const Program* existing = world.find_program(known.hash)) {
    return existing->is_native ? SPELL_OK : world.refuse(SPELL_INVALID, "\"", name, "\" is already a spell");
  }
  ByteWriter file(world.allocator);
  write_native_pack(file, known);
  if (file.failed()) return world.no_memory();
  Pack* pack = nullptr;
  spell_status status = open_pack(file.bytes(), world.allocator, pack, world.error);
  if (status == SPELL_OK) status = load_pack(world, *pack);
  if (status == SPELL_OK) world.programs.back()->is_native = true;
  let_go(pack);
  return status;
}

void collect_programs(World& world) {
  size_t kept = 0;
  world.has_old_programs = false;
  for (Program* program : world.programs) {
    const bool is_old = program->entry->current != program;
    if (is_old && program->casts == 0 && program->snapshots == 0) {
      free_program(world, program);
    } else {
      world.programs[kept++] = program;
      world.has_old_programs = world.has_old_programs || is_old;
    }
  }
  world.programs.truncate(kept);
}

}  // namespace spellvm
