// The general path's list instructions.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "vm/interp/general.h"

namespace spellvm {
namespace {

// Reserve is only a hint, so it must not be what takes a cast past its memory guard.
constexpr double kMostReserved = 256;

constexpr uint32_t kItemsSortedCheaply = 1024;

struct SortEntry {
  uint64_t key;
  uint32_t index;

  bool operator<(const SortEntry& other) const { return key != other.key ? key < other.key : index < other.index; }
};

// A whole number in the same order as the key. Both zeros are one, and NaN comes last.
uint64_t sortable(double key) {
  if (std::isnan(key)) return UINT64_MAX;
  Slot slot;
  slot.number = key + 0.0;
  return slot.bits >> 63 != 0 ? ~slot.bits : slot.bits | uint64_t{1} << 63;
}

const Slot* slots_of(const List* list) { return reinterpret_cast<const Slot*>(list->bytes()); }

class ListInstruction {
 public:
  SPELLVM_NOINLINE ListInstruction(Run& run, const Decoded& decoded)
      : run_(run),
        memory_(*run.environment),
        decoded_(decoded),
        operands_{run.at(decoded.operands[0]), run.at(decoded.operands[1]), run.at(decoded.operands[2])},
        type_(decoded.type == Type::Nothing ? Type::Number : item_of(decoded.type)),
        item_size_(item_size(type_)) {}

  static InstructionFunction function_for(Opcode opcode) {
    switch (opcode) {
      case Opcode::Move: return run<&ListInstruction::copy>;
      case Opcode::MoveList: return run<&ListInstruction::move>;
      case Opcode::Drop: return run<&ListInstruction::drop>;
      case Opcode::MakeList: return run<&ListInstruction::make>;
      case Opcode::Reserve: return run<&ListInstruction::reserve>;
      case Opcode::Size: return run<&ListInstruction::size>;
      case Opcode::GetItem: return run<&ListInstruction::get>;
      case Opcode::SetItem: return run<&ListInstruction::set>;
      case Opcode::Push: return run<&ListInstruction::push>;
      case Opcode::Remove: return run<&ListInstruction::remove>;
      case Opcode::Contains: return run<&ListInstruction::contains>;
      case Opcode::Join: return run<&ListInstruction::join>;
      case Opcode::Take: return run<&ListInstruction::take>;
      case Opcode::SortBy: return run<&ListInstruction::sort_by>;
      case Opcode::Shuffle: return run<&ListInstruction::shuffle>;
      case Opcode::Range: return run<&ListInstruction::range>;
      default: return run<&ListInstruction::reduce>;
    }
  }

 private:
  template <bool (ListInstruction::*kMethod)()>
  static bool run(Run& run, const Decoded& decoded) {
    return (ListInstruction(run, decoded).*kMethod)();
  }

  Slot* operand(size_t which) const { return operands_[which]; }
  List* list(size_t which) const { return operand(which)->list; }
  uint32_t length(size_t which) const { return length_of(list(which), type_); }
  uint8_t* item(List* list, uint64_t index) const { return list->bytes() + index * item_size_; }

  SPELLVM_NOINLINE bool give(List* result) {
    memory_.replace(run_.account(), *operand(0), result);
    return true;
  }

  bool give_number(double result) {
    operand(0)->number = result;
    return true;
  }

  // Makes a list of that length, to be filled. Its work is counted first, so a huge one is refused before it is built.
  SPELLVM_NOINLINE List* build(uint64_t count) {
    if (!spend(run_, count)) return nullptr;
    List* result = memory_.create_list(run_.account(), count * item_size_);
    if (result == nullptr) {
      run_.halt(Stop::Failed);
      return nullptr;
    }
    result->size = static_cast<uint32_t>(count * item_size_);
    return result;
  }

  // Readies operand a to be changed, and to take `more` items.
  SPELLVM_NOINLINE bool own(uint64_t more) {
    if (list(0) != nullptr && list(0)->holders > 1 && !spend(run_, length(0))) return false;
    return memory_.make_writable(run_.account(), operand(0)->list, more * item_size_) || run_.halt(Stop::Failed);
  }

