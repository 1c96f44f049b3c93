// asin, acos and atan2.
#include <algorithm>
#include <cmath>

#include "vm/maths/exact.h"
#include "vm/maths/portable.h"
#include "vm/maths/tables.h"

namespace spellvm::maths {
namespace {

constexpr Pair kHalfPi = {kWidePi.high / 2, kWidePi.low / 2};

// asin(x) - x, for z = x^2 <= 1/4. The terms are grouped so that the processor can work on several at once.
inline double asin_tail(double x, double z) {
  const double z2 = z * z;
  const double z4 = z2 * z2;
  const auto four_terms = [&](const double* c) { return (c[0] + z * c[1]) + z2 * (c[2] + z * c[3]); };
  const double* c = kAsinCoefficients;
  return x * z * ((four_terms(c) + z4 * four_terms(c + 4)) + z4 * z4 * (four_terms(c + 8) + z4 * c[12]));
}

// acos(x) = 2 asin(sqrt((1 - x) / 2)), for 1/2 <= x <= 1.
inline Pair acos_near_one(double x) {
  const double z = (1 - x) / 2;
  const double root = std::sqrt(z);
  return {2 * root, 2 * asin_tail(root, z)};
}

// atan(t) = atan(c) + atan((t - c) / (1 + t c)), for 0 <= t <= 1. c is rounded down, so that the terms never cancel.
Pair atan_of_ratio(double t) {
  const int index = static_cast<int>(t * 32);
  const double c = index / 32.0;
  const double u = (t - c) / (1 + t * c);
  const double u2 = u * u;
  const double series = (-1.0 / 3 + u2 * (1.0 / 5)) + u2 * u2 * (-1.0 / 7 + u2 * (1.0 / 9) - u2 * u2 * (1.0 / 11));
  const Pair& known = kArctangents[index];
  return {known.high, u + (known.low + u2 * u * series)};
}

// An eighth of the circle, as the axis that bounds it and the direction in which it lies from there.
struct Octant {
  Pair axis;
  double direction;
};

// By whether x is negative, then by whether |y| > |x|.
constexpr Octant kOctants[2][2] = {{{{0, 0}, 1}, {kHalfPi, -1}}, {{kWidePi, -1}, {kHalfPi, 1}}};

}  // namespace

double asin(double x) {
  const double size = std::fabs(x);
  if (size <= 0.5) return x + asin_tail(x, x * x);
  if (!(size <= 1)) return kNan;
  const Pair angle = acos_near_one(size);
  const Pair lead = exact_sum(kHalfPi.high, -angle.high);
  return std::copysign(lead.high + ((lead.low + kHalfPi.low) - angle.low), x);
}

double acos(double x) {
  const double size = std::fabs(x);
  if (size <= 0.5) return kHalfPi.high - (x + (asin_tail(x, x * x) - kHalfPi.low));
  if (!(size <= 1)) return kNan;
  const Pair angle = acos_near_one(size);
  return x > 0 ? angle.high + angle.low : kWidePi.high - (angle.high + (angle.low - kWidePi.low));
}

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  const double width = std::fabs(x);
  const double height = std::fabs(y);
  double ratio = std::min(width, height) / std::max(width, height);
  if (std::isnan(ratio)) ratio = width == 0 ? 0 : 1;  // Two zeros, or two infinities.

  const Pair angle = atan_of_ratio(ratio);
  const auto& [axis, direction] = kOctants[std::signbit(x) ? 1 : 0][height > width ? 1 : 0];
  return std::copysign((axis.high + direction * angle.high) + (axis.low + direction * angle.low), y);
}

}  // namespace spellvm::maths
