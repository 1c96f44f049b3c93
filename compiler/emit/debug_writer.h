// Collects a spell's debugging data while it is emitted. vm/format/debug_data.h says what that is.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "compiler/check/tree.h"
#include "compiler/emit/jumps.h"
#include "vm/format/bytes.h"
#include "vm/format/debug_data.h"
#include "vm/support/region.h"

namespace spellvm::compiler {

// One function's route. Until it is written, the targets of its points are the Builder's labels.
class Route {
 public:
  // Each gives the index of the new point.
  uint32_t add(const RoutePoint& point);
  uint32_t add(const Instruction& instruction);

  void bind(uint32_t label);

  // The latest variable that is in scope.
  uint32_t scope() const { return scope_; }
  void set_scope(uint32_t variable) { scope_ = variable; }

  std::vector<uint8_t> write(std::span<const EmittedInstruction> tidied);

 private:
  std::vector<RoutePoint> points_;
  std::vector<uint32_t> labels_;
  uint32_t scope_ = 0;
  uint32_t noted_scope_ = 0;
};

class DebugWriter {
 public:
  struct Declared {
    DebugVariable stored;
    const CheckedVariable* checked = nullptr;
  };

  uint32_t text(std::string_view text);

  // Gives the new variable's number. `checked` is null for the mark that begins an inlined function.
  uint32_t declare(const DebugVariable& variable, const CheckedVariable* checked);
  const Declared& variable(uint32_t number) const { return variables_[number - 1]; }
  uint32_t latest_variable() const { return static_cast<uint32_t>(variables_.size()); }

  // A field's own name lacks that of its event, so call name_fields() before name_of() is asked for one.
  void name_fields(const CheckedVariable& event);
  uint32_t name_of(const CheckedVariable& variable);

  void set_route(uint32_t function, std::vector<uint8_t> written);

  Bytes finish(Region& region);

 private:
  absl::flat_hash_map<std::string, uint32_t> text_numbers_;
  ByteWriter texts_;
  absl::flat_hash_map<const CheckedVariable*, uint32_t> field_names_;
  std::vector<Declared> variables_;
  std::vector<std::vector<uint8_t>> routes_;
};

}  // namespace spellvm::compiler
