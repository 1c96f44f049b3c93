// sin, cos and tan. An angle is split into steps of pi / 32, whose sines are in a table, and a small remainder.
#include <array>
#include <cmath>
#include <cstdint>

#include "vm/maths/exact.h"
#include "vm/maths/portable.h"
#include "vm/maths/tables.h"

namespace spellvm::maths {
namespace {

constexpr uint32_t kStepsPerTurn = 64;
constexpr uint32_t kQuarterTurn = kStepsPerTurn / 4;
constexpr double kStepsPerRadian = kStepsPerTurn / (2 * (kWidePi.high + kWidePi.low));
constexpr double kTinyAngle = 0x1p-27;  // Below this, sin(x) and tan(x) round to x.

// steps * pi / 32 + rest, give or take whole turns.
struct Angle {
  uint32_t steps;
  Pair rest;
};

// A number in [0, 1) as digits in base 2^32, the most significant first.
using Fraction = std::array<uint32_t, 6>;

// The fractional part of |x| / (2 pi), for a finite |x| >= 2^-11. The earlier bits of 1 / (2 pi) give only whole
// turns and the later ones nothing visible, so a window of them is enough.
Fraction fraction_of_turn(double x) {
  constexpr uint64_t kLeadingBit = uint64_t{1} << kFractionBits;
  const uint64_t bits = to_bits(std::fabs(x));
  const uint64_t mantissa = (bits & (kLeadingBit - 1)) | kLeadingBit;
  const uint64_t first_bit = (bits >> kFractionBits) + 64 - kExponentBias - kFractionBits;

  Fraction product{};
  uint64_t carry = 0;
  for (size_t i = product.size(); i-- > 0;) {
    const uint32_t* words = &kTurnsPerRadian[first_bit / 32 + i];
    const uint64_t digit = static_cast<uint32_t>((uint64_t{words[0]} << 32 | words[1]) >> (32 - first_bit % 32));
    const uint64_t low = digit * static_cast<uint32_t>(mantissa) + static_cast<uint32_t>(carry);
    product[i] = static_cast<uint32_t>(low);
    carry = (carry >> 32) + (low >> 32) + digit * (mantissa >> 32);
  }
  return product;
}

Angle reduce_with_integers(double x) {
  if (!std::isfinite(x)) return {0, {kNan, kNan}};
  constexpr uint32_t kStep = uint32_t{1} << 26;  // In units of the first digit.
  const Fraction turn = fraction_of_turn(x);
  const uint32_t steps = (turn[0] + kStep / 2) / kStep;

  double unit = 0x1p-31;  // Half turns in one unit of the digit at hand.
  Pair half_turns = {static_cast<int32_t>(turn[0] - steps * kStep) * unit, 0};
  for (size_t i = 1; i < turn.size(); ++i) {
    unit *= 0x1p-32;
    const Pair sum = exact_sum(half_turns.high, turn[i] * unit);
    half_turns = {sum.high, half_turns.low + sum.low};
  }
  const Pair rest = wide_product(half_turns, kWidePi);
  if (x < 0) return {kStepsPerTurn - steps, {-rest.high, -rest.low}};
  return {steps, rest};
}

inline Angle reduce(double x) {
  const double size = std::fabs(x);
  if (size < 1e8) {
    const Whole steps = nearest_whole(x * kStepsPerRadian);
    const double coarse = (x - steps.value * kAngleStep[0]) - steps.value * kAngleStep[1];
    Pair rest = exact_sum(coarse, steps.value * -kAngleStep[2]);
    rest.low -= steps.value * kAngleStep[3];
    // When x is extremely close to a step, the bits of pi used so far are too few.
    if (std::fabs(rest.high + rest.low) >= size * 0x1p-64) return {static_cast<uint32_t>(steps.integer), rest};
  }
  return reduce_with_integers(x);
}

// sin(a + r) = sin(a) + cos(a) r + sin(a) (cos(r) - 1) + cos(a) (sin(r) - r), with the first two terms kept exact.
inline Pair sine(uint32_t steps, Pair rest) {
  const Pair& sin_a = kSines[steps % kStepsPerTurn];
  const Pair& cos_a = kSines[(steps + kQuarterTurn) % kStepsPerTurn];
  const double r = rest.high + rest.low;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double cos_tail = r2 * ((-1.0 / 2 + r2 * (1.0 / 24)) + r4 * (-1.0 / 720 + r2 * (1.0 / 40320)));
  const double sin_tail = r2 * r * ((-1.0 / 6 + r2 * (1.0 / 120)) + r4 * (-1.0 / 5040 + r2 * (1.0 / 362880)));

  const double r_top = upper_half(r);
  const Pair lead = exact_sum(sin_a.high, cos_a.high * r_top);
  const double lead_rest = (sin_a.low + cos_a.low * r) + cos_a.high * ((rest.high - r_top) + rest.low) + lead.low;
  return {lead.high, lead_rest + ((sin_a.high + sin_a.low) * cos_tail + (cos_a.high + cos_a.low) * sin_tail)};
}

}  // namespace

double sin(double x) {
  if (std::fabs(x) < kTinyAngle) return x;
  const Angle angle = reduce(x);
  const Pair result = sine(angle.steps, angle.rest);
  return result.high + result.low;
}

double cos(double x) {
  if (std::fabs(x) < kTinyAngle) return 1;
  const Angle angle = reduce(x);
  const Pair result = sine(angle.steps + kQuarterTurn, angle.rest);
  return result.high + result.low;
}

double tan(double x) {
  if (std::fabs(x) < kTinyAngle) return x;
  const Angle angle = reduce(x);
  const Pair sin_x = sine(angle.steps, angle.rest);
  const Pair cos_x = sine(angle.steps + kQuarterTurn, angle.rest);
  const Pair above = exact_sum(sin_x.high, sin_x.low);
  const Pair below = exact_sum(cos_x.high, cos_x.low);
  const double quotient = above.high / below.high;
  return quotient + (above.low - quotient * below.low) / below.high;
}

}  // namespace spellvm::maths
