#include "tools/cli/pages/trace_data.h"

#include <filesystem>
#include <map>
#include <span>

#include "compiler/source/paths.h"
#include "compiler/syntax/json_writer.h"
#include "stdlib/arena/runner.h"
#include "tools/files/files.h"

namespace spellvm::tools {
namespace {

constexpr size_t kMostLinesOnAPage = 20'000;
constexpr size_t kMostBytesOfEachKind = size_t{8} << 20U;  // Of lines, and of sources.

const char* name_of(TraceLine::Kind kind) {
  switch (kind) {
    case TraceLine::Kind::Step: return "step";
    case TraceLine::Kind::Event: return "event";
    case TraceLine::Kind::Action: return "action";
    case TraceLine::Kind::Timeline: return "timeline";
    case TraceLine::Kind::Error: return "error";
    case TraceLine::Kind::Note: break;
  }
  return "note";
}

// A pack could name any file as its source, and pages get passed around, so only a JSON file is copied into one.
std::string source_in(const std::string& path, size_t& room) {
  std::string text;
  std::error_code ignored;
  const bool is_source =
      has_suffix(path, kJsonSuffix) && std::filesystem::is_regular_file(compiler::path_of(path), ignored);
  if (!is_source || compiler::read_file(path, text) || text.size() > room) return "null";
  room -= text.size();
  return compiler::json_string(compiler::Source(path, std::move(text)).text());
}

}  // namespace

std::string trace_data_of(const Trace& trace) {
  using namespace compiler;
  std::map<std::string_view, size_t> file_numbers;
  std::vector<std::string> files;
  std::vector<std::string> lines;
  size_t room_for_sources = kMostBytesOfEachKind;
  size_t bytes = 0;
  for (const TraceLine& line : trace.lines) {
    if (lines.size() == kMostLinesOnAPage || bytes > kMostBytesOfEachKind) break;
    JsonMembers members = {
        {"kind", json_string(name_of(line.kind))}, {"time", json_number(arena::seconds_of(line.time))},
        {"cast", std::to_string(line.cast)},       {"spell", json_string(line.spell)},
        {"depth", std::to_string(line.depth)},     {"text", json_string(line.text)}};
    if (const std::string_view file = line.place.file; !file.empty()) {
      const auto [number, is_new] = file_numbers.try_emplace(file, files.size());
      if (is_new)
        files.push_back(
            json_object({{"name", json_string(file)}, {"text", source_in(std::string(file), room_for_sources)}}));
      members.insert(members.end(),
                     {{"file", std::to_string(number->second)}, {"line", std::to_string(line.place.line)}});
    }
    bytes += lines.emplace_back(json_object(members)).size();
  }
  return json_object({{"lines", json_array(lines)},
                      {"files", json_array(files)},
                      {"isCut", json_bool(lines.size() < trace.lines.size())}});
}

}  // namespace spellvm::tools
