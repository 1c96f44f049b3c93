// The little vector arithmetic that the arena needs.
#pragma once

#include <spellvm/values.h>

#include <algorithm>
#include <cmath>

namespace spellvm::arena {

inline spell_vec3 operator+(const spell_vec3& a, const spell_vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline spell_vec3 operator-(const spell_vec3& a, const spell_vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline spell_vec3 operator*(const spell_vec3& a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }

inline double dot(const spell_vec3& a, const spell_vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double distance(const spell_vec3& a, const spell_vec3& b) { return std::sqrt(dot(a - b, a - b)); }

// How far along the path from `start` to `start + step` it comes nearest to the point: from 0 to 1.
inline double nearest_along(const spell_vec3& start, const spell_vec3& step, const spell_vec3& point) {
  const double length_squared = dot(step, step);
  return length_squared > 0 ? std::clamp(dot(point - start, step) / length_squared, 0.0, 1.0) : 0;
}

}  // namespace spellvm::arena
