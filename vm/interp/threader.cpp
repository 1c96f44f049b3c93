// Turns verified code into its threaded form.
#include <algorithm>

#include "vm/interp/accumulator.h"
#include "vm/interp/general.h"
#include "vm/interp/handler.h"
#include "vm/interp/threaded.h"

namespace spellvm {
namespace {

struct Pair {
  Handler first;
  Handler second;
  Handler both;
};

constexpr Pair kPairs[] = {
#define HANDLER(name, ...)
#define PAIR(first, second) {Handler::first, Handler::second, Handler::first##Then##second},
#include "vm/interp/handlers.def"
};

// How many of the instructions a handler runs, starting at the first: 0 unless they are the very ones that it joins.
size_t match(Handler handler, std::span<const Handler> singles) {
  if (singles.empty()) return 0;
  if (handler < kPairs[0].both) return handler == singles[0] ? 1 : 0;
  const Pair& pair = kPairs[static_cast<size_t>(handler) - static_cast<size_t>(kPairs[0].both)];
  const size_t first = match(pair.first, singles);
  const size_t second = first > 0 ? match(pair.second, singles.subspan(first)) : 0;
  return second > 0 ? first + second : 0;
}

// The handler that runs the most of them. A pair is listed after those that it is made of.
Handler longest_match(std::span<const Handler> singles) {
  Handler best = singles[0];
  size_t best_length = 1;
  for (const Pair& pair : kPairs) {
    if (pair.first != singles[0] && pair.first != best) continue;
    const size_t length = match(pair.both, singles);
    if (length <= best_length) continue;
    best = pair.both;
    best_length = length;
  }
  return best;
}

class Threader {
 public:
  Threader(const Code& code, Region& region, Threaded& threaded) : code_(code), region_(region), threaded_(threaded) {}

  bool run() {
    size_t count = 0;
    for (const Function& function : code_.functions) count += function.instructions.size();
    const std::span<Slot> constants = region_.array<Slot>(code_.constants.size());
    cells_ = region_.array<Cell>(count);
    all_decoded_ = region_.array<Decoded>(count);
    routines_ = region_.array<Routine>(code_.functions.size());
    if (region_.failed()) return false;
    for (size_t i = 0; i < constants.size(); ++i) constants[i].bits = code_.constants[i];
    threaded_ = {constants.data(), cells_.data(), nullptr, &code_, all_decoded_, routines_};
    threaded_.reads_point = reads_point();

    size_t first = 0;
    for (size_t i = 0; i < routines_.size(); ++i) {
      describe(routines_[i], code_.functions[i], &cells_[first]);
      first += code_.functions[i].instructions.size();
    }
    for (const Routine& routine : routines_) {
      resolve(routine);
      if (region_.failed() || !choose_handlers(routine)) return false;
    }
    return true;
  }

 private:
  // The frame in which an operand of `user` lies. The operand is not a constant.
  const Function& holder_of(const Function& user, Operand operand) const {
    const Function* holder = space_of(operand) == Space::Root ? code_.functions.data() : &user;
    for (uint32_t hops = hops_of(operand); hops > 0; --hops) holder = &code_.functions[holder->parent];
    return *holder;
  }

  bool overlaps_point(const Function& user, Operand operand, Extent extent) const {
    const bool overlaps = index_of(operand) < kFixedRootSlots && index_of(operand) + extent.slots > kPointSlot;
    return overlaps && !extent.list && space_of(operand) != Space::Constant &&
           holder_of(user, operand).kind == FunctionKind::Main;
  }

  bool reads_point() const {
    bool reads = false;
    for (const Function& function : code_.functions) {
      for (const Instruction& instruction : function.instructions) {
        const OpcodeInfo& info = info_of(instruction.opcode);
        for (size_t i = 0; i < info.operands.size(); ++i) {
          reads |= overlaps_point(function, instruction.operands[i], extent_of(info.operands[i], instruction.type));
        }
        for (const Argument& argument : instruction.arguments) {
          reads |= overlaps_point(function, argument.operand, extent_of(OperandKind::Value, argument.type));
        }
      }
    }
    return reads;
  }

  void describe(Routine& routine, const Function& function, const Cell* entry) const {
    const auto adds_exit = [](const Instruction& at) { return at.opcode == Opcode::Defer || at.opcode == Opcode::On; };
    const auto class_for = [](uint32_t slots) {
      return static_cast<uint32_t>(Heap::class_of(sizeof(Frame) + slots * sizeof(Slot)));
    };
    const uint32_t stored_slots = function.slots + function.lists;
    routine.function = &function;
    routine.entry = entry;
    routine.plain_slots = function.kind == FunctionKind::Main ? threaded_.root_slot(function.slots) : function.slots;
    routine.slots = routine.plain_slots + function.lists;
    // The dispatch loop may read a frame's first slot without using it, so there always is one.
    routine.counted_class = class_for(std::max(routine.slots, 1U));
    routine.atomic_class = class_for(std::max(routine.slots, kSmallestFrame));
    routine.memory = 2 + stored_slots;
    routine.work = stored_slots / 16;
    routine.has_exits = std::any_of(function.instructions.begin(), function.instructions.end(), adds_exit);
    routine.is_small = function.lists == 0 && routine.slots <= kMostSlotsOnStack;
    routine.is_large = routine.atomic_class > Heap::kExactClasses;
  }

  std::span<Decoded> instructions_of(const Routine& routine) const {
    return all_decoded_.subspan(static_cast<size_t>(routine.entry - cells_.data()),
                                routine.function->instructions.size());
  }

