#include "compiler/emit/tables.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <bit>

namespace spellvm::compiler {
namespace {

constexpr size_t kShortestSharedList = 16;

Operand constant_at(size_t index) { return spellvm::place(Space::Constant, static_cast<uint32_t>(index)); }

}  // namespace

Operand Tables::word(uint64_t bits) {
  const auto [entry, is_new] = word_numbers_.try_emplace(bits, constants_.size());
  if (is_new) constants_.push_back(bits);
  return constant_at(entry->second);
}

Operand Tables::number(double number) { return word(std::bit_cast<uint64_t>(number)); }

Operand Tables::vec3(double x, double y, double z) {
  const auto bits = std::bit_cast<std::array<uint64_t, 3>>(std::array{x, y, z});
  const auto [entry, is_new] = vec3_numbers_.try_emplace(bits, constants_.size());
  if (is_new) constants_.insert(constants_.end(), bits.begin(), bits.end());
  return constant_at(entry->second);
}

Operand Tables::constant(const Expr& constant) { return word(bits_of(constant)); }

double Tables::number_at(Operand constant) const { return std::bit_cast<double>(word_at(constant)); }

Name Tables::string_hash(std::string_view text) {
  const Name hash = hash_name(text);
  if (!text.empty() && known_texts_.insert(hash).second) texts_.push_back(this->text(text));
  return hash;
}

uint64_t Tables::bits_of(const Expr& constant) {
  if (constant.type == Type::Number) return std::bit_cast<uint64_t>(constant.number);
  if (constant.type == Type::String) return string_hash(constant.text);
  return constant.number != 0 ? 1 : 0;
}

void Tables::flatten(const Expr& constant, std::vector<uint64_t>& words) {
  if (constant.kind == ExprKind::Constant) words.push_back(bits_of(constant));
  for (const Expr& part : constant.operands) flatten(part, words);
}

// Calls that leave out the same many defaults have equal lists, and share one.
std::span<const Argument> Tables::arguments(std::span<const Argument> list) {
  if (list.size() < kShortestSharedList) return region_.copy(list);
  size_t hash = 0;
  for (const Argument& argument : list) hash = absl::HashOf(hash, argument.operand);
  std::span<const Argument>& known = long_argument_lists_[hash];
  const auto same = [](const Argument& a, const Argument& b) { return a.type == b.type && a.operand == b.operand; };
  if (!std::equal(known.begin(), known.end(), list.begin(), list.end(), same)) known = region_.copy(list);
  return known;
}

uint32_t Tables::import(const HostEntry& entry, bool is_query) {
  const auto [known, is_new] = import_numbers_.try_emplace(&entry, imports_.size());
  if (is_new) {
    std::vector<Field> fields;
    for (const HostParam& param : entry.params) fields.push_back({text(param.name), param.type});
    using enum Signature::Flags;
    const int flags = (is_query ? kQuery : 0) | (entry.owned ? kOwned : 0) | (entry.cosmetic ? kCosmetic : 0);
    imports_.push_back(
        {text(entry.name), region_.copy(fields), entry.returns, static_cast<uint8_t>(flags), entry.cost});
  }
  return static_cast<uint32_t>(known->second);
}

uint32_t Tables::signature(std::string_view name, std::span<const Field> fields, uint8_t flags) {
  std::vector<uint64_t> key = {hash_name(name), flags};
  for (const Field& field : fields) {
    key.insert(key.end(), {field.name.hash, static_cast<uint64_t>(field.type), field.changeable ? 1U : 0U});
  }
  const auto [known, is_new] = signature_numbers_.try_emplace(std::move(key), signatures_.size());
  if (is_new) signatures_.push_back({text(name), region_.copy(fields), Type::Nothing, flags});
  return static_cast<uint32_t>(known->second);
}

SourcePosition Tables::position(const Place& place, uint32_t inlined) {
  const auto [file, is_new] = file_numbers_.try_emplace(place.source, files_.size());
  if (is_new) files_.push_back(text(place.source->name()));
  const LineColumn where = place.source->locate(place.offset);
  return {static_cast<uint32_t>(file->second), where.line, where.column, inlined};
}

uint32_t Tables::inlined_call(std::string_view function, const SourcePosition& position) {
  inlined_calls_.push_back({text(function), position});
  return static_cast<uint32_t>(inlined_calls_.size());
}

void Tables::fill(Code& code) {
  code.constants = region_.copy(constants_);
  code.texts = region_.copy(texts_);
  code.files = region_.copy(files_);
  code.inlined_calls = region_.copy(inlined_calls_);
  code.imports = region_.copy(imports_);
  code.signatures = region_.copy(signatures_);
}

}  // namespace spellvm::compiler
