#include "tools/play/trace/tracer.h"

#include <cstdio>

#include "compiler/compile.h"
#include "tools/play/bytes.h"
#include "tools/play/timeline/words.h"
#include "tools/play/trace/effects.h"
#include "tools/play/trace/events.h"
#include "tools/play/trace/follower.h"
#include "vm/interp/general.h"
#include "vm/sim/observer.h"
#include "vm/state/replay.h"

namespace spellvm::tools {
namespace {

TraceOptions with_standard_events(TraceOptions options) {
  const compiler::Compiler compiler;
  const std::vector<std::string> standard = names_in_events(compiler.host());
  options.event_names.insert(options.event_names.end(), standard.begin(), standard.end());
  return options;
}

}  // namespace

std::vector<std::string> names_in_events(const compiler::Host& host) {
  std::vector<std::string> names;
  for (const auto& [name, event] : host.events) {
    names.push_back(name);
    for (const compiler::HostParam& field : event.params) names.push_back(field.name);
  }
  return names;
}

class Tracer::Observing final : public Observer {
 public:
  explicit Observing(TraceOptions options) : options_(with_standard_events(std::move(options))) {}

  void attach(World& world) override {
    narrator_.attach(world);
    world.observer = this;
    world.interpreter = [](Run& run) {
      static_cast<Observing*>(Execution::of(run).world().observer)->run_traced(Execution::of(run));
    };
  }

  // The spells that it holds are in the world's memory.
  void detach() override { following_.spells = {}; }

  void event_begins(const Event& event) override {
    watch([&] { events_.begin(event); });
  }
  void event_wakes(Strand& strand) override {
    watch([&] { events_.woken(strand); });
  }
  void event_ends() override {
    watch([&] { events_.end(); });
  }

  void rate_changes(const Cast& cast, int64_t rate) override {
    watch([&] { tell_rate(narrator_, cast, rate); });
  }

  void hear(const spell_notice& notice) {
    safely([&] { narrator_.close(); });
    watch([&] {
      if (tells_of_error(notice)) add_error_moment(notice);
      narrator_.hear(notice);
      if (notice.kind == SPELL_NOTICE_START || notice.kind == SPELL_NOTICE_REFUSED) after_attempt(notice);
      if (notice.kind == SPELL_NOTICE_END) following_.strands.end_cast(notice.context->cast);
      if (notice.kind == SPELL_NOTICE_REWIND) following_.strands.end_all();
    });
  }

  void tell_action(const arena::Scene& scene, const arena::Action& action) {
    const TracePlace place =
        action.line != 0 ? TracePlace{trace_.keep(scene.file), action.line, action.column} : TracePlace{};
    narrator_.add(TraceLine::Kind::Action, nullptr, "scene: " + action.words, place);
  }

  void flush() {
    if (failure_) std::rethrow_exception(failure_);
    narrator_.close();
  }

  bool has_met_the_spell() const { return has_met_the_spell_; }
  const Trace& trace() const { return trace_; }

 private:
  // No exception may pass through the VM.
  template <class Work>
  void safely(Work work) noexcept {
    try {
      if (!failure_) work();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  // What the game only asks about does not happen, and so is left out.
  bool is_watching() const { return !failure_ && !narrator_.is_cut() && narrator_.world().in_progress.questions == 0; }

  template <class Work>
  void watch(Work work) noexcept {
    if (is_watching()) safely(work);
  }

  void run_traced(Execution& run) {
    if (run.mode == Execution::Mode::Handler)
      watch([&] { events_.handler_begins(run.cast(), *run.decoded().routine); });
    std::optional<Follower> follower;
    if (narrator_.follows(run.cast().spell().name)) watch([&] { follower.emplace(following_, run, innermost_); });
    if (!follower) return interpret(run);

    has_met_the_spell_ = true;
    const Follower* outer = std::exchange(innermost_, &*follower);
    watch([&] { follower->begin(); });
    for (;;) {
      const Decoded& instruction = run.decoded();
      watch([&] { follower->before(instruction); });
      if (!run_general(run)) break;
      watch([&] {
        tell_effect(narrator_, run, instruction);
        follower->after(instruction);
      });
    }
    watch([&] { follower->end(); });
    innermost_ = outer;
  }

  void after_attempt(const spell_notice& notice) {
    following_.strands.end_cast(0);
    if (!narrator_.follows(notice.context->spell.hash)) return;
    has_met_the_spell_ = true;
    tell_of_attempt(narrator_, notice);
  }

  // An error that no instruction of the cast has caused has no frames to show.
  void add_error_moment(const spell_notice& notice) {
    std::optional<Moment> moment = std::exchange(following_.failure, std::nullopt);
    if (!options_.keeps_moments) return;
    if (!moment || moment->stack->cast != narrator_.number_of(notice.context->cast)) {
      const std::string_view spell = trace_.keep(text_of(notice.context->spell));
      const TracePlace place = narrator_.place_of(notice);
      moment = Moment{.time = notice.context->time, .tick = notice.context->tick, .strand = trace_.strands.size()};
      moment->stack = std::make_shared<const CallState>(
          CallState{spell, place, {}, 0, std::make_shared<const CastState>(), nullptr});
      trace_.strands.push_back({std::string(spell), trace_.moments.size(), trace_.moments.size() + 1});
    }
    moment->kind = Moment::Kind::Error;
    moment->lines = trace_.lines.size();
    trace_.moments.push_back(std::move(*moment));
  }

  const TraceOptions options_;
  Trace trace_;
  Narrator narrator_{trace_, options_};
  Following following_{narrator_, options_.keeps_moments};
  EventTeller events_{narrator_, options_.event_names};
  const Follower* innermost_ = nullptr;
  std::exception_ptr failure_;
  bool has_met_the_spell_ = false;
};

Tracer::Tracer(TraceOptions options) : observing_(std::make_unique<Observing>(std::move(options))) {}

Tracer::~Tracer() = default;

void Tracer::follow(arena::Runner& runner) {
  observing_->attach(*runner.world());
  runner.on_action([this, &runner](const arena::Action& action) { observing_->tell_action(runner.scene(), action); });
}

spell_status Tracer::replay(std::string_view recording, const spell_replay_config& config, uint64_t& tick,
                            spell_message& error) {
  Message message;
  const spell_status status = spellvm::replay(bytes_of(recording), config, {}, tick, message, observing_.get());
  std::snprintf(error.text, sizeof error.text, "%s", message.c_str());
  return status;
}

void Tracer::hear(const spell_notice& notice) noexcept { observing_->hear(notice); }

void Tracer::flush() { observing_->flush(); }

bool Tracer::has_met_the_spell() const { return observing_->has_met_the_spell(); }

const Trace& Tracer::trace() const { return observing_->trace(); }

}  // namespace spellvm::tools
