// Turns verified code into its threaded form.
#include <algorithm>

#include "vm/interp/handler.h"
#include "vm/interp/threaded.h"

namespace spellvm {
namespace {

// What the accumulator holds on the way into an instruction: a slot, or one of these.
constexpr int32_t kUnknown = -1;
constexpr int32_t kUnreached = -2;

void merge(int32_t& into, int32_t held) { into = into == kUnreached || into == held ? held : kUnknown; }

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

// The slot whose value an instruction's handler leaves in the accumulator, when it goes on to the next one.
int32_t accumulated_after(const Step& step, int32_t before) {
  const Operand first = step.operands[0];
  const OperandKind kind = info_of(step.opcode).operands[0];
  const Extent extent = extent_of(kind, step.type);
  const bool is_near = space_of(first) == Space::Frame;
  const bool gives_number =
      kind == OperandKind::SetNumber || (kind == OperandKind::SetValue && step.type == Type::Number);
  // A strand that has waited for a race starts with an empty accumulator.
  if (gives_number && is_near && step.opcode != Opcode::Race) return static_cast<int32_t>(index_of(first));

  const bool only_tests = step.opcode >= Opcode::Jump && step.opcode <= Opcode::JumpIfNotEqual;
  const bool only_stores = step.opcode == Opcode::SetItem || step.opcode == Opcode::Push ||
                           (step.opcode == Opcode::Move && !is_near && !extent.list);
  return only_tests || only_stores ? before : kUnknown;
}

class Threader {
 public:
  Threader(const Code& code, Arena& arena, Threaded& threaded) : code_(code), arena_(arena), threaded_(threaded) {}

  bool run() {
    size_t count = 0;
    for (const Function& function : code_.functions) count += function.instructions.size();
    const std::span<Slot> constants = arena_.array<Slot>(code_.constants.size());
    ops_ = arena_.array<Op>(count);
    steps_ = arena_.array<Step>(count);
    routines_ = arena_.array<Routine>(code_.functions.size());
    if (arena_.failed()) return false;
    for (size_t i = 0; i < constants.size(); ++i) constants[i].bits = code_.constants[i];
    threaded_ = {&code_, constants.data(), ops_, steps_, routines_};

    size_t first = 0;
    for (size_t i = 0; i < routines_.size(); ++i) {
      describe(routines_[i], code_.functions[i], &ops_[first]);
      first += code_.functions[i].instructions.size();
    }
    for (const Routine& routine : routines_) {
      resolve(routine);
      if (arena_.failed() || !choose_handlers(routine)) return false;
    }
    return true;
  }

 private:
  static void describe(Routine& routine, const Function& function, const Op* entry) {
    const uint32_t slots = function.slots + function.lists;
    const size_t size = sizeof(Frame) + std::max(slots, kSmallestFrame) * sizeof(Slot);
    const bool has_exits =
        std::any_of(function.instructions.begin(), function.instructions.end(),
                    [](const Instruction& at) { return at.opcode == Opcode::Defer || at.opcode == Opcode::On; });
    routine = {&function, entry, static_cast<uint32_t>(Heap::class_of(size)), slots, 2 + slots, slots / 16, has_exits};
  }

  std::span<Step> steps_of(const Routine& routine) const {
    return steps_.subspan(static_cast<size_t>(routine.entry - ops_.data()), routine.function->instructions.size());
  }

  // Numbers a list after the plain slots, and calls the root frame by one name wherever it is reached from.
  Operand resolved(const Function& user, Operand operand, bool is_list) const {
    const Function* main = code_.functions.data();
    if (space_of(operand) == Space::Constant) return operand;
    const Function* holder = space_of(operand) == Space::Root ? main : &user;
    for (uint32_t hops = hops_of(operand); hops > 0; --hops) holder = &code_.functions[holder->parent];
    const uint32_t index = index_of(operand) + (is_list ? holder->slots : 0);
    if (holder == &user) return place(Space::Frame, index);
    return holder == main ? place(Space::Root, index) : outer_place(hops_of(operand), index);
  }

