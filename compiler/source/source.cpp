#include "compiler/source/source.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)), too_large_(text_.size() > kMaxFileBytes), line_starts_{0} {
  if (too_large_) text_ = std::string();
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);

  uint32_t characters = 0;
  for (uint32_t offset = 0; offset <= text_.size(); ++offset) {
    if (offset % kBlockBytes == 0) characters_before_block_.push_back(characters);
    const char byte = text_[offset];
    if (!is_continuation_byte(byte)) ++characters;
    if (byte == '\n' || (byte == '\r' && text_[offset + 1] != '\n')) line_starts_.push_back(offset + 1);
  }
}

uint32_t Source::characters_before(uint32_t offset) const {
  const std::string_view rest = text().substr(offset - offset % kBlockBytes, offset % kBlockBytes);
  const auto continuations = std::count_if(rest.begin(), rest.end(), is_continuation_byte);
  return characters_before_block_[offset / kBlockBytes] + static_cast<uint32_t>(rest.size() - continuations);
}

LineColumn Source::locate(uint32_t offset) const {
  const auto next_line = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  return {.line = static_cast<uint32_t>(next_line - line_starts_.begin()),
          .column = characters_before(offset) - characters_before(*(next_line - 1)) + 1};
}

std::string_view Source::line(uint32_t number) const {
  const size_t start = line_starts_[number - 1];
  const size_t end = number < line_starts_.size() ? line_starts_[number] : text_.size();
  std::string_view line = text().substr(start, end - start);
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::error_code read_file(const std::string& path, std::string& text, size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(open_to_read(path), std::fclose);
  if (!file) return {errno, std::generic_category()};
  text.clear();
  std::array<char, 16384> buffer{};
  while (text.size() <= limit && std::feof(file.get()) == 0) {
    text.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
    if (std::ferror(file.get()) != 0) return {errno, std::generic_category()};
  }
  return {};
}

}  // namespace spellvm::compiler
