#include "tools/dap/views.h"

#include <absl/strings/ascii.h>

#include <filesystem>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "tools/files/failure.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools::dap {
namespace {

using compiler::json_array;
using compiler::json_object;
using compiler::json_string;

}  // namespace

JsonMembers Views::threads() const {
  std::vector<std::string> threads;
  for (const size_t strand : cursor_.strands()) {
    threads.push_back(json_object(
        {{"id", std::to_string(thread_of(strand))}, {"name", json_string(launch_.trace().strands[strand].name)}}));
  }
  return {{"threads", json_array(threads)}};
}

JsonMembers Views::stack(size_t thread, size_t first, size_t count) {
  const Moment* moment = cursor_.moment_of(thread - 1);
  std::vector<std::string> frames;
  size_t total = 0;
  for (const CallState* level = moment != nullptr ? moment->stack.get() : nullptr; level != nullptr;
       level = level->caller.get()) {
    if (total++ < first || (count != 0 && frames.size() == count)) continue;
    frames_.push_back(level);
    const TracePlace& place = level->place;
    JsonMembers frame = {{"id", std::to_string(frames_.size())},
                         {"name", json_string(level->function)},
                         {"line", std::to_string(place.line != 0 ? place.line - 1 + origin_.line : 0)},
                         {"column", std::to_string(place.column != 0 ? place.column - 1 + origin_.column : 0)}};
    if (!place.file.empty()) {
      const std::string name = compiler::file_name_of(place.file);
      frame.emplace_back(
          "source", json_object({{"name", json_string(name)}, {"path", json_string(launch_.path_of(place.file))}}));
    }
    frames.push_back(json_object(frame));
  }
  return {{"stackFrames", json_array(frames)}, {"totalFrames", std::to_string(total)}};
}

const CallState& Views::level_of(size_t frame) const {
  if (frame > frames_.size()) throw Failure(Exit::Usage, "there is no frame " + std::to_string(frame));
  return frame == 0 ? *cursor_.moment()->stack : *frames_[frame - 1];
}

std::vector<Views::Scope> Views::scopes_of(const CallState& level) const {
  const CastState& state = cursor_.state_of(level);
  std::string time;
  write_rounded(arena::seconds_of(cursor_.moment()->time), time);
  ShownValues about = {{"time", time, "number"}, {"tick", std::to_string(cursor_.moment()->tick), "number"}};
  about.insert(about.end(), state.about.begin(), state.about.end());
  return {{"Variables", level.variables},
          {"Params", state.params},
          {"Vars", state.vars},
          {"Owned things", state.things},
          {"Cast", about}};
}

JsonMembers Views::scopes(size_t frame) {
  std::vector<std::string> scopes;
  for (Scope& scope : scopes_of(level_of(frame))) {
    scopes_.push_back(std::move(scope.values));
    scopes.push_back(json_object({{"name", json_string(scope.name)},
                                  {"variablesReference", std::to_string(scopes_.size())},
                                  {"expensive", "false"}}));
  }
  return {{"scopes", json_array(scopes)}};
}

JsonMembers Views::variables(size_t reference) const {
  if (reference == 0 || reference > scopes_.size()) {
    throw Failure(Exit::Usage, "there are no variables with the reference " + std::to_string(reference));
  }
  std::vector<std::string> variables;
  for (const ShownValue& value : scopes_[reference - 1]) {
    variables.push_back(json_object({{"name", json_string(value.name)},
                                     {"value", json_string(value.text)},
                                     {"type", json_string(value.type)},
                                     {"variablesReference", "0"}}));
  }
  return {{"variables", json_array(variables)}};
}

JsonMembers Views::value_of(const std::string& name, size_t frame) const {
  for (const Scope& scope : scopes_of(level_of(frame))) {
    for (const ShownValue& value : scope.values) {
      if (value.name != absl::StripAsciiWhitespace(name)) continue;
      return {{"result", json_string(value.text)}, {"type", json_string(value.type)}, {"variablesReference", "0"}};
    }
  }
  throw Failure(Exit::Usage,
                compiler::in_quotes(name) + " is no variable, param or var here; the debugger works out no formulas");
}

}  // namespace spellvm::tools::dap
