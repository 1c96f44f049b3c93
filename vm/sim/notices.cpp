#include "vm/sim/notices.h"

#include "vm/sim/callbacks.h"

namespace spellvm {
namespace {

constexpr uint32_t kLongestStack = 32;

// Returned from a call and then copied, a location would stall the processor at each frame of a stack.
SPELLVM_INLINE spell_location location_of(const Decoded& instruction, const Code& code,
                                          const SourcePosition& position) {
  const Text& function =
      position.inlined != 0 ? code.inlined_calls[position.inlined - 1].function : instruction.routine->function->name;
  return {code.files[position.file].data, function.data, position.line, position.column};
}

// A notice, with the room for what it points at.
class Notice {
 public:
  Notice(World& world, uint32_t kind, Cast* cast) : call(cast), world_(world), exporter_(world.exporter()) {
    fields.kind = kind;
  }

  Notice(World& world, uint32_t kind, const Call& op) : Notice(world, kind, op.cast) {
    call.about = op.op_site();
    call.handle = op.makes_handle() ? op.handle : 0;
    call.ordinal = op.op_ordinal();
    call.open_position = op.position();
  }

  // It copies the error, as the listener may make calls that set the world's error anew.
  void set_error() {
    const std::span<char> copy = exporter_.array<char>(world_.error.view().size() + 1);
    std::copy_n(world_.error.c_str(), copy.size(), copy.data());
    set_text(copy.empty() ? "out of memory" : std::string_view(copy.data(), copy.size() - 1));
  }

  void set_text(std::string_view text) {
    fields.text = text.data();
    fields.text_length = static_cast<uint32_t>(text.size());
  }

  spell_value& set_value(Type type, const Slot* slots) {
    exporter_.write(value_, type, slots);
    fields.value = &value_;
    return value_;
  }

  void set_arguments(const Slot* slots) {
    const std::span<spell_argument> arguments = exporter_.arguments(*call.about->binding, slots);
    fields.arguments = arguments.data();
    fields.argument_count = static_cast<uint32_t>(arguments.size());
  }

  void set_stack(Frame* frame, const Cell* at) {
    const Threaded& threaded = call.cast->spell();
    const std::span<spell_location> stack = exporter_.array<spell_location>(kLongestStack);
    fields.stack = stack.data();
    const SourcePosition* position = &threaded.decoded_at(at).position;
    for (spell_location& location : stack) {
      location = location_of(threaded.decoded_at(at), *threaded.code, *position);
      ++fields.stack_count;
      if (position->inlined != 0) {
        position = &threaded.code->inlined_calls[position->inlined - 1].position;
        continue;
      }
      if (!frame->has(Frame::kCalled)) break;
      at = threaded.call_of(*frame);
      frame = frame->link;
      position = &threaded.decoded_at(at).position;
    }
  }

  void send() {
    spell_context context;
    fields.context = &describe(world_, call, context);
    call_back(world_, call, [&] { world_.game.tell_listener(fields); });
    if (call.has_failed && call.failure != nullptr) world_.scratch.destroy(call.failure);
  }

  spell_notice fields = {};
  Call call;

