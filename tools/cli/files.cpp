#include "tools/cli/files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>

#include "compiler/read/source.h"
#include "tools/cli/console.h"
#include "vm/format/file.h"

namespace spellvm::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void cannot(const std::string& verb, const std::string& path, const std::string& cause) {
  throw Failure(Exit::Usage, "cannot " + verb + " \"" + path + "\": " + cause);
}

Input::Kind kind_of(std::string_view path) {
  if (path.ends_with(kHostSuffix)) return Input::Kind::Host;
  return path.ends_with(kSceneSuffix) ? Input::Kind::Scene : Input::Kind::Spell;
}

// On an error, `failed_at` is the folder that could not be searched.
std::vector<std::string> json_files_in(const fs::path& folder, std::error_code& error, fs::path& failed_at) {
  std::vector<std::string> paths;
  failed_at = folder;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    failed_at = entry->path();
    std::error_code unknown_kind;  // such as a broken link, which reading it will report
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".json" && !entry->is_directory(unknown_kind) &&
               !entry->is_other(unknown_kind)) {
      paths.push_back(entry->path().generic_string());
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

// A text that changes when the file does, or when a folder gains or loses a JSON file.
std::string stamp_of(const std::string& path) {
  std::error_code error;
  std::string stamp;
  if (fs::is_directory(path, error)) {
    fs::path failed_at;
    for (const std::string& file : json_files_in(path, error, failed_at)) stamp += file + '\n';
    return stamp;
  }
  stamp = std::to_string(fs::last_write_time(path, error).time_since_epoch().count());
  return stamp + ' ' + std::to_string(fs::file_size(path, error));
}

bool is_binary(std::string_view start) {
  return starts_like(FileKind::Pack, bytes_of(start)) || starts_like(FileKind::Recording, bytes_of(start));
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

std::error_code write_in_place(const std::string& path, const char* mode, std::string_view contents) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return last_error();
  std::error_code error;
  if (std::fwrite(contents.data(), 1, contents.size(), file) != contents.size()) error = last_error();
  if (std::fclose(file) != 0 && !error) error = last_error();
  return error;
}

std::error_code replace(const std::string& path, const fs::file_status& old, std::string_view contents) {
  const fs::path target = identity_of(path);  // A link stays a link.
  const fs::path draft = target.parent_path() / (".spellvm-" + std::to_string(std::random_device()()));
  std::error_code error = write_in_place(draft.string(), "wbx", contents);
  std::error_code ignored;
  if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

std::vector<Input> Files::find(const std::string& path) {
  std::error_code error;
  stamps_.try_emplace(path, stamp_of(path));
  if (!fs::is_directory(path, error)) {
    if (error) cannot("read", path, error.message());
    return {{.path = path, .kind = kind_of(path)}};
  }

  fs::path failed_at;
  const std::vector<std::string> found = json_files_in(path, error, failed_at);
  if (error) cannot("search", failed_at.string(), error.message());
  const bool has_scene =
      std::any_of(found.begin(), found.end(), [](auto& file) { return file.ends_with(kSceneSuffix); });
  std::vector<Input> inputs;
  inputs.reserve(found.size());
  for (const std::string& file : found) {
    inputs.push_back({.path = file, .kind = kind_of(file), .in_folder = true, .beside_scene = has_scene});
  }
  return inputs;
}

std::vector<Input> Files::find(std::span<const std::string> paths) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    for (Input& input : find(path)) inputs.push_back(std::move(input));
  }
  if (inputs.empty()) throw Failure(Exit::Usage, "there are no *.json files in \"" + paths.front() + "\"");
  return inputs;
}

std::string Files::read(const std::string& path) {
  if (!stamps_.contains(path)) stamps_[path] = stamp_of(path);
  return read_up_to(path, compiler::kMaxFileBytes);
}

bool Files::any_changed() const {
  return std::any_of(stamps_.begin(), stamps_.end(), [](auto& entry) { return stamp_of(entry.first) != entry.second; });
}

void Files::check_output(const std::string& path) const {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (path.empty()) cannot("write", path, "the name is empty");
  if (fs::is_directory(status)) cannot("write", path, "it is a folder");
  if (!fs::exists(status)) {
    const fs::path folder = fs::absolute(path, error).parent_path();
    if (!fs::is_directory(folder, error)) cannot("write", path, "its folder does not exist");
    return;
  }
  for (const auto& [input, stamp] : stamps_) {
    if (fs::equivalent(input, path, error)) cannot("write", path, "it is one of the inputs");
  }
  // In `-o *.json`, the first spell would be taken for the output.
  if (path.ends_with(".json") && fs::is_regular_file(status)) {
    const std::string old = read_up_to(path, 0);
    if (!old.empty() && !is_binary(old)) cannot("write", path, "it would replace a JSON file");
  }
}

std::string read_whole_file(const std::string& path) { return read_up_to(path, SIZE_MAX); }

void write_file(const std::string& path, std::string_view contents) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  // A device or a pipe must not be replaced.
  error = fs::is_other(old) ? write_in_place(path, "wb", contents) : replace(path, old, contents);
  if (error) cannot("write", path, error.message());
}

std::string identity_of(const std::string& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical.string();
}

int32_t append_to_string(void* string, const void* bytes, size_t size) {
  static_cast<std::string*>(string)->append(static_cast<const char*>(bytes), size);
  return 1;
}

}  // namespace spellvm::cli
