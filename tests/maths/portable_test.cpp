#include "vm/maths/portable.h"

#include <doctest/doctest.h>

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>

#include "vm/maths/exact.h"

namespace spellvm::maths {
namespace {

constexpr int kSamples = 50'000;
constexpr bool kHasWideReference = LDBL_MANT_DIG >= 64;

// The standard fixes this engine's output, but not that of its distributions.
class Samples {
 public:
  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits_() >> 11) * 0x1p-53; }

  // Of either sign, and spread evenly over the binary exponents in the range.
  double sized(int low, int high) {
    const double mantissa = between(1, 2);
    const double size = mantissa * std::ldexp(1, low + static_cast<int>(bits_() % (high - low + 1)));
    return bits_() % 2 == 0 ? size : -size;
  }

  double any() { return sized(-1074, 1023); }

 private:
  std::mt19937_64 bits_{1};
};

double ulps(double got, long double want) {
  const auto rounded = static_cast<double>(want);
  if (std::isnan(rounded) || std::isnan(got)) return std::isnan(rounded) && std::isnan(got) ? 0 : kInfinity;
  if (std::isinf(rounded)) return got == rounded ? 0 : kInfinity;
  const int exponent = std::fabs(want) < DBL_MIN ? DBL_MIN_EXP - 1 : std::ilogb(want);
  return static_cast<double>(std::fabs(got - want) / std::ldexp(1.0L, exponent - kFractionBits));
}

struct Function {
  const char* name;
  double (*ours)(double, double);
  long double (*reference)(long double, long double);
};

#define UNARY(f)                                                                                    \
  Function {                                                                                        \
#f, [](double a, double) { return f(a); }, [](long double a, long double) { return std::f(a); } \
  }
#define BINARY(f)                                                    \
  Function {                                                         \
#f, f, [](long double a, long double b) { return std::f(a, b); } \
  }

constexpr Function kSin = UNARY(sin);
constexpr Function kCos = UNARY(cos);
constexpr Function kTan = UNARY(tan);
constexpr Function kAsin = UNARY(asin);
constexpr Function kAcos = UNARY(acos);
constexpr Function kExp = UNARY(exp);
constexpr Function kLog = UNARY(log);
constexpr Function kAtan2 = BINARY(atan2);
constexpr Function kPow = BINARY(pow);

// Calls visit(function, a, b) with ordinary arguments, extreme ones, and those where a method is at its weakest.
template <typename Visit>
void visit_samples(Samples& samples, Visit visit) {
  const double quarter_turns = std::floor(std::fabs(samples.sized(0, 30))) * 1.5707963267948966;
  for (const double x : {samples.between(-7, 7), samples.sized(-30, 30), samples.any(), quarter_turns}) {
    for (const Function& function : {kSin, kCos, kTan}) visit(function, x, 0);
  }
  for (const double x : {samples.between(-1, 1), 1 + samples.sized(-53, -1), samples.any()}) {
    for (const Function& function : {kAsin, kAcos, kLog}) visit(function, x, 0);
  }
  for (const double x : {samples.between(-750, 715), samples.sized(-60, 3), samples.any()}) visit(kExp, x, 0);

  const double ordinary = samples.sized(-4, 4);
  const double extreme = samples.any();
  for (const double y : {samples.sized(-4, 4), samples.any()}) {
    for (const Function& function : {kAtan2, kPow}) {
      visit(function, ordinary, y);
      visit(function, extreme, y);
    }
  }
  visit(kPow, ordinary, std::floor(samples.between(-8, 9)));
  visit(kPow, extreme, std::floor(samples.between(-8, 9)) / 2);
  for (const double x : {std::fabs(ordinary), std::fabs(extreme), 1 + samples.sized(-52, -2)}) {
    visit(kPow, x, samples.between(-750, 715) / log(x));
  }
}

void check_accuracy(const Function& function, double a, double b) {
  const double error = ulps(function.ours(a, b), function.reference(a, b));
  if (error > 2)
    FAIL(doctest::String(function.name), " is off by ", error, " ulp at bits ", to_bits(a), ", ", to_bits(b));
}

