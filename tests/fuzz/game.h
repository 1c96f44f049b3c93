// A game that runs whatever a fuzzer gets accepted, and aborts if the VM breaks a promise.
#pragma once

#include "vm/format/bytes.h"

namespace spellvm::fuzz {

void play_pack(Bytes pack);
void play_save(Bytes save);
void play_recording(Bytes recording);

// Where play_pack() is to leave the packs, saves and recordings that it sees, in folders named for each kind.
void keep_seeds_in(const char* folder);

}  // namespace spellvm::fuzz
