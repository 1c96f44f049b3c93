// The flags that change a scene. A wrong one is thrown as a Failure.
#pragma once

#include <spellvm/world.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stdlib/arena/scene.h"
#include "tools/files/project.h"

namespace spellvm::tools {

// As they were typed.
struct SceneFlags {
  std::optional<std::string> fps;
  std::optional<std::string> seconds;
  std::optional<std::string> seed;
  std::optional<std::string> max_instructions;
  std::vector<std::string> params;  // Each is NAME=VALUE or SPELL.NAME=VALUE.
  std::vector<std::string> stats;   // Each is UNIT.NAME=VALUE.
  std::vector<std::string> references;
};

// One --param or --stat.
struct Assignment {
  std::string name;
  std::string value;
  bool is_stat = false;

  std::string flag() const { return is_stat ? "--stat" : "--param"; }

  // The parts of the name before and after its last dot. Without a dot, the first is empty.
  std::string holder() const { return name.substr(0, name.find('.') == std::string::npos ? 0 : name.rfind('.')); }
  std::string member() const { return name.substr(name.rfind('.') + 1); }
};

uint64_t whole_number_flag(std::string_view flag, const std::string& text, uint64_t least = 0,
                           uint64_t most = UINT64_MAX);

// Splits at the commas outside brackets and quotes, so that a value may be a vec3 or a list.
std::vector<std::string> split_values(const std::string& text);

// Applies all but the assignments.
void apply_settings(const SceneFlags& flags, arena::Scene& scene);

std::vector<Assignment> assignments_of(const SceneFlags& flags);

// Gives the value to each cast action whose spell has the param, in place of what its `with` says. Returns the param's
// type.
spell_type set_param(const Assignment& param, const spell_pack* pack, arena::Scene& scene);

// For --param SPELL.NAME=VALUE.
NewDefault new_default(const Assignment& param, Project& project);

// Takes the param out of the `with` of each action that casts that spell.
void leave_to_default(const NewDefault& change, arena::Scene& scene);

// A unit's `health` and `max_health` count as stats too.
void set_stat(const Assignment& stat, arena::Scene& scene);

}  // namespace spellvm::tools
