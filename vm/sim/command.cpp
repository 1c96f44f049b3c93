#include "vm/sim/command.h"

namespace spellvm {
namespace {

size_t queued_size(const Command& command) { return sizeof(QueuedCommand) + command.fields.size_bytes(); }

}  // namespace

bool CommandQueue::push(Memory& memory, const Command& command) {
  SPELLVM_ASSERT(command.can_be_queued());
  void* block = memory.allocate(nullptr, queued_size(command), words_of(command));
  if (block == nullptr) return false;
  auto* queued = new (block) QueuedCommand{{}, command};
  queued->command.fields = {reinterpret_cast<NamedValue*>(queued + 1), command.fields.size()};
  std::uninitialized_copy(command.fields.begin(), command.fields.end(), queued->command.fields.begin());
  for (const NamedValue& field : command.fields) share(field.value.list());
  commands_.push(queued);
  ++size_;
  return true;
}

QueuedCommand* CommandQueue::pop() {
  QueuedCommand* queued = commands_.first();
  commands_.remove(queued);
  --size_;
  return queued;
}

void CommandQueue::free(Memory& memory, QueuedCommand* queued) {
  const Command& command = queued->command;
  for (const NamedValue& field : command.fields) memory.drop(nullptr, field.value.list());
  memory.free(nullptr, queued, queued_size(command), words_of(command));
}

}  // namespace spellvm
