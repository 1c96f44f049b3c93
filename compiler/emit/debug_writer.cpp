#include "compiler/emit/debug_writer.h"

#include <absl/strings/str_cat.h>

#include <new>

namespace spellvm::compiler {
namespace {

template <class Item>
void write_fields(ByteWriter& out, Item& item) {
  for_each_field(item, [&](auto&... fields) { (out.number(static_cast<uint32_t>(fields)), ...); });
}

}  // namespace

uint32_t Route::add(const RoutePoint& point) {
  if (std::exchange(noted_scope_, scope_) != scope_) points_.push_back({.kind = PointKind::Scope, .target = scope_});
  points_.push_back(point);
  return static_cast<uint32_t>(points_.size() - 1);
}

uint32_t Route::add(const Instruction& instruction) {
  if (const Operand* top = target_of(instruction, OperandKind::Back)) {
    return add(RoutePoint{.kind = PointKind::Turn, .target = *top});
  }
  const Operand* target = target_of(instruction, OperandKind::Forward);
  if (target == nullptr) return add(RoutePoint{});
  const auto& [a, b, c, d] = instruction.operands;
  return add(RoutePoint{PointKind::Jump, instruction.opcode, instruction.type, target > &a ? a : 0, target > &b ? b : 0,
                        *target});
}

void Route::bind(uint32_t label) {
  if (label >= labels_.size()) labels_.resize(label + 1);
  labels_[label] = static_cast<uint32_t>(points_.size());
}

std::vector<uint8_t> Route::write(std::span<const EmittedInstruction> tidied) {
  ByteWriter out;
  out.number(points_.size());
  for (RoutePoint point : points_) {
    if (point.kind == PointKind::Jump || point.kind == PointKind::Turn) point.target = labels_[point.target];
    write_fields(out, point);
  }
  for (const EmittedInstruction& instruction : tidied) out.number(instruction.point);
  if (out.failed()) throw std::bad_alloc();
  return {out.bytes().begin(), out.bytes().end()};
}

uint32_t DebugWriter::text(std::string_view text) {
  const auto [entry, is_new] = text_numbers_.try_emplace(std::string(text), text_numbers_.size());
  if (is_new) texts_.text(text);
  return entry->second;
}

uint32_t DebugWriter::declare(const DebugVariable& variable, const CheckedVariable* checked) {
  variables_.push_back({variable, checked});
  return latest_variable();
}

void DebugWriter::name_fields(const CheckedVariable& event) {
  const auto name = [&](const CheckedVariable& field) {
    field_names_[&field] = text(absl::StrCat(std::string(event.name), ".", std::string(field.name)));
  };
  if (event.subject != nullptr) name(*event.subject);
  for (const CheckedVariable* field : event.fields) name(*field);
}

uint32_t DebugWriter::name_of(const CheckedVariable& variable) {
  const auto field = field_names_.find(&variable);
  return field != field_names_.end() ? field->second : text(variable.name);
}

void DebugWriter::set_route(uint32_t function, std::vector<uint8_t> written) {
  if (function >= routes_.size()) routes_.resize(function + 1);
  routes_[function] = std::move(written);
}

Bytes DebugWriter::finish(Region& region) {
  ByteWriter out;
  out.number(text_numbers_.size());
  out.raw(texts_.bytes());
  out.number(variables_.size());
  for (Declared& variable : variables_) write_fields(out, variable.stored);
  for (const std::vector<uint8_t>& route : routes_) out.raw(route);
  if (out.failed() || texts_.failed()) throw std::bad_alloc();
  return region.copy(out.bytes());
}

}  // namespace spellvm::compiler
