#include "compiler/syntax/json.h"

#include <simdjson.h>

#include <algorithm>
#include <array>

#include "compiler/source/text.h"
#include "compiler/syntax/json_mistakes.h"
#include "compiler/syntax/json_recovery.h"
#include "compiler/syntax/json_syntax.h"

namespace spellvm::compiler {
namespace {

namespace ondemand = simdjson::ondemand;

// Each method returns false at a syntax error, which recover_json() then finds again and puts into words.
class Reader {
 public:
  Reader(const Source& source, std::string_view plain, Diagnostics& diagnostics)
      : source_(source), plain_(plain), diagnostics_(diagnostics) {}

  // `Value` is a simdjson document or value.
  template <typename Value>
  bool read(Value& from, std::string_view token, Json& into) {
    into.place = place_of(token.data());
    switch (plain_[into.place.offset]) {
      case '[': return read_array(from.get_array(), into.value.emplace<Json::Array>()) && close(into);
      case '{': return read_object(from.get_object(), into) && close(into);
      case '"': {
        std::string_view text;
        if (from.get_string().get(text) != simdjson::SUCCESS) return false;
        into.value = std::string(text);
        return true;
      }
      case 't':
      case 'f': return from.get_bool().get(into.value.emplace<bool>()) == simdjson::SUCCESS;
      case 'n': return plain_.substr(into.place.offset, into.place.length) == "null";
      default: return read_number(into);
    }
  }

 private:
  Place place_of(const char* start) {
    const auto offset = static_cast<uint32_t>(start - plain_.data());
    read_up_to_ = static_cast<uint32_t>(end_of_token(plain_, offset));
    return {&source_, offset, read_up_to_ - offset};
  }

  // simdjson does not say where a container ends, but only spaces lie between its last token and its closing bracket.
  bool close(Json& container) {
    container.end = read_up_to_ = static_cast<uint32_t>(skip_space(plain_, read_up_to_)) + 1;
    return true;
  }

  // Before version 3.6.3, simdjson misreads a number with 20 or more digits.
  bool read_number(Json& into) const {
    const std::string_view token = plain_.substr(into.place.offset, into.place.length);
    const std::optional<double> number = is_json_number(token) ? finite_number_of(token) : std::nullopt;
    into.value = number.value_or(0);
    return number.has_value();
  }

  bool read_array(simdjson::simdjson_result<ondemand::array> result, Json::Array& into) {
    ondemand::array array;
    if (std::move(result).get(array) != simdjson::SUCCESS) return false;
    for (auto item : array) {
      ondemand::value value;
      if (std::move(item).get(value) != simdjson::SUCCESS) return false;
      if (!read(value, value.raw_json_token(), into.emplace_back())) return false;
    }
    return true;
  }

  bool read_object(simdjson::simdjson_result<ondemand::object> result, Json& into) {
    MemberList members(into, diagnostics_);
    ondemand::object object;
    if (std::move(result).get(object) != simdjson::SUCCESS) return false;
    for (auto item : object) {
      ondemand::field field;
      if (std::move(item).get(field) != simdjson::SUCCESS) return false;
      Member member;
      member.key_place = place_of(field.key().raw() - 1);
      std::string_view key;
      if (field.unescaped_key().get(key) != simdjson::SUCCESS) return false;
      if (!read(field.value(), field.value().raw_json_token(), member.value)) return false;
      member.key = key;
      members.add(std::move(member));
    }
    return true;
  }

  const Source& source_;
  std::string_view plain_;
  Diagnostics& diagnostics_;
  uint32_t read_up_to_ = 0;
};

std::optional<Json> read_plain(const Source& source, std::string& plain, Diagnostics& diagnostics) {
  const size_t size = plain.size();
  plain.append(simdjson::SIMDJSON_PADDING, ' ');
  ondemand::parser parser;
  ondemand::document document;
  const simdjson::error_code error = parser.iterate(plain.data(), size, plain.size()).get(document);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  std::string_view token;
  if (error != simdjson::SUCCESS || document.raw_json_token().get(token) != simdjson::SUCCESS) return std::nullopt;
  Json root;
  if (!Reader(source, plain, diagnostics).read(document, token, root)) return std::nullopt;
  return root;
}

}  // namespace

const Json* Json::find(std::string_view key) const {
  if (object() == nullptr) return nullptr;
  for (const Member& member : *object()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

const char* Json::kind_name() const {
  constexpr std::array kNames = {"null", "a bool", "a number", "a string", "a list", "an object", "an error"};
  return kNames[value.index()];
}

JsonFile read_json_file(const Source& source, Diagnostics& diagnostics) {
  JsonFile file;
  file.root = {.place = {&source}, .value = Json::Unreadable()};
  file.has_syntax_errors = true;
  if (source.too_large()) {
    diagnostics.error({&source}, "limit", "the file is larger than the limit of 16 MiB", "split it into several files");
    return file;
  }
  if (!simdjson::validate_utf8(source.text()) || source.text().find('\0') != std::string_view::npos) {
    explain_encoding_error(source, diagnostics);
    return file;
  }
  PlainJson plain = blank_comments(source.text());
  std::optional<Json> root = plain.is_one_value ? read_plain(source, plain.text, diagnostics) : std::nullopt;
  if (!root) return recover_json(source, std::string_view(plain.text).substr(0, source.text().size()), diagnostics);
  file.root = std::move(*root);
  file.has_syntax_errors = false;
  return file;
}

std::optional<Json> read_json(const Source& source, Diagnostics& diagnostics) {
  JsonFile file = read_json_file(source, diagnostics);
  if (file.has_syntax_errors) return std::nullopt;
  return std::move(file.root);
}

StringPlaces::StringPlaces(const Json& string) : whole_(string.place) {
  const std::string& text = *string.string();
  if (text.size() + 2 == whole_.length) return;
  const std::string_view raw = whole_.source->text().substr(whole_.offset, whole_.length);
  uint32_t raw_offset = 1;
  while (raw_offsets_.size() < text.size()) {
    const size_t size = character_at(text, raw_offsets_.size()).size;
    raw_offsets_.insert(raw_offsets_.end(), size, raw_offset - 1);
    if (raw_offset + 1 >= raw.size() || raw[raw_offset] != '\\') {
      raw_offset += size;
    } else if (raw[raw_offset + 1] != 'u') {
      raw_offset += 2;
    } else {
      raw_offset += size == 4 ? 12 : 6;  // Four bytes of UTF-8 are a surrogate pair.
    }
  }
  raw_offsets_.push_back(raw_offset - 1);
}

// A string that was not read from JSON, such as a cell of a table, may not fit its place. Its parts all get that place.
Place StringPlaces::of(size_t offset, size_t length) const {
  if (!raw_offsets_.empty() && raw_offsets_.back() + 2 != whole_.length) return whole_;
  const auto raw = [&](size_t at) { return raw_offsets_.empty() ? static_cast<uint32_t>(at) : raw_offsets_[at]; };
  return {whole_.source, whole_.offset + 1 + raw(offset), raw(offset + length) - raw(offset)};
}

}  // namespace spellvm::compiler
