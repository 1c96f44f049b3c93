// The text of an error, in a fixed buffer so that reporting one cannot itself fail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "vm/support/hints.h"

namespace spellvm {

class Message {
 public:
  static constexpr size_t kCapacity = 1024;

  Message() { clear(); }

  // Joins texts and whole numbers. Returns false, so that `return error.set(...)` reads as a failure.
  template <class... Parts>
  SPELLVM_COLD bool set(Parts... parts) {
    clear();
    return add(parts...);
  }

  template <class... Parts>
  bool add(Parts... parts) {
    (append(parts), ...);
    return false;
  }

  // Says that the allocator failed. Callers treat that otherwise than a guard's refusal, so it is more than a text.
  SPELLVM_COLD bool set_out_of_memory() {
    set("out of memory");
    is_out_of_memory_ = true;
    return false;
  }

  bool is_out_of_memory() const { return is_out_of_memory_; }

  void clear() {
    is_out_of_memory_ = false;
    size_ = 0;
    text_[0] = '\0';
  }

  bool empty() const { return size_ == 0; }
  const char* c_str() const { return text_; }
  std::string_view view() const { return {text_, size_}; }

 private:
  void append(std::string_view text);
  void append(const char* text);
  void append(uint64_t number);

  size_t size_;
  bool is_out_of_memory_;
  char text_[kCapacity];
};

}  // namespace spellvm
