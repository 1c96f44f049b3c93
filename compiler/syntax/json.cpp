#include "compiler/syntax/json.h"

#include <absl/container/flat_hash_set.h>
#include <simdjson.h>

#include <algorithm>
#include <array>

#include "compiler/source/text.h"
#include "compiler/syntax/json_syntax.h"

namespace spellvm::compiler {
namespace {

namespace ondemand = simdjson::ondemand;

// Each method returns false at a syntax error, which explain_syntax_error() then finds again and puts into words.
class Reader {
 public:
  Reader(const Source& source, std::string_view plain, Diagnostics& diagnostics)
      : source_(source), plain_(plain), diagnostics_(diagnostics) {}

  // `Value` is a simdjson document or value.
  template <typename Value>
  bool read(Value& from, std::string_view token, Json& into) {
    into.place = place_of(token.data());
    switch (plain_[into.place.offset]) {
      case '[': return read_array(from.get_array(), into.value.emplace<Json::Array>());
      case '{': return read_object(from.get_object(), into);
      case '"': {
        std::string_view text;
        if (from.get_string().get(text) != simdjson::SUCCESS) return false;
        into.value = std::string(text);
        return true;
      }
      case 't':
      case 'f': return from.get_bool().get(into.value.emplace<bool>()) == simdjson::SUCCESS;
      case 'n': return plain_.substr(into.place.offset, into.place.length) == "null";
      default: return from.get_double().get(into.value.emplace<double>()) == simdjson::SUCCESS;
    }
  }

 private:
  Place place_of(const char* start) const {
    const auto offset = static_cast<uint32_t>(start - plain_.data());
    return {&source_, offset, static_cast<uint32_t>(end_of_token(plain_, offset)) - offset};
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
    Json::Object& members = into.value.emplace<Json::Object>();
    ondemand::object object;
    if (std::move(result).get(object) != simdjson::SUCCESS) return false;
    absl::flat_hash_set<std::string_view> keys;
    for (auto item : object) {
      ondemand::field field;
      if (std::move(item).get(field) != simdjson::SUCCESS) return false;
      Member member;
      member.key_place = place_of(field.key().raw() - 1);
      std::string_view key;
      if (field.unescaped_key().get(key) != simdjson::SUCCESS) return false;
      if (!read(field.value(), field.value().raw_json_token(), member.value)) return false;
      const bool is_comment = key == "comment" || key.starts_with("//");
      into.is_only_comments = is_comment && members.empty();
      if (is_comment) continue;
      if (!keys.insert(key).second) {
        diagnostics_.error(member.key_place, "repeated-key", "the key " + in_quotes(key) + " is given twice",
                           "remove one of them");
        continue;
      }
      member.key = key;
      members.push_back(std::move(member));
    }
    return true;
  }

  const Source& source_;
  std::string_view plain_;
  Diagnostics& diagnostics_;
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
  constexpr std::array kNames = {"null", "a bool", "a number", "a string", "a list", "an object"};
  return kNames[value.index()];
}

std::optional<Json> read_json(const Source& source, Diagnostics& diagnostics) {
  if (source.too_large()) {
    diagnostics.error({&source}, "limit", "the file is larger than the limit of 16 MiB", "split it into several files");
    return std::nullopt;
  }
  if (!simdjson::validate_utf8(source.text()) || source.text().find('\0') != std::string_view::npos) {
    explain_encoding_error(source, diagnostics);
    return std::nullopt;
  }
  PlainJson plain = blank_comments(source.text());
  std::optional<Json> root;
  if (plain.is_one_value) root = read_plain(source, plain.text, diagnostics);
  if (!root) explain_syntax_error(source, std::string_view(plain.text).substr(0, source.text().size()), diagnostics);
  return root;
}

StringPlaces::StringPlaces(const Json& string) : whole_(string.place) {
  const std::string& text = *string.string();
  if (text.size() + 2 == whole_.length) return;
  const std::string_view raw = whole_.source->text().substr(whole_.offset + 1);
  uint32_t raw_offset = 0;
  while (raw_offsets_.size() < text.size()) {
    const size_t size = character_at(text, raw_offsets_.size()).size;
    raw_offsets_.insert(raw_offsets_.end(), size, raw_offset);
    if (raw[raw_offset] != '\\') {
      raw_offset += size;
    } else if (raw[raw_offset + 1] != 'u') {
      raw_offset += 2;
    } else {
      raw_offset += size == 4 ? 12 : 6;  // four bytes of UTF-8 are a surrogate pair
    }
  }
  raw_offsets_.push_back(raw_offset);
}

Place StringPlaces::of(size_t offset, size_t length) const {
  const auto raw = [&](size_t at) { return raw_offsets_.empty() ? static_cast<uint32_t>(at) : raw_offsets_[at]; };
  return {whole_.source, whole_.offset + 1 + raw(offset), raw(offset + length) - raw(offset)};
}

}  // namespace spellvm::compiler
