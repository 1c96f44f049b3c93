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
    const auto frame_class = static_cast<uint32_t>(Heap::class_of(size));
    routine = {&function, entry, frame_class, slots, 2 + slots, slots / 16, has_exits};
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
      step.function = function_for(step);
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

  bool choose_handlers(const Routine& routine) {
    const std::span<Step> steps = steps_of(routine);
    Vector<Held> after(arena_.allocator());
    Vector<Handler> singles(arena_.allocator());
    if (!after.resize(steps.size()) || !singles.resize(steps.size())) return false;
    trace_accumulator(steps, after.span());

    // From the end, so that no pair runs on into the top of a loop that must load the accumulator first.
    for (size_t i = steps.size(); i-- > 0;) {
      Step& step = steps[i];
      Op& op = ops_[step.index];
      singles[i] = select_handler(threaded_, step, op);
      op.handler = step.handler = entry_of(kUseHandlers ? longest_match(singles.span().subspan(i)) : Handler::General);
      if (step.starts_loop && step.held.width > 0) op.handler = entry_of(singles[i] = Handler::EnterLoop);
    }

    for (size_t i = 0; i < steps.size(); ++i) {
      const Operand* target = target_of(steps[i], OperandKind::Back);
      if (target == nullptr) continue;
      const Step& top = steps[*target];
      ops_[steps[i].index].top = after[i] == top.held ? top.handler : ops_[top.index].handler;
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
