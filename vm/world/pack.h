// A pack in memory: verified, threaded, never changed, and so shared by worlds on any threads.
#pragma once

#include <spellvm/spellvm.h>

#include <atomic>
#include <span>

#include "vm/format/pack.h"
#include "vm/interp/threaded.h"

struct spell_pack {
  explicit spell_pack(spellvm::Allocator allocator) : arena(allocator) {}

  spellvm::Arena arena;
  std::span<const spellvm::Code> codes;
  std::span<spellvm::Threaded> threaded;
  std::span<uint64_t> digests;
  std::span<spell_spell_info> infos;
  std::span<spell_signature> imports;
  std::atomic<size_t> holders{1};
};

namespace spellvm {

using Pack = spell_pack;

spell_status open_pack(Bytes file, Allocator allocator, Pack*& pack, Message& error);
void hold(Pack& pack);
void let_go(Pack* pack);

spell_status status_of(ReadResult result);

inline spell_string to_string(const Text& text) { return {text.data, text.size, text.hash}; }

}  // namespace spellvm
