// All that a traced run did: lines for people to read and, for the debugger, what the spells held at each step.
#pragma once

#include <spellvm/values.h>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace spellvm::tools {

// The file is empty if the place is not known. Lines and columns count from 1.
struct TracePlace {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const TracePlace&) const = default;
};

struct TraceLine {
  enum class Kind : uint8_t {
    Step,
    Event,
    Action,    // It is the scene's own.
    Timeline,  // The plain timeline has it too.
    Error,     // So it has this.
    Note,      // It is about the trace itself.
  };

  Kind kind = Kind::Step;
  int64_t time = 0;  // In flicks.
  uint64_t tick = 0;
  spell_cast_id cast_id = 0;  // It is 0 if no cast has started.
  uint64_t cast = 0;          // The timeline's number for that.
  std::string_view spell = {};
  uint32_t depth = 0;  // How many calls deep it is.
  std::string text = {};
  TracePlace place = {};
};

struct ShownValue {
  std::string name;
  std::string text;
  std::string_view type;

  bool operator==(const ShownValue&) const = default;
};

using ShownValues = std::vector<ShownValue>;

struct CastState {
  ShownValues about;  // Its caster, target and point.
  ShownValues params;
  ShownValues vars;
  ShownValues things;

  bool operator==(const CastState&) const = default;
};

// One level of a call stack. Moments share the levels that did not change between them.
struct CallState {
  std::string_view function;
  TracePlace place;
  ShownValues variables;
  uint64_t cast = 0;  // Its number in the timeline.
  std::shared_ptr<const CastState> cast_state;
  std::shared_ptr<const CallState> caller;  // That of a handler is the step that sent the event, if any did.

  bool operator==(const CallState&) const = default;
};

struct Moment {
  enum class Kind : uint8_t { Step, Error, Wait };

  Kind kind = Kind::Step;
  size_t lines = 0;  // How many lines come before it.
  int64_t time = 0;
  uint64_t tick = 0;
  size_t strand = 0;   // An index into Trace::strands.
  uint64_t block = 0;  // It is 0 for a strand's own steps. Each run of a handler, defer or formula has another number.
  uint32_t depth = 0;  // How many calls deep it is in those.
  std::shared_ptr<const CallState> stack = {};
};

struct TracedStrand {
  std::string name;
  size_t first_moment = 0;
  size_t end_moment = SIZE_MAX;
};

struct Trace {
  // Gives a copy that lasts as long as the trace.
  std::string_view keep(std::string_view name) {
    const auto found = names.find(name);
    return found != names.end() ? *found : *names.emplace(name).first;
  }

  std::vector<TraceLine> lines;
  std::vector<Moment> moments;
  std::vector<TracedStrand> strands;
  bool is_cut = false;
  std::set<std::string, std::less<>> names;  // The views above point into these.
};

// A trace is cut at whichever of these it reaches first. The bytes are those of its texts and values.
constexpr size_t kMostTraceLines = 100'000;
constexpr size_t kMostTraceBytes = size_t{256} << 20U;

}  // namespace spellvm::tools
