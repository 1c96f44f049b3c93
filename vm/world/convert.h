// Values from the host's form to the VM's, and back.
#pragma once

#include <spellvm/spellvm.h>

#include <cmath>

#include "vm/world/program.h"
#include "vm/world/value.h"

namespace spellvm {

// Checks the value, and learns its texts. A list goes on the account.
spell_status import_value(World& world, Account* account, const spell_value& given, Value& value);

// Owns the arrays that it hands out. If memory runs out, a list comes out empty and failed() says so.
class Exporter {
 public:
  explicit Exporter(World& world) : world_(world) {}
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter() { clear(); }

  void write(spell_value& out, Type type, const Slot* slots);
  std::span<spell_argument> arguments(const Binding& binding, const Slot* slots);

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

  World& world_;
  Block* newest_ = nullptr;
  bool failed_ = false;
};

spell_handle export_handle(const World& world, uint64_t id);

inline spell_vec3 export_vec3(const Slot* slots) { return {slots[0].number, slots[1].number, slots[2].number}; }
inline maths::Vec3 import_vec3(const spell_vec3& vector) { return {vector.x, vector.y, vector.z}; }

bool is_finite(const Slot* slots, Type type);
inline bool is_finite(const spell_vec3& vector) {
  return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z);
}

}  // namespace spellvm