 private:
  World& world_;
  Exporter exporter_;
  spell_value value_ = {};
};

}  // namespace

void notify(World& world, uint32_t kind, Cast* cast) {
  if (!world.game.wants_notice(kind)) return;
  Notice notice(world, kind, cast);
  static_assert(static_cast<spell_outcome>(Stage::Finished) == SPELL_OUTCOME_FINISHED &&
                static_cast<spell_outcome>(Stage::Cancelled) == SPELL_OUTCOME_CANCELLED &&
                static_cast<spell_outcome>(Stage::Failed) == SPELL_OUTCOME_FAILED);
  if (cast != nullptr && cast->has_ended()) notice.fields.outcome = static_cast<spell_outcome>(cast->stage);
  notice.send();
}

SPELLVM_COLD void notify_error(World& world, Cast* cast, Frame* frame, const Cell* at) {
  if (!world.game.wants_notice(SPELL_NOTICE_ERROR)) return;
  Notice notice(world, SPELL_NOTICE_ERROR, cast);
  notice.set_error();
  if (frame != nullptr) notice.set_stack(frame, at);
  notice.send();
}

SPELLVM_COLD void notify_refusal(World& world, const Command& request, spell_status refusal) {
  if (!world.game.wants_notice(SPELL_NOTICE_REFUSED)) return;
  Notice notice(world, SPELL_NOTICE_REFUSED, nullptr);
  notice.call.request = &request;
  const spell_refusal reasons = describe_refusal(world, refusal);
  notice.fields.refusal = refusal;
  notice.fields.reasons = &reasons;
  if (refusal == SPELL_REFUSED_ERROR) notice.set_error();
  notice.send();
}

SPELLVM_COLD spell_refusal describe_refusal(World& world, spell_status status) {
  const bool has_reasons =
      status == SPELL_REFUSED_REQUIRES || status == SPELL_REFUSED_BLOCKED || status == SPELL_REFUSED_ERROR;
  const Refusal refusal = has_reasons ? world.refusal : Refusal{};
  return {status, to_string(world.texts.hand_out(refusal.why)), to_string(world.texts.find(refusal.blocked_by)),
          refusal.place};
}

SPELLVM_COLD void notify_pause(World& world, Strand& strand) {
  if (!world.game.wants_notice(SPELL_NOTICE_PAUSE)) return;
  Notice notice(world, SPELL_NOTICE_PAUSE, &strand.cast());
  notice.set_stack(strand.frame(), strand.position());
  notice.send();
}

void notify_log(Execution& run, const Decoded& log) {
  World& world = run.world();
  if (!world.game.wants_notice(SPELL_NOTICE_LOG)) return;
  Notice notice(world, SPELL_NOTICE_LOG, &run.cast());
  if (log.operands[2] != 0) notice.set_text(world.texts.hand_out(run.at(log.operands[0])->bits).view());
  if (log.type != Type::Nothing) notice.set_value(log.type, run.at(log.operands[1]));
  notice.set_stack(run.frame(), run.ip);
  notice.send();
}

SPELLVM_COLD void notify_name(World& world, Entity entity, Name name) {
  if (!world.game.wants_notice(SPELL_NOTICE_NAME)) return;
  Notice notice(world, SPELL_NOTICE_NAME, nullptr);
  const Slot slot{entity};
  notice.set_value(Type::Entity, &slot);
  notice.set_text(world.texts.find(name).view());
  notice.send();
}

SPELLVM_COLD void notify_op(World& world, const Call& call, const Slot* arguments) {
  Notice notice(world, SPELL_NOTICE_OP, call);
  notice.set_arguments(arguments);
  notice.send();
}

SPELLVM_COLD void notify_op_done(World& world, const Call& call, bool made_thing) {
  Notice notice(world, SPELL_NOTICE_OP_DONE, call);
  if (call.returns() != Type::Nothing) notice.set_value(call.returns(), call.result);
  notice.fields.made_thing = made_thing ? 1 : 0;
  notice.send();
}

SPELLVM_COLD void notify_release(World& world, const Call& call, const spell_release_args& release) {
  Notice notice(world, SPELL_NOTICE_RELEASE, call);
  const Slot slot{release.entity != 0 ? release.entity : release.handle.id};
  notice.set_value(release.entity != 0 ? Type::Entity : Type::Handle, &slot).host_value = release.handle.host_value;
  notice.fields.reason = release.reason;
  notice.send();
}

spell_location location_of(const Threaded& threaded, const Cell* at) {
  const Decoded& instruction = threaded.decoded_at(at);
  return location_of(instruction, *threaded.code, instruction.position);
}

}  // namespace spellvm
