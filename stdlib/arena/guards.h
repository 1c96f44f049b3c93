// The guards of spell_config, by name, so that a scene can set them.
#pragma once

#include <spellvm/world.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace spellvm::arena {

struct Guard {
  std::string_view name;
  uint64_t least = 0;
  uint64_t most = 0;
  void (*set)(spell_config& config, uint64_t value) = nullptr;
};

template <auto kField>
void set_guard(spell_config& config, uint64_t value) {
  config.*kField = static_cast<std::remove_reference_t<decltype(config.*kField)>>(value);
}

// Past this, a JSON number may not be the one that was written.
constexpr uint64_t kLargestExactNumber = (uint64_t{1} << 53U) - 1;

inline constexpr std::array kGuards = {
    Guard{"family_instructions", 0, kLargestExactNumber, set_guard<&spell_config::family_instructions>},
    Guard{"world_instructions", 0, kLargestExactNumber, set_guard<&spell_config::world_instructions>},
    Guard{"cast_memory", 0, kLargestExactNumber, set_guard<&spell_config::cast_memory>},
    Guard{"world_memory", 0, kLargestExactNumber, set_guard<&spell_config::world_memory>},
    Guard{"runaway_ticks", 1, 60'000, set_guard<&spell_config::runaway_ticks>},
    Guard{"call_depth", 1, 60'000, set_guard<&spell_config::call_depth>},
    Guard{"nesting", 1, 128, set_guard<&spell_config::nesting>},
    Guard{"strands", 1, 60'000, set_guard<&spell_config::strands>},
    Guard{"things", 1, 60'000, set_guard<&spell_config::things>},
    Guard{"family_casts", 1, 60'000, set_guard<&spell_config::family_casts>},
};

}  // namespace spellvm::arena
