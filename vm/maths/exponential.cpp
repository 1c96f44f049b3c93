// exp, log and pow. Each takes what it can from a table, and the small remainder from a Taylor series.
#include <cmath>
#include <cstdint>

#include "vm/maths/exact.h"
#include "vm/maths/portable.h"
#include "vm/maths/tables.h"

namespace spellvm::maths {
namespace {

constexpr double kSmallestNormal = 0x1p-1022;

// One comparison: zero wraps round, and negative numbers and NaN have bits above those of infinity.
bool is_positive_and_finite(double x) { return to_bits(x) - 1 < to_bits(kInfinity) - 1; }

double power_of_two(int exponent) {
  return from_bits(static_cast<uint64_t>(exponent + kExponentBias) << kFractionBits);
}

// e^x = 2^(steps / 32) * e^r, where |r| <= ln(2) / 64. Before its last rounding the result is within a small fraction
// of an ulp, which is why a power that a double can hold comes out exact.
inline double exp_of_pair(Pair x) {
  const bool ordinary = std::fabs(x.high) < 700;
  if (!ordinary) {
    if (x.high > 710) return kInfinity;
    if (x.high < -746) return 0;
    if (std::isnan(x.high)) return kNan;
  }
  const Whole steps = nearest_whole(x.high * (1 / (kExpStep.high + kExpStep.low)));
  const double r = (x.high - steps.value * kExpStep.high) + (x.low - steps.value * kExpStep.low);
  const double r2 = r * r;
  const double growth = r + r2 * (1.0 / 2 + r * (1.0 / 6)) + r2 * r2 * (1.0 / 24 + r * (1.0 / 120) + r2 * (1.0 / 720));
  const Pair& base = kPowersOfTwo[steps.integer & 31];
  const double mantissa = base.high + (base.low + base.high * growth);
  const int exponent = steps.integer >> 5;
  if (ordinary) return mantissa * power_of_two(exponent);
  return mantissa * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

// log(x) = known + log(1 + r), where r is exact and |r| < 1/64.
struct LogParts {
  Pair known;
  double r;
};

// x must be positive and finite.
inline LogParts split_log(double x) {
  constexpr uint64_t kFirstCell = 0x3fe6a00000000000;  // 0.707: an x near 1 gets exponent 0, so nothing cancels.
  int scaling = 0;
  if (x < kSmallestNormal) {
    x *= 0x1p52;
    scaling = 52;
  }
  const auto offset = static_cast<int64_t>(to_bits(x) - kFirstCell);
  const int64_t exponent = offset >> kFractionBits;
  const double mantissa = from_bits(to_bits(x) - (static_cast<uint64_t>(exponent) << kFractionBits));
  const LogCell& cell = kLogCells[(offset >> (kFractionBits - 6)) & 63];

  const double top = upper_half(mantissa);
  const double r = (top * cell.inverse - 1) + (mantissa - top) * cell.inverse;
  const auto doublings = static_cast<double>(exponent - scaling);
  return {{doublings * kLn2.high + cell.log_high, doublings * kLn2.low + cell.log_low}, r};
}

// log(x) to about 66 bits: pow multiplies the error by up to 745.
inline Pair wide_log(double x) {
  const auto [known, r] = split_log(x);
  const double r_top = upper_half(r);
  const Pair linear = exact_sum(known.high, r);
  const Pair quadratic = exact_sum(linear.high, -0.5 * r_top * r_top);
  const double square_rest = -0.5 * (r - r_top) * (r + r_top);
  const double r2 = r * r;
  const double early = (1.0 / 3 - r * (1.0 / 4)) + r2 * (1.0 / 5 - r * (1.0 / 6));
  const double late = (1.0 / 7 - r * (1.0 / 8)) + r2 * (1.0 / 9 - r * (1.0 / 10));
  const double series = r2 * r * (early + r2 * r2 * late);
  return exact_sum(quadratic.high, (known.low + linear.low + square_rest + quadratic.low) + series);
}

// x must be positive and finite, and |y| < 2^64.
double ordinary_pow(double x, double y) { return exp_of_pair(wide_product({y, 0}, wide_log(x))); }

bool is_whole(double x) { return std::floor(x) == x; }

double unusual_pow(double x, double y) {
  if (x == 1) return 1;
  if (std::isnan(x) || std::isnan(y)) return kNan;
  const double size = std::fabs(x);
  const bool finite_base = is_positive_and_finite(size);
  if (finite_base && x < 0 && !is_whole(y)) return kNan;

  const double sign = std::signbit(x) && is_whole(y) && !is_whole(y / 2) ? -1 : 1;
  if (size == 1) return sign;
  if (finite_base && std::fabs(y) < 0x1p64) return sign * ordinary_pow(size, y);
  return sign * ((size > 1) == (y > 0) ? kInfinity : 0);
}

}  // namespace

double exp(double x) { return exp_of_pair({x, 0}); }

double log(double x) {
  if (!is_positive_and_finite(x)) {
    if (x == 0) return -kInfinity;
    return x > 0 ? kInfinity : kNan;
  }
  const auto [known, r] = split_log(x);
  const double r2 = r * r;
  const double early = (-1.0 / 2 + r * (1.0 / 3)) + r2 * (-1.0 / 4 + r * (1.0 / 5));
  const double late = (-1.0 / 6 + r * (1.0 / 7)) - r2 * (1.0 / 8);
  return (known.high + r) + (known.low + r2 * (early + r2 * r2 * late));
}

double pow(double x, double y) {
  if (y == 2) return x * x;
  if (!(std::fabs(y) < 0x1p31)) return unusual_pow(x, y);
  if (const auto whole = static_cast<int32_t>(y); whole == y) {
    // Past the fourth power, the roundings of plain multiplication could add up to more than 2 ulp.
    switch (whole) {
      case -1: return 1 / x;
      case 0: return 1;
      case 1: return x;
      case 3: return x * x * x;
      case 4: return (x * x) * (x * x);
      default: break;
    }
  }
  if (!is_positive_and_finite(x)) return unusual_pow(x, y);
  return y == 0.5 ? std::sqrt(x) : ordinary_pow(x, y);
}

}  // namespace spellvm::maths
