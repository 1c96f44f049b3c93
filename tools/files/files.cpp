#include "tools/files/files.h"

#include <absl/algorithm/container.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <memory>
#include <set>

#include "compiler/source/source.h"
#include "tools/files/output.h"
#include "tools/play/bytes.h"
#include "vm/format/file.h"

namespace spellvm::tools {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

bool is_searched_for(const std::string& path) {
  return has_suffix(path, kJsonSuffix) || has_suffix(path, kTuningSuffix);
}

struct FolderSearch {
  std::vector<std::string> found;  // Sorted.
  std::error_code error;
  std::string failed_at;  // The folder that gave the error.
};

std::vector<fs::directory_entry> visible_entries_of(const fs::path& folder, std::error_code& error) {
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(*entry);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

// Each folder is searched once, so links cannot lead round in a circle. Links wait until last, so that a file which can
// be reached without one is reported under its real name.
FolderSearch search_folder(const fs::path& top) {
  FolderSearch search;
  std::set<std::string> searched;
  for (std::deque<fs::path> folders = {top}; !folders.empty() && !search.error;) {
    const fs::path folder = std::move(folders.front());
    folders.pop_front();
    if (!searched.insert(identity_of(folder.string())).second) continue;
    search.failed_at = folder.string();
    for (const fs::directory_entry& entry : visible_entries_of(folder, search.error)) {
      std::error_code broken_link;  // Reading the file will report it.
      if (entry.is_directory(broken_link)) {
        folders.insert(entry.is_symlink(broken_link) ? folders.end() : folders.begin(), entry.path());
      } else if (is_searched_for(entry.path().string()) && !entry.is_other(broken_link)) {
        search.found.push_back(entry.path().generic_string());
      }
    }
  }
  std::sort(search.found.begin(), search.found.end());
  return search;
}

// A text that changes when the file does, or when a folder gains or loses a JSON file.
std::string stamp_of(const std::string& path) {
  std::error_code error;
  std::string stamp;
  if (fs::is_directory(path, error)) {
    for (const std::string& file : search_folder(path).found) stamp += file + '\n';
    return stamp;
  }
  stamp = std::to_string(static_cast<int64_t>(fs::last_write_time(path, error).time_since_epoch().count()));
  return stamp + ' ' + std::to_string(fs::file_size(path, error));
}

// In one pass, as the file may be a pipe.
std::string read_up_to(const std::string& path, size_t limit_of_text) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) cannot("read", path, last_error().message());
  std::string contents;
  std::array<char, 16384> buffer{};
  while (std::feof(file.get()) == 0 && (contents.size() <= limit_of_text || is_binary(contents))) {
    contents.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
    if (std::ferror(file.get()) != 0) cannot("read", path, last_error().message());
  }
  return contents;
}

}  // namespace

bool is_binary(std::string_view start) {
  return starts_like(FileKind::Pack, bytes_of(start)) || starts_like(FileKind::Recording, bytes_of(start));
}

bool has_suffix(std::string_view path, std::string_view suffix) {
  return absl::EndsWithIgnoreCase({path.data(), path.size()}, {suffix.data(), suffix.size()});
}

std::vector<Input> Files::find(const std::string& path) {
  std::error_code error;
  stamps_.try_emplace(path, stamp_of(path));
  if (!fs::is_directory(path, error)) {
    if (error) cannot("read", path, error.message());
    return {{.path = path, .kind = kind_of(path)}};
  }

  const FolderSearch search = search_folder(path);
  if (search.error) cannot("search", search.failed_at, search.error.message());
  const std::vector<std::string>& found = search.found;
  const bool has_scene = absl::c_any_of(found, [](auto& file) { return has_suffix(file, kSceneSuffix); });
  std::vector<Input> inputs;
  inputs.reserve(found.size());
  for (const std::string& file : found) {
    inputs.push_back({.path = file, .kind = kind_of(file), .in_folder = true, .beside_scene = has_scene});
  }
  return inputs;
}

std::vector<Input> Files::find_listed(const std::string& lister, const std::string& written, bool hosts) {
  if (written.find('\0') != std::string::npos) cannot("read", written, "a path cannot hold a NUL");
  std::vector<Input> inputs = find(joined_path(folder_of(lister), written));
  if (!hosts) return inputs;
  std::erase_if(inputs, [](const Input& input) { return input.in_folder && input.kind != Input::Kind::Host; });
  for (Input& input : inputs) input.kind = Input::Kind::Host;
  return inputs;
}

void Files::substitute(const std::string& path, std::string text) { substitutes_[identity_of(path)] = std::move(text); }

std::string Files::read(const std::string& path) {
  if (!substitutes_.empty() && substitutes_.contains(identity_of(path))) return substitutes_[identity_of(path)];
  if (!stamps_.contains(path)) stamps_[path] = stamp_of(path);
  return read_up_to(path, compiler::kMaxFileBytes);
}

bool Files::any_changed() const {
  return std::any_of(stamps_.begin(), stamps_.end(), [](auto& entry) { return stamp_of(entry.first) != entry.second; });
}

void Files::check_output(const std::string& path) const {
  check_writable(path);
  std::error_code error;
  for (const auto& [input, stamp] : stamps_) {
    if (fs::equivalent(input, path, error)) cannot("write", path, "it is one of the inputs");
  }
  // In `-o *.json`, the first spell would be taken for the output.
  if (is_searched_for(path) && fs::is_regular_file(path, error)) {
    const std::string old = read_up_to(path, 0);
    if (!old.empty() && !is_binary(old))
      cannot("write", path,
             has_suffix(path, kJsonSuffix) ? "it would replace a JSON file" : "it would replace a tuning table");
  }
}

Input::Kind kind_of(std::string_view path) {
  if (has_suffix(path, kHostSuffix)) return Input::Kind::Host;
  if (has_suffix(path, kSceneSuffix)) return Input::Kind::Scene;
  if (has_suffix(path, kTuningSuffix)) return Input::Kind::Tuning;
  const std::string name = fs::path(path).filename().string();
  const bool is_project_file = name.size() == kProjectFileName.size() && has_suffix(name, kProjectFileName);
  return is_project_file ? Input::Kind::ProjectFile : Input::Kind::Spell;
}

std::string folder_of(const std::string& file) {
  const std::string folder = fs::path(file).parent_path().generic_string();
  return folder.empty() ? "." : folder;
}

std::string joined_path(const std::string& folder, const std::string& written) {
  const fs::path path = folder == "." ? fs::path(written) : fs::path(folder) / written;
  const fs::path normal = path.lexically_normal();
  std::error_code error;
  return (fs::equivalent(path, normal, error) ? normal : path).generic_string();
}

std::string hint_for_listed(const std::string& written, const std::string& lister) {
  return written.find('\\') != std::string::npos ? "write / between folders" : "paths are relative to the " + lister;
}

std::string read_whole_file(const std::string& path) { return read_up_to(path, SIZE_MAX); }

std::string identity_of(const std::string& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical.string();
}

}  // namespace spellvm::tools
