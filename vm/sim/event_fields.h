// Copying an event's fields to a listener, and the changeable ones back. The two functions return false, with the
// world's error set, if the listener's cast must fail.
#pragma once

#include "vm/sim/delivery.h"

namespace spellvm {

// Copies one field to the listener's slots, or its default if the event lacks it.
bool receive_field(World& world, Event& event, Cast& cast, const Field& field, Slot* slots);

// Copies all of a handler's fields to its frame or, if `is_back`, the changeable ones from it.
bool move_fields(World& world, Event& event, Cast& cast, const Decoded& on, Frame* frame, bool is_back);

// Most handlers read a few numbers or entities that were sent, and change at most one. This is quicker for those.
class SimpleFields {
 public:
  // Returns false if the fields are not that simple.
  SPELLVM_INLINE bool receive(const Event& event, const Decoded& on, Frame* frame) {
    if (SPELLVM_RARELY(!on.has_simple_fields || event.index != nullptr)) return false;
    Slot* slot = frame->slots();
    for (const Field& field : on.signature->fields) {
      Value* value = find_field(event.fields, field.name.hash, field.type);
      if (SPELLVM_RARELY(value == nullptr || (field.changeable && changeable_ != nullptr))) return false;
      *++slot = value->slots[0];
      if (!field.changeable) continue;
      changeable_ = value;
      changed_slot_ = slot;
    }
    return true;
  }

  // Returns false if the changed field may not be finite.
  SPELLVM_INLINE bool pass_on() const {
    if (changeable_ == nullptr || changeable_->slots[0].bits == changed_slot_->bits) return true;
    if (SPELLVM_RARELY(!is_finite(*changed_slot_))) return false;
    changeable_->slots[0] = *changed_slot_;
    changeable_->is_changed = true;
    return true;
  }

 private:
  Value* changeable_ = nullptr;
  const Slot* changed_slot_ = nullptr;
};

}  // namespace spellvm
