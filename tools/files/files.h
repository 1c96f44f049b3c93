// Finding and reading input files. What cannot be done is thrown as a Failure.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/files/failure.h"

namespace spellvm::tools {

constexpr std::string_view kJsonSuffix = ".json";
constexpr std::string_view kHostSuffix = ".host.json";
constexpr std::string_view kSceneSuffix = ".scene.json";

// Letter case does not count, as on Windows and macOS.
bool has_suffix(std::string_view path, std::string_view suffix);

// Whether a file that starts so is a pack or a recording.
bool is_binary(std::string_view start);

struct Input {
  // By the name alone: a Spell may turn out to be a pack.
  enum class Kind : uint8_t { Spell, Host, Scene };

  std::string path;
  Kind kind = Kind::Spell;
  bool in_folder = false;     // found by a search, not named
  bool beside_scene = false;  // and that search found a scene too
};

// Remembers what it was asked for, so that it can tell when that changes.
class Files {
 public:
  // A file stands for itself, and a folder for the *.json in and below it, sorted. Links are followed, and hidden
  // files and folders are skipped.
  std::vector<Input> find(const std::string& path);
  std::vector<Input> find(std::span<const std::string> paths);

  // A JSON file is cut off just past the compiler's limit, which is enough for it to be refused.
  std::string read(const std::string& path);

  bool any_changed() const;

  // Refuses, before any work is spent, an output that would replace an input or that cannot be written.
  void check_output(const std::string& path) const;

 private:
  std::map<std::string, std::string> stamps_;
};

// With no limit on its size.
std::string read_whole_file(const std::string& path);

// The same for every way to name one file.
std::string identity_of(const std::string& path);

}  // namespace spellvm::tools
