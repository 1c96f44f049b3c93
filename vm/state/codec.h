// Values, commands and the host's signatures as bytes, for saves and recordings alike.
#pragma once

#include "vm/format/bytes.h"
#include "vm/sim/world.h"

namespace spellvm {

// A checksum leaves out what may differ between peers that are in step, and reads every NaN as the same one.
enum class Purpose : uint8_t { Keep, Checksum };

// The flags of a command.
constexpr uint32_t kIsQueued = 1;
constexpr uint32_t kIgnoresCooldown = 2;
constexpr uint32_t kIsUnmodified = 4;

class Encoder {
 public:
  Encoder(const World& world, ByteWriter& bytes, Purpose purpose) : out(bytes), world_(world), purpose_(purpose) {}

  bool keeps() const { return purpose_ == Purpose::Keep; }

  // Writes each slot as a word.
  void slots(const Slot* first, size_t count);
  void list_bytes(const List* list);
  void name(Name name);  // It writes the text too, if the world knows it.
  void value(Type type, const Slot* slots);
  void command(const Command& command);
  void binding(const Binding& binding);

  ByteWriter& out;

 private:
  const World& world_;
  Purpose purpose_;
};

// On a failure the reader has failed. If that was for want of memory, `status` says so.
class Decoder {
 public:
  Decoder(World& world, ByteReader bytes) : in(bytes), world_(world) {}

  Name name();
  Type type();
  // Reads a value into slots that hold no list yet. A list goes on the account.
  void value(Type type, Account* account, Slot* slots);
  // Reads up to its fields, and gives their count. fields() reads those.
  uint32_t command(Command& command);
  void fields(const Fields& fields);
  // Reads what Encoder::binding() wrote, for spell_bind(). It points into the exporter.
  spell_signature binding(Exporter& exporter);

  bool out_of_room() {
    status = SPELL_NO_MEMORY;
    return in.fail();
  }

  ByteReader in;
  spell_status status = SPELL_DAMAGED;

 private:
  Text known_text();

  World& world_;
};

}  // namespace spellvm
