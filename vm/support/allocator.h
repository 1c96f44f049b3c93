// Where the runtime's memory comes from. Running out is an ordinary result: nothing here throws.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>
#include <utility>

namespace spellvm {

class Allocator {
 public:
  using Allocate = void* (*)(void* user, size_t size);
  using Free = void (*)(void* user, void* memory, size_t size);

  Allocator() = default;
  Allocator(Allocate allocate, Free free, void* user) : allocate_(allocate), free_(free), user_(user) {}

  // Gives null if there is no memory.
  void* allocate(size_t size) const { return allocate_(user_, size); }

  void free(void* memory, size_t size) const {
    if (memory != nullptr) free_(user_, memory, size);
  }

  template <class T, class... Arguments>
  T* create(Arguments&&... arguments) const {
    void* memory = allocate(sizeof(T));
    return memory == nullptr ? nullptr : new (memory) T(std::forward<Arguments>(arguments)...);
  }

  template <class T>
  void destroy(T* object) const {
    if (object == nullptr) return;
    const Allocator self = *this;  // The object may be what holds this allocator.
    object->~T();
    self.free(object, sizeof(T));
  }

 private:
  Allocate allocate_ = [](void*, size_t size) { return std::malloc(size); };
  Free free_ = [](void*, void* memory, size_t) { std::free(memory); };
  void* user_ = nullptr;
};

}  // namespace spellvm
