#include "tools/files/output.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

#include "compiler/source/paths.h"
#include "tools/files/failure.h"
#include "tools/files/system.h"

namespace spellvm::tools {
namespace {

namespace fs = std::filesystem;

std::error_code errno_as_code() { return {errno, std::generic_category()}; }

// Whether the path is such as /dev/fd/1, which names a file that this program already has open.
bool names_an_open_file(const fs::path& path) {
  std::error_code no_such_folder;
  return fs::equivalent(path.parent_path(), "/dev/fd", no_such_folder);
}

// Follows links to the file that is to be written, which need not exist yet.
fs::path destination_of(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path destination = fs::absolute(compiler::path_of(path), error);
  for (int links = 0; fs::is_symlink(destination, error) && !names_an_open_file(destination); ++links) {
    if (links == kMostLinks) cannot("write", path, "its links go round in a circle");
    destination = destination.parent_path() / fs::read_symlink(destination, error);
  }
  return destination;
}

bool write_all(std::FILE* file, std::string_view contents) {
  return std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() && std::fflush(file) == 0;
}

// Closes the file, and returns the first error of the writing and the closing.
std::error_code close_after_writing(std::FILE* file, bool written) {
  const std::error_code error = written ? std::error_code() : errno_as_code();
  return std::fclose(file) == 0 || error ? error : errno_as_code();
}

std::error_code append(const fs::path& path, std::string_view contents) {
  std::FILE* file = std::fopen(compiler::utf8_of(path).c_str(), "ab");
  return file == nullptr ? errno_as_code() : close_after_writing(file, write_all(file, contents));
}

// Going through our own streams keeps the contents in order with what else is printed there.
std::error_code write_to_open_file(const fs::path& path, std::string_view contents) {
  if (path.filename() != "1" && path.filename() != "2") return append(path, contents);
  return write_all(path.filename() == "1" ? stdout : stderr, contents) ? std::error_code() : errno_as_code();
}

std::error_code replace(const fs::path& path, std::string_view contents) {
  const fs::path draft = path.parent_path() / (".spellvm-" + std::to_string(std::random_device()()));
  std::FILE* file = create_new_file(draft);
  if (file == nullptr) return errno_as_code();

  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  std::error_code error = close_after_writing(file, write_all(file, contents) && flush_to_disk(file));
  if (!error) fs::rename(draft, path, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

// A rename needs no permission from the file that it replaces, so we must ask. The bits bind an administrator too.
bool is_read_only(const fs::path& path, const fs::file_status& status) {
  constexpr fs::perms kAnyWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  return (status.permissions() & kAnyWrite) == fs::perms::none || append(path, "") == std::errc::permission_denied;
}

}  // namespace

void check_writable(const std::string& path) {
  if (path.empty()) cannot("write", path, "the name is empty");
  const fs::path destination = destination_of(path);
  if (names_an_open_file(destination)) return;
  std::error_code error;
  const fs::file_status status = fs::status(destination, error);
  if (fs::is_directory(status)) cannot("write", path, "it is a folder");
  if (!fs::is_directory(destination.parent_path(), error)) cannot("write", path, "its folder does not exist");
  if (fs::is_regular_file(status) && is_read_only(destination, status)) cannot("write", path, "it is read-only");
}

void write_file(const std::string& path, std::string_view contents) {
  check_writable(path);
  const fs::path destination = destination_of(path);
  std::error_code error;
  if (names_an_open_file(destination)) {
    error = write_to_open_file(destination, contents);
  } else if (fs::is_other(destination, error)) {
    error = append(destination, contents);
  } else {
    error = replace(destination, contents);
  }
  if (error) cannot("write", path, error.message());
}

}  // namespace spellvm::tools
