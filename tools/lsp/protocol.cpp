#include "tools/lsp/protocol.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <filesystem>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"

namespace spellvm::tools::lsp {
namespace {

uint32_t whole_number_in(const Json& object, std::string_view key) {
  const double* number = member_of(object, key).number();
  if (number == nullptr || *number < 0) {
    throw RequestError(ErrorCode::InvalidParams, compiler::in_quotes(key) + " must be a number of 0 or more");
  }
  return static_cast<uint32_t>(std::min<double>(*number, UINT32_MAX));
}

}  // namespace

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
  return !path.starts_with("//") && compiler::path_of(path.substr(1)).has_root_name() ? path.substr(1) : path;
}

std::string uri_of_path(const std::string& path) {
  const std::string whole = compiler::utf8_of(std::filesystem::absolute(compiler::path_of(path)).lexically_normal());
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
