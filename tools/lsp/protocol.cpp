#include "tools/lsp/protocol.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "compiler/source/text.h"

namespace spellvm::tools::lsp {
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

// Gives 0 unless exactly that many hexadecimal digits start the text.
uint32_t hex_at(std::string_view text, size_t digits) {
  uint32_t value = 0;
  const char* end = text.data() + std::min(digits, text.size());
  return text.size() >= digits && std::from_chars(text.data(), end, value, 16).ptr == end ? value : 0;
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

uint32_t whole_number_in(const Json& object, std::string_view key) {
  const double* number = member_of(object, key).number();
  if (number == nullptr || *number < 0) {
    throw RequestError(ErrorCode::InvalidParams, compiler::in_quotes(key) + " must be a number of 0 or more");
  }
  return static_cast<uint32_t>(std::min<double>(*number, UINT32_MAX));
}

}  // namespace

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

void refuse(const std::string& cause) {
  constexpr int32_t kRequestFailed = -32803;
  throw RequestError(kRequestFailed, cause);
}

const Json& member_of(const Json& object, std::string_view key) {
  if (const Json* member = object.find(key)) return *member;
  throw RequestError(ErrorCode::InvalidParams, compiler::in_quotes(key) + " is missing");
}

const std::string& text_in(const Json& object, std::string_view key) {
  if (const std::string* text = member_of(object, key).string()) return *text;
  throw RequestError(ErrorCode::InvalidParams, compiler::in_quotes(key) + " must be a string");
}

std::string path_of_uri(std::string_view uri) {
  if (!uri.starts_with("file:/")) return "";
  uri.remove_prefix(5);
  if (uri.starts_with("///")) uri.remove_prefix(2);
  if (uri.starts_with("//localhost/")) uri.remove_prefix(11);
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    const uint32_t escaped = uri[at] == '%' ? hex_at(uri.substr(at + 1), 2) : 0;
    path += escaped != 0 ? static_cast<char>(escaped) : uri[at];
    if (escaped != 0) at += 2;
  }
  // On Windows, "/c:/spells" stands for "c:/spells".
  return !path.starts_with("//") && std::filesystem::path(path.substr(1)).has_root_name() ? path.substr(1) : path;
}

std::string uri_of_path(const std::string& path) {
  const std::string whole = std::filesystem::absolute(path).lexically_normal().generic_string();
  std::string uri = whole.starts_with('/') ? "file://" : "file:///";
  if (whole.starts_with("//")) uri = "file:";
  for (const char c : whole) {
    const bool is_plain = absl::ascii_isalnum(c) || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : absl::StrFormat("%%%02X", static_cast<unsigned char>(c));
  }
  return uri;
}

Position position_in(const Json& object, std::string_view key) {
  const Json& position = member_of(object, key);
  return {whole_number_in(position, "line"), whole_number_in(position, "character")};
}

uint32_t utf16_length(std::string_view text) {
  uint32_t units = 0;
  for (size_t offset = 0; offset < text.size();) {
    const compiler::Character character = compiler::character_at(text, offset);
    units += character.code > 0xFFFF ? 2 : 1;
    offset += character.size;
  }
  return units;
}

size_t offset_of(std::string_view text, Position position) {
  size_t offset = 0;
  for (uint32_t line = 0; line < position.line; ++line) {
    const size_t end = text.find_first_of("\r\n", offset);
    if (end == std::string_view::npos) return text.size();
    offset = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  for (uint32_t units = 0; units < position.character && offset < text.size();) {
    if (text[offset] == '\r' || text[offset] == '\n') break;
    const compiler::Character character = compiler::character_at(text, offset);
    units += character.code > 0xFFFF ? 2 : 1;
    offset += character.size;
  }
  return offset;
}

}  // namespace spellvm::tools::lsp
