#include "compiler/inputs/folders.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <deque>
#include <set>

#include "compiler/source/paths.h"

namespace spellvm::compiler {
namespace {

namespace fs = std::filesystem;

std::vector<fs::directory_entry> visible_entries_of(const fs::path& folder, std::error_code& error) {
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (!is_hidden(utf8_of(entry->path().filename()))) entries.push_back(*entry);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

}  // namespace

bool has_suffix(std::string_view path, std::string_view suffix) {
  return absl::EndsWithIgnoreCase({path.data(), path.size()}, {suffix.data(), suffix.size()});
}

InputKind kind_of(std::string_view path) {
  if (has_suffix(path, kHostSuffix)) return InputKind::Host;
  if (has_suffix(path, kSceneSuffix)) return InputKind::Scene;
  if (has_suffix(path, kTuningSuffix)) return InputKind::Tuning;
  const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  const bool is_project_file = name.size() == kProjectFileName.size() && has_suffix(name, kProjectFileName);
  return is_project_file ? InputKind::ProjectFile : InputKind::Spell;
}

bool is_searched_for(std::string_view path) { return has_suffix(path, kJsonSuffix) || has_suffix(path, kTuningSuffix); }

bool is_hidden(std::string_view path) {
  for (size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find_first_of("/\\", start), path.size());
    const std::string_view name = path.substr(start, end - start);
    if (name.starts_with('.') && name != "." && name != "..") return true;
  }
  return false;
}

// Each folder is searched once, so links cannot lead round in a circle. Links wait until last, so that a file which can
// be reached without one is reported under its real name.
FolderSearch search_folder(const std::string& top) {
  FolderSearch search;
  std::set<std::string> searched;
  for (std::deque<fs::path> folders = {path_of(top)}; !folders.empty() && !search.error;) {
    const fs::path folder = std::move(folders.front());
    folders.pop_front();
    if (!searched.insert(identity_of(utf8_of(folder))).second) continue;
    search.failed_at = utf8_of(folder);
    for (const fs::directory_entry& entry : visible_entries_of(folder, search.error)) {
      std::error_code broken_link;  // Reading the file will report it.
      if (entry.is_directory(broken_link)) {
        folders.insert(entry.is_symlink(broken_link) ? folders.end() : folders.begin(), entry.path());
      } else if (is_searched_for(utf8_of(entry.path())) && !entry.is_other(broken_link)) {
        search.found.push_back(utf8_of(entry.path()));
      }
    }
  }
  std::sort(search.found.begin(), search.found.end());
  return search;
}

std::string identity_of(const std::string& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path_of(path), error), error);
  return error ? path : utf8_of(canonical);
}

}  // namespace spellvm::compiler