  bool read_index(size_t which, uint32_t count, uint32_t& index) {
    const double number = operand(which)->number;
    if (!(std::floor(number) == number) || std::fabs(number) > 1e18)
      return run_.fail("an index is not a whole number in range");
    if (number < 0 || number >= count) {
      return run_.fail("index ", number < 0 ? "-" : "", static_cast<uint64_t>(std::fabs(number)),
                       " is out of range for a list of length ", count);
    }
    index = static_cast<uint32_t>(number);
    return true;
  }

  bool read_count(size_t which, uint64_t& count) {
    const double number = operand(which)->number;
    if (!std::isfinite(number)) return run_.fail("a count is infinite or not a number");
    count = static_cast<uint64_t>(std::clamp(number, 0.0, 1e15));
    return true;
  }

  void append(List* to, const List* from, uint64_t count) const {
    if (count == 0) return;
    std::memcpy(to->bytes() + to->size, from->bytes(), static_cast<size_t>(count * item_size_));
    to->size += static_cast<uint32_t>(count * item_size_);
  }

  bool copy() { return give(share(list(1))); }
  bool move() { return give(std::exchange(operand(1)->list, nullptr)); }
  bool drop() { return give(nullptr); }
  bool size() { return give_number(length(1)); }

  bool make() {
    if (decoded_.arguments.empty()) return give(nullptr);
    List* result = build(decoded_.arguments.size());
    if (result == nullptr) return false;
    uint32_t index = 0;
    for (const Argument& argument : decoded_.arguments)
      store_item(item(result, index++), run_.at(argument.operand), type_);
    return give(result);
  }

  bool reserve() {
    const double wanted = operand(1)->number;
    give(nullptr);
    if (!(wanted >= 1)) return true;
    List* result =
        memory_.create_list(run_.account(), static_cast<uint64_t>(std::min(wanted, kMostReserved)) * item_size_);
    return result != nullptr ? give(result) : run_.halt(Stop::Failed);
  }

  bool get() {
    uint32_t index = 0;
    if (!read_index(2, length(1), index)) return false;
    load_item(operand(0), item(list(1), index), type_);
    return true;
  }

  bool set() {
    uint32_t index = 0;
    if (!read_index(1, length(0), index) || !own(0)) return false;
    store_item(item(list(0), index), operand(2), type_);
    return true;
  }

  bool push() {
    if (!own(1)) return false;
    List* target = list(0);
    store_item(target->bytes() + target->size, operand(1), type_);
    target->size += item_size_;
    return true;
  }

  bool remove() {
    uint32_t index = 0;
    if (!read_index(1, length(0), index) || !spend(run_, length(0) - index) || !own(0)) return false;
    List* target = list(0);
    target->size -= item_size_;
    std::memmove(item(target, index), item(target, index + 1), target->size - index * item_size_);
    return true;
  }

  bool contains() {
    const uint32_t count = length(1);
    if (!spend(run_, count)) return false;
    List* source = list(1);
    const Slot* wanted = operand(2);
    const auto equals = [&](const Slot& slot) { return slot.number == wanted->number; };
    const auto is_same = [&](const Slot& slot) { return slot.bits == wanted->bits; };
    bool found = false;
    if (count > 0 && item_size_ == sizeof(Slot)) {
      const Slot* items = slots_of(source);
      found = type_ == Type::Number ? std::any_of(items, items + count, equals)
                                    : std::any_of(items, items + count, is_same);
    }
    for (uint32_t i = 0; i < count && item_size_ != sizeof(Slot) && !found; ++i) {
      Slot candidate[3];
      load_item(candidate, item(source, i), type_);
      found = are_equal(candidate, wanted, type_);
    }
    operand(0)->bits = found ? 1 : 0;
    return true;
  }

  bool join() {
    const uint32_t first = length(1);
    const uint32_t second = length(2);
    if (operand(0) == operand(1)) {  // xs = xs + ys only appends.
      if (!spend(run_, second) || !own(second)) return false;
      append(list(0), list(2), second);
      return true;
    }
    List* result = build(uint64_t{first} + second);
    if (result == nullptr) return false;
    result->size = 0;
    append(result, list(1), first);
    append(result, list(2), second);
    return give(result);
  }

  List* copy_of_first(uint64_t count) {
    List* result = build(count);
    if (result == nullptr) return nullptr;
    result->size = 0;
    append(result, list(1), count);
    return result;
  }

