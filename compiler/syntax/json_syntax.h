// What simdjson lacks: comments, trailing commas and a limit on nesting. Both readers of JSON share these parts.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/syntax/json.h"

namespace spellvm::compiler {

struct PlainJson {
  std::string text;           // Comments and trailing commas have become spaces, so every offset is kept.
  bool is_one_value = false;  // The brackets close, within the limit, and nothing follows them.
};

PlainJson blank_comments(std::string_view text);

size_t skip_space(std::string_view text, size_t offset);

// A token is a string, a bracket, a comma, a colon, or a run of anything else. A string ends with its line at the
// latest.
size_t end_of_token(std::string_view text, size_t start);

// Gives `start` itself if no comment starts there, or if the comment is never closed.
size_t end_of_comment(std::string_view text, size_t start);

bool is_json_number(std::string_view token);

// Adds members to an object that is being read. It drops comments, and reports a key that is given twice.
class MemberList {
 public:
  MemberList(Json& object, Diagnostics& diagnostics)
      : object_(object), members_(object.value.emplace<Json::Object>()), diagnostics_(diagnostics) {}

  void add(Member member);

 private:
  bool is_repeated(const std::string& key);

  Json& object_;
  Json::Object& members_;
  Diagnostics& diagnostics_;
  Words keys_;  // It is filled only once the object is too large to search.
};

}  // namespace spellvm::compiler
