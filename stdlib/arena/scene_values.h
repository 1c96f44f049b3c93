// Between a scene's values, which own their contents, and the C API's, which only point at them.
#pragma once

#include <spellvm/values.h>

#include <span>
#include <vector>

#include "stdlib/arena/arena.h"
#include "stdlib/arena/scene.h"

namespace spellvm::arena {

SceneValue copy_of(const spell_value& value);

// Makes values for the C API, in which a "#1" has become that object. They are valid while this and the originals are.
class ValueViews {
 public:
  explicit ValueViews(const Arena& arena) : arena_(arena) {}

  spell_value of(const SceneValue& value);
  std::vector<spell_field> of(std::span<const SceneField> fields);

 private:
  const Arena& arena_;
  std::vector<std::vector<spell_value>> lists_;
};

}  // namespace spellvm::arena
