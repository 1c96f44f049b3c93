#pragma once

#include <cfloat>
#include <cstdint>
#include <cstring>
#include <limits>

#include "vm/maths/no_fusing.h"

static_assert(FLT_EVAL_METHOD == 0, "Doubles must be rounded after each operation; on 32-bit x86, build with SSE2");
#ifdef __FAST_MATH__
#error "-ffast-math changes results, and removes the rounding errors that this code recovers"
#endif

// Arithmetic that loses nothing, for the few places where 53 bits are too few.
namespace spellvm::maths {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr int kFractionBits = 52;
inline constexpr int kExponentBias = 1023;

// The number high + low, with the sum left undone.
struct Pair {
  double high;
  double low;
};

inline uint64_t to_bits(double x) {
  uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
}

inline double from_bits(uint64_t bits) {
  double x = 0;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}

// The top 26 bits of x. The product of two such halves is exact.
inline double upper_half(double x) { return from_bits(to_bits(x) & (~uint64_t{0} << 27)); }

// a + b and its rounding error. `a` must be the larger in size, or a multiple of b's last place.
inline Pair exact_sum(double a, double b) {
  const double sum = a + b;
  return {sum, (a - sum) + b};
}

// a * b to about 75 bits.
inline Pair wide_product(Pair a, Pair b) {
  const double a_top = upper_half(a.high);
  const double b_top = upper_half(b.high);
  const double a_rest = (a.high - a_top) + a.low;
  const double b_rest = (b.high - b_top) + b.low;
  return {a_top * b_top, a_rest * b_top + a.high * b_rest};
}

// A whole number in both of its forms.
struct Whole {
  double value;
  int32_t integer;
};

// The whole number nearest to x, for |x| < 2^31.
inline Whole nearest_whole(double x) {
  constexpr double kShift = 0x1.8p52;  // Doubles of this size are 1 apart, so adding it rounds the fraction away.
  const double shifted = x + kShift;
  return {shifted - kShift, static_cast<int32_t>(to_bits(shifted))};
}

}  // namespace spellvm::maths
