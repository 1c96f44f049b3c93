#include "compiler/syntax/mentions.h"

#include <algorithm>

namespace spellvm::compiler {

void Mentions::add(const ValueNode& value) {
  for (const ValueNode& item : value.items) add(item);
  if (value.formula == nullptr) return;
  for (const FormulaPart& part : value.formula->parts) {
    const std::string_view word = value.formula->word_of(part);
    if (part.kind == FormulaPart::Kind::Call) called.push_back(word);
    if (part.kind == FormulaPart::Kind::Name) read.push_back(word);
    if (part.kind == FormulaPart::Kind::Member) members.push_back(word);
    if (part.kind == FormulaPart::Kind::Comprehension) bound.push_back(word);
  }
}

void Mentions::add(const StepNode& step) {
  for (const FieldNode& field : step.fields) add(field.value);
  if (step.with != nullptr) {
    for (const FieldNode& field : step.with->fields) add(field.value);
  }
  for (const BlockNode& block : step.blocks) add(block);
  if (!step.subject) return;
  const bool changes = step.kind == StepKind::Set || step.kind == StepKind::Push || step.kind == StepKind::Remove;
  if (changes) changed.emplace_back(step.subject->text);
  if (step.kind == StepKind::Call) called.emplace_back(step.subject->text);
}

void Mentions::add(const BlockNode& block) {
  for (const StepNode& step : block.steps) add(step);
}

void Mentions::tidy() {
  for (std::vector<std::string_view>* names : {&called, &read, &members, &changed, &bound}) {
    std::sort(names->begin(), names->end());
    names->erase(std::unique(names->begin(), names->end()), names->end());
  }
}

}  // namespace spellvm::compiler
