// Turns the VM's values into the game's form.
#pragma once

#include "vm/sim/things.h"

namespace spellvm {

// It owns the arrays that it hands out. If memory runs out, a list comes out empty and failed() says so.
class Exporter {
 public:
  Exporter(Heap& scratch, Texts& texts, const Things& things) : scratch_(scratch), texts_(texts), things_(things) {}
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter() { clear(); }

  void write(spell_value& out, Type type, const Slot* slots);
  std::span<spell_argument> arguments(const Binding& binding, const Slot* slots);

  // The items are left for the caller to fill.
  template <class T>
  std::span<T> array(size_t count) {
    T* items = static_cast<T*>(allocate(count, sizeof(T)));
    return {items, items != nullptr ? count : 0};
  }

  bool failed() const { return failed_; }
  void clear();

 private:
  struct alignas(8) Block {
    Block* older;
    size_t size;
  };

  void* allocate(size_t count, size_t item_size);

  Heap& scratch_;
  Texts& texts_;
  const Things& things_;
  Block* newest_ = nullptr;
  bool failed_ = false;
};

inline spell_handle export_handle(const Things& things, uint64_t id) {
  if (SPELLVM_RARELY((id & kRateBit) != 0)) return {};
  const Thing* thing = things.find_handle(id);
  return {id, thing != nullptr ? thing->host_value : 0};
}

}  // namespace spellvm
