// The Language Server Protocol's errors, addresses and positions.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "compiler/syntax/json.h"
#include "compiler/syntax/json_writer.h"
#include "tools/files/messages.h"

namespace spellvm::tools::lsp {

using compiler::Json;
using compiler::json_array;
using compiler::json_object;
using compiler::json_string;
using compiler::Place;

enum class ErrorCode : int16_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
};

// Ends a request, and becomes its answer.
class RequestError : public std::runtime_error {
 public:
  RequestError(int32_t code, const std::string& message) : std::runtime_error(message), code_(code) {}
  RequestError(ErrorCode code, const std::string& message) : RequestError(static_cast<int32_t>(code), message) {}

  int32_t code() const { return code_; }

 private:
  int32_t code_;
};

// For a sound request that cannot be met, such as a rename that would clash.
[[noreturn]] void refuse(const std::string& cause);

// Each throws InvalidParams unless the object has such a member.
const Json& member_of(const Json& object, std::string_view key);
const std::string& text_in(const Json& object, std::string_view key);

// Empty for an address that is not a file's, such as that of an unsaved buffer.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(const std::string& path);

// Lines count from 0, and characters count UTF-16 units from 0.
struct Position {
  uint32_t line = 0;
  uint32_t character = 0;
};

Position position_in(const Json& object, std::string_view key);
uint32_t utf16_length(std::string_view text);

// A position past the end of its line or of the text means that end.
size_t offset_of(std::string_view text, Position position);

}  // namespace spellvm::tools::lsp
