// Finding, reading and writing files. What cannot be done is thrown as a Failure.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/format/bytes.h"

namespace spellvm::cli {

constexpr std::string_view kHostSuffix = ".host.json";
constexpr std::string_view kSceneSuffix = ".scene.json";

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
  // A file stands for itself, and a folder for the *.json in and below it, sorted. Hidden ones are skipped.
  std::vector<Input> find(const std::string& path);
  std::vector<Input> find(std::span<const std::string> paths);

  // A JSON file is cut off just past the compiler's limit, which is enough for it to be refused.
  std::string read(const std::string& path);

  bool any_changed() const;

  // Refuses, before any work is spent, an output that would replace an input or that has no folder to go in.
  void check_output(const std::string& path) const;

 private:
  std::map<std::string, std::string> stamps_;
};

// With no limit on its size.
std::string read_whole_file(const std::string& path);

// Afterwards the file is either whole or as it was.
void write_file(const std::string& path, std::string_view contents);

// The same for every way to name one file.
std::string identity_of(const std::string& path);

inline Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

// A spell_writer whose user pointer is a std::string.
int32_t append_to_string(void* string, const void* bytes, size_t size);

}  // namespace spellvm::cli
