#include "tools/files/files.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "compiler/source/paths.h"
#include "compiler/source/source.h"
#include "tools/files/output.h"
#include "tools/play/bytes.h"
#include "vm/format/file.h"

namespace spellvm::tools {
namespace {

namespace fs = std::filesystem;
using compiler::path_of;
using compiler::search_folder;
using compiler::utf8_of;

std::error_code last_error() { return {errno, std::generic_category()}; }

// A text that changes when the file does, or when a folder gains or loses a JSON file.
std::string stamp_of(const std::string& path) {
  std::error_code error;
  std::string stamp;
  if (fs::is_directory(path_of(path), error)) {
    for (const std::string& file : search_folder(path).found) stamp += file + '\n';
    return stamp;
  }
  stamp = std::to_string(static_cast<int64_t>(fs::last_write_time(path_of(path), error).time_since_epoch().count()));
  return stamp + ' ' + std::to_string(fs::file_size(path_of(path), error));
}

// In one pass, as the file may be a pipe.
std::string read_up_to(const std::string& path, size_t limit_of_text) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(compiler::open_to_read(path), std::fclose);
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

std::vector<Input> Files::find(const std::string& path) {
  std::error_code error;
  stamps_.try_emplace(path, stamp_of(path));
  if (!fs::is_directory(path_of(path), error)) {
    if (error) cannot("read", path, error.message());
    return {{.path = path, .kind = kind_of(path)}};
  }

  const compiler::FolderSearch search = search_folder(path);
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
  read_.insert(path);
  if (!substitutes_.empty() && substitutes_.contains(identity_of(path))) return substitutes_[identity_of(path)];
  if (!stamps_.contains(path)) stamps_[path] = stamp_of(path);
  return read_up_to(path, compiler::kMaxFileBytes);
}

std::set<std::string> Files::used() const {
  std::set<std::string> identities;
  for (const std::string& path : read_) identities.insert(identity_of(path));
  return identities;
}

bool Files::any_changed() const {
  return std::any_of(stamps_.begin(), stamps_.end(), [](auto& entry) { return stamp_of(entry.first) != entry.second; });
}

void Files::check_output(const std::string& path) const {
  check_writable(path);
  std::error_code error;
  for (const auto& [input, stamp] : stamps_) {
    if (fs::equivalent(path_of(input), path_of(path), error)) cannot("write", path, "it is one of the inputs");
  }
  // In `-o *.json`, the first spell would be taken for the output.
  if (compiler::is_searched_for(path) && fs::is_regular_file(path_of(path), error)) {
    const std::string old = read_up_to(path, 0);
    if (!old.empty() && !is_binary(old))
      cannot("write", path,
             has_suffix(path, kJsonSuffix) ? "it would replace a JSON file" : "it would replace a tuning table");
  }
}

std::string folder_of(const std::string& file) {
  const std::string folder = utf8_of(path_of(file).parent_path());
  return folder.empty() ? "." : folder;
}

std::string joined_path(const std::string& folder, const std::string& written) {
  const fs::path path = folder == "." ? path_of(written) : path_of(folder) / path_of(written);
  const fs::path normal = path.lexically_normal();
  std::error_code error;
  return utf8_of(fs::equivalent(path, normal, error) ? normal : path);
}

std::string hint_for_listed(const std::string& written, const std::string& lister) {
  return written.find('\\') != std::string::npos ? "write / between folders" : "paths are relative to the " + lister;
}

std::string read_whole_file(const std::string& path) { return read_up_to(path, SIZE_MAX); }

}  // namespace spellvm::tools
