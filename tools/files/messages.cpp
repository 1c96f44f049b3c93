#include "tools/files/messages.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <charconv>

#include "compiler/source/source.h"

namespace spellvm::tools {
namespace {

// Keeps only the end of a very long line, as that is where a header would be.
std::optional<std::string> read_line(std::FILE* stream) {
  constexpr size_t kMostKept = 4096;
  std::string line;
  for (int c = std::fgetc(stream); c != '\n'; c = std::fgetc(stream)) {
    if (c == EOF) return std::nullopt;
    if (line.size() == kMostKept) line.erase(0, kMostKept / 2);
    line += static_cast<char>(c);
  }
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(line));
}

std::optional<uint64_t> read_header(std::FILE* stream) {
  constexpr std::string_view kName = "content-length:";
  std::optional<uint64_t> length;
  for (std::optional<std::string> line = read_line(stream); line; line = read_line(stream)) {
    if (line->empty() && length) return length;
    // After a wrong length, the next header comes straight after the rest of that message.
    const size_t name = line->rfind(kName);
    uint64_t given = 0;
    if (name != std::string::npos && absl::SimpleAtoi(line->substr(name + kName.size()), &given)) length = given;
  }
  return std::nullopt;
}

// An editor's text may hold half of a surrogate pair, which UTF-8 cannot. U+FFFD is as wide, so positions still agree.
void replace_lone_surrogates(std::string& json) {
  const auto escaped_at = [&](size_t at) {
    const std::string_view rest = std::string_view(json).substr(std::min(at, json.size()));
    return rest.starts_with("\\u") ? hex_at(rest.substr(2), 4) & 0xFC00U : 0;
  };
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    if (escaped_at(at) == 0xD800 && escaped_at(at + 6) == 0xDC00) {
      at += 6;
    } else if (escaped_at(at) == 0xD800 || escaped_at(at) == 0xDC00) {
      json.replace(at, 6, "\\ufffd");
    }
  }
}

}  // namespace

uint32_t hex_at(std::string_view text, size_t digits) {
  uint32_t value = 0;
  const char* end = text.data() + std::min(digits, text.size());
  return text.size() >= digits && std::from_chars(text.data(), end, value, 16).ptr == end ? value : 0;
}

std::optional<std::string> read_message(std::FILE* stream) {
  const std::optional<uint64_t> length = read_header(stream);
  if (!length) return std::nullopt;
  std::string body(std::min<uint64_t>(*length, compiler::kMaxFileBytes), '\0');
  for (uint64_t left = *length; left > 0;) {
    const size_t got = std::fread(body.data(), 1, std::min<uint64_t>(left, body.size()), stream);
    if (got < std::min<uint64_t>(left, body.size())) return std::nullopt;
    left -= got;
  }
  if (*length > body.size()) return "";
  replace_lone_surrogates(body);
  return body;
}

void write_message(std::FILE* stream, std::string_view body) {
  const std::string message = "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + std::string(body);
  std::fwrite(message.data(), 1, message.size(), stream);
  std::fflush(stream);
}

}  // namespace spellvm::tools
