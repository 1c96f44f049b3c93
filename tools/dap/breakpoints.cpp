#include "tools/dap/breakpoints.h"

#include <absl/algorithm/container.h>

#include "compiler/syntax/json.h"
#include "tools/files/files.h"

namespace spellvm::tools::dap {
namespace {

using compiler::Json;

uint32_t line_at(const compiler::Place& place, uint32_t offset) { return place.source->locate(offset).line; }

// Adds the line of the op of each innermost step that the line is part of.
void find_steps(const Json& json, uint32_t line, std::set<uint32_t>& found) {
  if (line < line_at(json.place, json.place.offset) || line > line_at(json.place, json.range().end())) return;
  const size_t before = found.size();
  if (const Json::Array* items = json.array()) {
    for (const Json& item : *items) find_steps(item, line, found);
  } else if (const Json::Object* members = json.object()) {
    for (const compiler::Member& member : *members) find_steps(member.value, line, found);
  }
  const Json* op = json.find("op");
  if (op == nullptr) return;
  const uint32_t own_line = line_at(op->place, op->place.offset);
  if (found.size() == before || own_line == line) found.insert(own_line);
}

}  // namespace

const std::vector<Breakpoint>& Breakpoints::set(const std::string& path, const std::vector<uint32_t>& lines) {
  std::string text;
  compiler::read_file(path, text);  // If it cannot be read, the lines stay as they are.
  const compiler::Source source(path, std::move(text));
  compiler::Diagnostics ignored;
  const std::optional<Json> json = compiler::read_json(source, ignored);

  const std::string identity = identity_of(path);
  std::vector<Breakpoint>& breakpoints = by_file_[identity] = {};
  for (uint32_t line : lines) {
    std::set<uint32_t> steps;
    if (json) find_steps(*json, line, steps);
    if (!steps.empty() && !steps.contains(line)) line = *steps.begin();
    breakpoints.push_back({++latest_id_, line, launch_ == nullptr || reached_[identity].contains(line)});
  }
  return breakpoints;
}

std::vector<Breakpoint> Breakpoints::use(const Launch& launch) {
  launch_ = &launch;
  for (const Moment& moment : launch.trace().moments) {
    const TracePlace& place = moment.stack->place;
    if (moment.kind != Moment::Kind::Wait) reached_[launch.path_of(place.file)].insert(place.line);
  }
  std::vector<Breakpoint> unreached;
  for (auto& [file, breakpoints] : by_file_) {
    for (Breakpoint& breakpoint : breakpoints) {
      breakpoint.is_reached = reached_[file].contains(breakpoint.line);
      if (!breakpoint.is_reached) unreached.push_back(breakpoint);
    }
  }
  return unreached;
}

bool Breakpoints::is_at(const TracePlace& place) const {
  const auto file = by_file_.find(launch_->path_of(place.file));
  return file != by_file_.end() &&
         absl::c_any_of(file->second, [&](const auto& one) { return one.line == place.line; });
}

}  // namespace spellvm::tools::dap