  // Numbers a list after the plain slots, and calls the root frame by one name wherever it is reached from.
  Operand resolved(const Function& user, Operand operand, bool is_list) const {
    if (space_of(operand) == Space::Constant) return operand;
    const Function& holder = holder_of(user, operand);
    const bool is_root = holder.kind == FunctionKind::Main;
    uint32_t index = index_of(operand) + (is_list ? holder.slots : 0);
    if (is_root) index = threaded_.root_slot(index);
    if (&holder == &user) return place(Space::Frame, index);
    return is_root ? place(Space::Root, index) : outer_place(hops_of(operand), index);
  }

  // What an instruction takes beyond the usual, because it has very many arguments or reaches far out for them. A
  // call's are counted with its frame, and a list's by their number.
  static uint32_t extra_work_of(const Decoded& decoded) {
    const OpcodeInfo& info = info_of(decoded.opcode);
    uint64_t work = decoded.signature != nullptr ? decoded.arguments.size() * 2 : 0;
    for (size_t i = 0; i < info.operands.size(); ++i)
      work += is_place(info.operands[i]) ? hops_of(decoded.operands[i]) : 0;
    for (const Argument& argument : decoded.arguments)
      work += uint64_t{hops_of(argument.operand)} * width_of(argument.type);
    return static_cast<uint32_t>(std::min<uint64_t>(work_past_allowance(work), UINT32_MAX));
  }

  static bool are_simple(std::span<const Field> fields) {
    const auto is_one_slot = [](const Field& field) { return !is_list(field.type) && width_of(field.type) == 1; };
    return fields.size() <= kFewFields && std::all_of(fields.begin(), fields.end(), is_one_slot);
  }

  void resolve(const Routine& routine) {
    const Function& function = *routine.function;
    const Instruction* instruction = function.instructions.data();
    for (Decoded& decoded : instructions_of(routine)) {
      static_cast<Instruction&>(decoded) = *instruction++;
      decoded.routine = &routine;
      decoded.function = function_for(decoded);
      decoded.index = static_cast<uint32_t>(&decoded - all_decoded_.data());
      const OpcodeInfo& info = info_of(decoded.opcode);
      for (size_t i = 0; i < info.operands.size(); ++i) {
        const Extent extent = extent_of(info.operands[i], decoded.type);
        if (extent.slots > 0) decoded.operands[i] = resolved(function, decoded.operands[i], extent.list);
        if (info.operands[i] == OperandKind::Function) decoded.callee = &routines_[decoded.operands[i]];
        if (info.operands[i] == OperandKind::Import) decoded.signature = &code_.imports[decoded.operands[i]];
        if (info.operands[i] == OperandKind::Signature) decoded.signature = &code_.signatures[decoded.operands[i]];
      }
      const std::span<Argument> arguments = region_.copy(decoded.arguments);
      for (Argument& argument : arguments)
        argument.operand = resolved(function, argument.operand, is_list(argument.type));
      decoded.arguments = arguments;
      decoded.has_simple_fields = decoded.signature != nullptr && are_simple(decoded.signature->fields);
      decoded.extra_work = extra_work_of(decoded);
      if (decoded.opcode == Opcode::Host) decoded.site = threaded_.site_count++;
      if (decoded.callee != nullptr || decoded.opcode == Opcode::Host) split_into_words(decoded);
    }
  }

  void split_into_words(Decoded& decoded) {
    size_t count = 0;
    for (const Argument& argument : decoded.arguments) count += width_of(argument.type);
    const std::span<Argument> words = region_.array<Argument>(count);
    if (words.empty()) return;
    Argument* next = words.data();
    Argument* next_list = decoded.callee != nullptr ? next + decoded.callee->function->parameter_slots : nullptr;
    for (const Argument& argument : decoded.arguments) {
      if (argument.type != Type::Vec3) {
        *(is_list(argument.type) && next_list != nullptr ? next_list++ : next++) = argument;
        continue;
      }
      for (uint32_t i = 0; i < 3; ++i) *next++ = {Type::Number, argument.operand + place(Space::Frame, i)};
    }
    decoded.words = words;
  }

  bool choose_handlers(const Routine& routine) {
    const std::span<Decoded> instructions = instructions_of(routine);
    Vector<HeldSlots> after(region_.allocator());
    Vector<Handler> singles(region_.allocator());
    if (!after.resize(instructions.size()) || !singles.resize(instructions.size())) return false;
    trace_accumulator(instructions, after.span());

    // From the end, so that no pair runs on into the top of a loop that must load the accumulator first.
    for (size_t i = instructions.size(); i-- > 0;) {
      Decoded& decoded = instructions[i];
      Cell& cell = cells_[decoded.index];
      singles[i] = select_handler(threaded_, decoded, cell);
      cell.handler = decoded.handler =
          entry_of(kUseHandlers ? longest_match(singles.span().subspan(i)) : Handler::General);
      if (decoded.starts_loop && decoded.held.width > 0) cell.handler = entry_of(singles[i] = Handler::EnterLoop);
    }

    for (size_t i = 0; i < instructions.size(); ++i) {
      const Operand* target = target_of(instructions[i], OperandKind::Back);
      if (target == nullptr) continue;
      const Decoded& top = instructions[*target];
      cells_[instructions[i].index].top = after[i] == top.held ? top.handler : cells_[top.index].handler;
    }
    return true;
  }

  // The tests build a runtime without handlers, as the measure of what they must do.
#ifdef SPELLVM_GENERAL_PATH_ONLY
  static constexpr bool kUseHandlers = false;
#else
  static constexpr bool kUseHandlers = true;
#endif

  const Code& code_;
  Region& region_;
  Threaded& threaded_;
  std::span<Cell> cells_;
  std::span<Decoded> all_decoded_;
  std::span<Routine> routines_;
};

}  // namespace

bool thread_code(const Code& code, Region& region, Threaded& threaded) {
  return Threader(code, region, threaded).run();
}

}  // namespace spellvm
