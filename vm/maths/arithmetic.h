// What the language's operators and built-in functions mean, to the bit. The interpreter and constant folding share it.
//
// The rest are spelled out by the compiler from these:
//   clamp(x, lo, hi) = min(max(x, lo), hi)    radians(x) = x * (pi / 180)    random(lo, hi) = lo + (hi - lo) * random()
//   lerp(a, b, t) = a * (1 - t) + b * t       degrees(x) = x * (180 / pi)    chance(p) = random() < p
//   -v = v * -1
#pragma once

#include <cmath>

#include "vm/format/instruction.h"
#include "vm/maths/no_fusing.h"

namespace spellvm::maths {

constexpr double kPi = 3.141592653589793;

inline double min(double a, double b) { return b < a ? b : a; }
inline double max(double a, double b) { return b > a ? b : a; }
inline double sign(double x) { return static_cast<double>(static_cast<int>(x > 0) - static_cast<int>(x < 0)); }
inline double modulo(double a, double b) { return a - std::floor(a / b) * b; }

// Applies an opcode of the group Binary or Unary, which ignores `right`. Returns null, or the run-time error.
const char* apply(Opcode opcode, double left, double right, double& result);

struct Vec3 {
  double x, y, z;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 v, double n) { return {v.x * n, v.y * n, v.z * n}; }
inline Vec3 operator/(Vec3 v, double n) { return {v.x / n, v.y / n, v.z / n}; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 v) { return std::sqrt(dot(v, v)); }

inline Vec3 normalize(Vec3 v) {
  const double size = length(v);
  return size == 0 ? Vec3{0, 0, 0} : v / size;
}

Vec3 rotate(Vec3 v, double angle, Vec3 axis);

}  // namespace spellvm::maths
