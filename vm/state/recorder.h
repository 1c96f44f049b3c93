// Writes a recording: all that the game asks of a world, and all that it answers. docs/formats.md describes the layout.
#pragma once

#include "vm/state/codec.h"

namespace spellvm {

enum class RecordSection : uint8_t { Config = 1, Binding, Spells, Start, Rewind, Command, Answer, Checksum, End };

// The first byte of an Answer.
enum AnswerFlags : uint8_t { kAnswerDeclined = 1, kAnswerFailed = 2 };

class Recorder final : public Tape {
 public:
  Recorder(World& world, uint32_t checksum_ticks, spell_writer write, void* user);

  void start();
  void rewound();
  void end();
  spell_status status() const { return status_; }

  void commanded(const Command& command) override;
  void ticked() override;
  void bound(const Binding& binding) override;
  void loaded(const Pack& pack) override;
  void exchange(Call& call) override;

 private:
  void finish(RecordSection tag);
  void flush();

  World& world_;
  uint32_t checksum_ticks_;
  spell_writer write_;
  void* user_;
  ByteWriter section_;
  ByteWriter block_;
  ByteWriter file_;
  Encoder encoder_;
  spell_status status_ = SPELL_OK;  // After a failure nothing more is written, so what there is can still be replayed.
};

spell_status start_recording(World& world, uint32_t checksum_ticks, spell_writer write, void* user);
spell_status stop_recording(World& world);

}  // namespace spellvm