TEST_CASE("every function is within 2 ulp of long double" * doctest::skip(!kHasWideReference)) {
  Samples samples;
  for (int i = 0; i < kSamples; ++i) visit_samples(samples, check_accuracy);
}

TEST_CASE("angles closest to a multiple of pi / 2 keep their accuracy" * doctest::skip(!kHasWideReference)) {
  for (const Function& function : {kSin, kCos, kTan}) {
    check_accuracy(function, std::ldexp(6381956970095103.0, 797), 0);
    for (int i = 1; i < kSamples; ++i) check_accuracy(function, static_cast<double>(i * std::acos(0.0L)), 0);
  }
}

TEST_CASE("zeros, infinities, NaN and the edges of each domain behave as in C") {
  const auto sizes = {0.0, 0x1p-1074, DBL_MIN, 0.5,   1 - 0x1p-53, 1.0,    1 + 0x1p-52, 2.0,     2.5,       3.0,
                      4.0, 5.0,       710.0,   746.0, 0x1p53 - 1,  0x1p53, 0x1p64,      DBL_MAX, kInfinity, kNan};
  const auto check = [](const Function& function, double a, double b) {
    const double got = function.ours(a, b);
    const long double want = function.reference(a, b);
    INFO(doctest::String(function.name), "(", a, ", ", b, ") = ", got);
    CHECK(ulps(got, want) <= 2);
    if (!std::isnan(got)) CHECK(std::signbit(got) == std::signbit(want));
    if (want == 0) CHECK(got == 0);
  };
  for (const double size : sizes) {
    for (const double a : {size, -size}) {
      for (const Function& function : {kSin, kCos, kTan, kAsin, kAcos, kExp, kLog}) check(function, a, 0);
      for (const double b : sizes) {
        for (const Function& function : {kAtan2, kPow}) {
          check(function, a, b);
          check(function, a, -b);
        }
      }
    }
  }
}

TEST_CASE("results that a double can hold are exact") {
  CHECK(exp(0) == 1);
  CHECK(log(1) == 0);
  CHECK(cos(0) == 1);
  CHECK(acos(1) == 0);
  CHECK(pow(0.75, 3) == 0.421875);
  CHECK(pow(10, 22) == 1e22);
  for (int n = -1074; n <= 1023; ++n) CHECK(pow(2, n) == std::ldexp(1, n));
  for (int base = 2; base < 2000; ++base) {
    double power = base;
    for (int n = 1; power < 0x1p53; ++n, power *= base) {
      CHECK(pow(base, n) == power);
      CHECK(pow(-base / 64.0, n) == std::ldexp(n % 2 == 0 ? power : -power, -6 * n));
      CHECK(pow(base * base, n / 2.0) == power);
    }
  }
}

TEST_CASE("right angles are the doubles nearest to them") {
  constexpr double kNearestPi = 3.141592653589793;
  CHECK(acos(-1) == kNearestPi);
  CHECK(acos(0) == kNearestPi / 2);
  CHECK(asin(1) == kNearestPi / 2);
  CHECK(atan2(0, -1) == kNearestPi);
  CHECK(atan2(1, 0) == kNearestPi / 2);
  CHECK(atan2(1, 1) == kNearestPi / 4);
  CHECK(sin(kNearestPi / 2) == 1);
  CHECK(cos(kNearestPi) == -1);
}

TEST_CASE("a square is a plain product") {
  Samples samples;
  for (int i = 0; i < 1000; ++i) {
    const double x = samples.any();
    CHECK(pow(x, 2) == x * x);
  }
}

// A new hash means that recordings no longer replay, and that old and new builds cannot play together.
TEST_CASE("results have the same bits on every platform") {
  Samples samples;
  uint64_t hash = 0;
  for (int i = 0; i < kSamples; ++i) {
    visit_samples(samples, [&](const Function& function, double a, double b) {
      const double result = function.ours(a, b);
      hash = (hash ^ (hash >> 29) ^ to_bits(std::isnan(result) ? kNan : result)) * 0x9e3779b97f4a7c15;
    });
  }
  CHECK(hash == 4885545970546737840U);
}

}  // namespace
}  // namespace spellvm::maths
