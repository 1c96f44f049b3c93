#include "vm/sim/latest_ops.h"

namespace spellvm {

bool LatestOps::keep(Heap& heap, uint64_t handle, const Binding& binding, const Slot* arguments, Flicks performed) {
  for (LatestOp* earlier : of(handle)) {
    if (earlier->binding->name.hash != binding.name.hash) continue;
    forget(heap, earlier);
    break;
  }
  const uint64_t words = sizeof(LatestOp) / sizeof(Slot) + binding.words + kept_list_words(binding, arguments);
  if (words > words_left_) return true;
  void* block = heap.allocate(words * sizeof(Slot));
  if (block == nullptr) return false;
  words_left_ -= words;
  auto* op = new (block) LatestOp{nullptr, {}, &binding, handle, performed, words};
  keep_arguments(binding, arguments, op->arguments(), op->arguments() + binding.words);
  table_.push(heap, table_.find(handle), op);
  return true;
}

void LatestOps::forget_all_of(Heap& heap, uint64_t handle) {
  while (LatestOp* op = table_.find(handle)) forget(heap, op);
}

void LatestOps::forget(Heap& heap, LatestOp* op) {
  table_.remove(table_.find(op->handle), op);
  words_left_ += op->words;
  heap.free(op, op->words * sizeof(Slot));
}

}  // namespace spellvm