  bool take() {
    uint64_t count = 0;
    if (!read_count(2, count)) return false;
    List* result = copy_of_first(std::min<uint64_t>(count, length(1)));
    return result != nullptr && give(result);
  }

  bool sort_by() {
    const uint32_t count = length(1);
    const uint32_t keys = length_of(list(2), Type::Number);
    if (keys != count)
      return run_.fail("sort_by has lists of different lengths: ", count, " items and ", keys, " keys");
    // Each doubling of a long list takes one more round of comparisons.
    const uint64_t extra_rounds = std::bit_width(count / kItemsSortedCheaply);
    if (extra_rounds > 0 && run_.environment->counts_all_work && !spend(run_, count * extra_rounds)) return false;
    List* result = build(count);
    if (result == nullptr) return false;
    const Borrowed<SortEntry> entries(memory_.scratch, count);
    if (entries.failed()) {
      memory_.drop(run_.account(), result);
      return run_.run_out();
    }
    for (uint32_t i = 0; i < count; ++i) entries[i] = {sortable(slots_of(list(2))[i].number), i};
    std::sort(entries.data(), entries.data() + count);
    List* source = list(1);
    for (uint32_t i = 0; i < count; ++i) copy_item(item(result, i), item(source, entries[i].index));
    return give(result);
  }

  void copy_item(uint8_t* to, const uint8_t* from) const {
    Slot value[3];
    load_item(value, from, type_);
    store_item(to, value, type_);
  }

  bool shuffle() {
    List* result = copy_of_first(length(1));
    if (result == nullptr) return false;
    for (uint32_t left = length(1); left > 1; --left) {
      const auto chosen = static_cast<uint32_t>(draw(run_) * left);
      Slot last[3] = {};
      load_item(last, item(result, left - 1), type_);
      copy_item(item(result, left - 1), item(result, chosen));
      store_item(item(result, chosen), last, type_);
    }
    return give(result);
  }

  bool range() {
    uint64_t count = 0;
    if (!read_count(1, count)) return false;
    List* result = build(count);
    if (result == nullptr) return false;
    auto* items = reinterpret_cast<Slot*>(result->bytes());
    for (uint32_t i = 0; i < count; ++i) items[i].number = i;
    return give(result);
  }

  // Sum, Smallest and Largest.
  bool reduce() {
    const uint32_t count = length(1);
    if (count == 0) {
      if (decoded_.opcode == Opcode::Sum) return give_number(0);
      return run_.fail(decoded_.opcode == Opcode::Smallest ? "min" : "max", " of an empty list");
    }
    if (!spend(run_, count)) return false;
    const std::span<const Slot> items(slots_of(list(1)), count);
    double result = decoded_.opcode == Opcode::Sum ? 0 : items[0].number;
    if (decoded_.opcode == Opcode::Sum) {
      for (const Slot& next : items) result += next.number;
    } else if (decoded_.opcode == Opcode::Smallest) {
      for (const Slot& next : items) result = maths::min(result, next.number);
    } else {
      for (const Slot& next : items) result = maths::max(result, next.number);
    }
    return give_number(result);
  }

  Run& run_;
  Memory& memory_;
  const Decoded& decoded_;
  Slot* operands_[3];  // One that is unused is the first slot of the frame.
  Type type_;
  uint32_t item_size_;
};

}  // namespace

InstructionFunction list_function_for(Opcode opcode) { return ListInstruction::function_for(opcode); }

bool are_equal(const Slot* left, const Slot* right, Type type) {
  if (type == Type::Number) return left->number == right->number;
  if (type == Type::Vec3) {
    return left[0].number == right[0].number && left[1].number == right[1].number && left[2].number == right[2].number;
  }
  if (!is_list(type)) return left->bits == right->bits;

  const Type item = item_of(type);
  const uint32_t count = length_of(left->list, item);
  bool equal = count == length_of(right->list, item);
  for (size_t i = 0; i < count && equal; ++i) {
    Slot first[3];
    Slot second[3];
    load_item(first, left->list->bytes() + i * item_size(item), item);
    load_item(second, right->list->bytes() + i * item_size(item), item);
    equal = are_equal(first, second, item);
  }
  return equal;
}

}  // namespace spellvm