  void resolve(const Routine& routine) {
    const Function& function = *routine.function;
    const Instruction* instruction = function.instructions.data();
    for (Step& step : steps_of(routine)) {
      static_cast<Instruction&>(step) = *instruction++;
      step.routine = &routine;
      step.index = static_cast<uint32_t>(&step - steps_.data());
      const OpcodeInfo& info = info_of(step.opcode);
      for (size_t i = 0; i < info.operands.size(); ++i) {
        const Extent extent = extent_of(info.operands[i], step.type);
        if (extent.slots > 0) step.operands[i] = resolved(function, step.operands[i], extent.list);
        if (info.operands[i] == OperandKind::Function) step.callee = &routines_[step.operands[i]];
      }
      const std::span<Argument> arguments = arena_.copy(step.arguments);
      for (Argument& argument : arguments)
        argument.operand = resolved(function, argument.operand, is_list(argument.type));
      step.arguments = arguments;
      if (step.callee != nullptr || step.opcode == Opcode::Host) split_into_words(step);
    }
  }

  void split_into_words(Step& step) {
    size_t count = 0;
    for (const Argument& argument : step.arguments) count += width_of(argument.type);
    const std::span<Argument> words = arena_.array<Argument>(count);
    if (words.empty()) return;
    Argument* next = words.data();
    Argument* next_list = step.callee != nullptr ? next + step.callee->function->parameter_slots : nullptr;
    for (const Argument& argument : step.arguments) {
      if (argument.type != Type::Vec3) {
        *(is_list(argument.type) && next_list != nullptr ? next_list++ : next++) = argument;
        continue;
      }
      for (uint32_t i = 0; i < 3; ++i) *next++ = {Type::Number, argument.operand + place(Space::Frame, i)};
    }
    step.words = words;
  }

  static const Operand* target_of(const Step& step, OperandKind kind) {
    const OpcodeInfo& info = info_of(step.opcode);
    for (size_t i = 0; i < info.operands.size(); ++i) {
      if (info.operands[i] == kind) return &step.operands[i];
    }
    return nullptr;
  }

  // One pass suffices, as the top of a loop takes the accumulator to be unknown. That is also where a pause resumes.
  bool choose_handlers(const Routine& routine) {
    const std::span<Step> steps = steps_of(routine);
    Vector<int32_t> held(arena_.allocator());
    Vector<Handler> handlers(arena_.allocator());
    if (!held.resize(steps.size() + 1) || !handlers.resize(steps.size())) return false;
    std::fill(held.begin(), held.end(), kUnreached);
    const Function& function = *routine.function;
    held[0] = function.kind == FunctionKind::Called && function.parameter_slots > 0 ? 0 : kUnknown;
    for (const Step& step : steps) {
      if (const Operand* target = target_of(step, OperandKind::Back)) held[*target] = kUnknown;
    }

    for (size_t i = 0; i < steps.size(); ++i) {
      Step& step = steps[i];
      step.accumulated = static_cast<uint32_t>(std::max(held[i], 0));
      handlers[i] = select_handler(threaded_, step, held[i] >= 0, ops_[step.index]);
      const int32_t after = accumulated_after(step, std::max(held[i], kUnknown));
      if (const Operand* target = target_of(step, OperandKind::Forward)) merge(held[*target], after);
      if (step.opcode != Opcode::Jump && step.opcode != Opcode::Loop && step.opcode != Opcode::Return)
        merge(held[i + 1], after);
    }

    for (size_t i = 0; i < steps.size(); ++i) {
      set_handler(ops_[steps[i].index], kUseHandlers ? longest_match(handlers.span().subspan(i)) : Handler::General);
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
  Arena& arena_;
  Threaded& threaded_;
  std::span<Op> ops_;
  std::span<Step> steps_;
  std::span<Routine> routines_;
};

}  // namespace

bool thread_code(const Code& code, Arena& arena, Threaded& threaded) { return Threader(code, arena, threaded).run(); }

}  // namespace spellvm
