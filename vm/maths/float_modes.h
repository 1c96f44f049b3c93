// The processor's floating-point modes: how it rounds, whether it flushes tiny numbers to zero, and what it traps. A
// game may have changed them, for instance by linking with -ffast-math, but our results must not depend on that.
#pragma once

#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace spellvm {

// How the modes differ from the standard's defaults, so 0 means that they do not.
using FloatModes = uint64_t;

#if defined(__SSE2__) || defined(_M_X64)

// In MXCSR the low six bits are flags, not modes, and the defaults mask every trap.
constexpr uint32_t kMxcsrFlags = 0x3F;
constexpr uint32_t kMxcsrDefaults = 0x1F80;

inline FloatModes float_modes() { return (_mm_getcsr() & ~kMxcsrFlags) ^ kMxcsrDefaults; }
inline void set_float_modes(FloatModes modes) {
  _mm_setcsr((_mm_getcsr() & kMxcsrFlags) | (static_cast<uint32_t>(modes) ^ kMxcsrDefaults));
}

#elif defined(__aarch64__)

inline FloatModes float_modes() {
  FloatModes modes = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(modes));
  return modes;
}
inline void set_float_modes(FloatModes modes) { __asm__ volatile("msr fpcr, %0" : : "r"(modes) : "memory"); }

#else

// The standard library knows only the rounding mode. WebAssembly has no modes at all.
inline FloatModes float_modes() { return static_cast<FloatModes>(std::fegetround() ^ FE_TONEAREST); }
inline void set_float_modes(FloatModes modes) { std::fesetround(static_cast<int>(modes) ^ FE_TONEAREST); }

#endif

// Puts the defaults in force for a scope that calls none of the game's code.
class DefaultFloatModes {
 public:
  DefaultFloatModes() {
    if (before_ != 0) set_float_modes(0);
  }
  DefaultFloatModes(const DefaultFloatModes&) = delete;
  DefaultFloatModes& operator=(const DefaultFloatModes&) = delete;
  ~DefaultFloatModes() {
    if (before_ != 0) set_float_modes(before_);
  }

 private:
  FloatModes before_ = float_modes();
};

}  // namespace spellvm
