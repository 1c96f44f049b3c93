// What a file's name says of it, and which files a folder stands for. The program and the library share these rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace spellvm::compiler {

constexpr std::string_view kJsonSuffix = ".json";
constexpr std::string_view kHostSuffix = ".host.json";
constexpr std::string_view kSceneSuffix = ".scene.json";
constexpr std::string_view kTuningSuffix = ".tuning.csv";
constexpr std::string_view kProjectFileName = "spellvm.project.json";

// Letter case does not count, as on Windows and macOS.
bool has_suffix(std::string_view path, std::string_view suffix);

// It goes by the name alone, so a Spell may turn out to be a pack.
enum class InputKind : uint8_t { Spell, Host, Scene, Tuning, ProjectFile };

InputKind kind_of(std::string_view path);

// Whether the name ends in .json or .tuning.csv.
bool is_searched_for(std::string_view path);

// Whether the name of the file, or of a folder on its path, starts with a dot.
bool is_hidden(std::string_view path);

struct FolderSearch {
  std::vector<std::string> found;  // Sorted.
  std::error_code error;
  std::string failed_at;  // The folder that gave the error.
};

// Finds the files that are searched for, at any depth. It follows links, and skips what is hidden.
FolderSearch search_folder(const std::string& top);

// The same for every way to name one file.
std::string identity_of(const std::string& path);

}  // namespace spellvm::compiler
