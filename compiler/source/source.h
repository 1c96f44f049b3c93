// A file's text, and places in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace spellvm::compiler {

constexpr size_t kMaxFileBytes = size_t{16} << 20U;

// Both count from 1, and columns count characters.
struct LineColumn {
  uint32_t line = 1;
  uint32_t column = 1;
};

// Places point at their Source, so it never moves.
class Source {
 public:
  // Drops a byte-order mark.
  Source(std::string name, std::string text);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }
  bool too_large() const { return too_large_; }  // if so, text() is empty

  LineColumn locate(uint32_t offset) const;
  uint32_t characters_before(uint32_t offset) const;

  // Without its line break. `number` counts from 1.
  std::string_view line(uint32_t number) const;

 private:
  static constexpr uint32_t kBlockBytes = 64;

  std::string name_;
  std::string text_;
  bool too_large_;
  std::vector<uint32_t> line_starts_;
  std::vector<uint32_t> characters_before_block_;  // keeps columns cheap in a file that is one long line
};

struct Place {
  const Source* source = nullptr;
  uint32_t offset = 0;  // in bytes, as is the length
  uint32_t length = 0;

  uint32_t end() const { return offset + length; }
  bool operator==(const Place&) const = default;

  // A cursor just after the last character counts as inside.
  bool contains(uint32_t at) const { return at >= offset && at <= end(); }

  // From the start of this place to the end of a later one.
  Place through(const Place& last) const { return {source, offset, last.offset + last.length - offset}; }
};

// Reads a file for a Source. It stops just past the limit, which is enough for read_json() to refuse it.
std::error_code read_file(const std::string& path, std::string& text, size_t limit = kMaxFileBytes);

}  // namespace spellvm::compiler
