// The tables that one spell's instructions index: constants, texts, files, imports and signatures.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <string>
#include <vector>

#include "compiler/check/tree.h"
#include "vm/format/code.h"

namespace spellvm::compiler {

class Tables {
 public:
  explicit Tables(Region& region) : region_(region) {}

  Region& region() { return region_; }
  Text text(std::string_view text) { return spellvm::make_text(region_, text); }

  Operand word(uint64_t bits);
  Operand number(double number);
  Operand vec3(double x, double y, double z);
  Operand string(std::string_view text) { return word(string_hash(text)); }
  Operand constant(const Expr& constant);  // of the kind Constant

  uint64_t word_at(Operand constant) const { return constants_[index_of(constant)]; }
  double number_at(Operand constant) const;

  // Appends the words of any value for which is_constant() holds.
  void flatten(const Expr& constant, std::vector<uint64_t>& words);

  // Gives a copy that lasts as long as the region.
  std::span<const Argument> arguments(std::span<const Argument> list);

  uint32_t import(const HostEntry& entry, bool is_query);
  uint32_t signature(std::string_view name, std::span<const Field> fields, uint8_t flags);
  SourcePosition position(const Place& place, uint32_t inlined);
  // Gives what SourcePosition::inlined is inside the call.
  uint32_t inlined_call(std::string_view function, const SourcePosition& position);

  void fill(Code& code);

 private:
  Name string_hash(std::string_view text);
  uint64_t bits_of(const Expr& constant);

  Region& region_;
  std::vector<uint64_t> constants_;
  std::vector<Text> texts_;
  std::vector<Text> files_;
  std::vector<InlinedCall> inlined_calls_;
  std::vector<Signature> imports_;
  std::vector<Signature> signatures_;

  // Where each thing is in its table, so that it is stored once.
  absl::flat_hash_map<uint64_t, size_t> word_numbers_;
  absl::flat_hash_map<std::array<uint64_t, 3>, size_t> vec3_numbers_;
  absl::flat_hash_map<size_t, std::span<const Argument>> long_argument_lists_;  // The key is a hash.
  absl::flat_hash_set<Name> known_texts_;
  absl::flat_hash_map<const Source*, size_t> file_numbers_;
  absl::flat_hash_map<const HostEntry*, size_t> import_numbers_;
  absl::flat_hash_map<std::vector<uint64_t>, size_t> signature_numbers_;
};

}  // namespace spellvm::compiler
