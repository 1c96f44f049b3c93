// The game, as a world sees it: the callbacks that belong to no op, and the record of a callback in progress.
#pragma once

#include <spellvm/spellvm.h>

#include "vm/maths/float_modes.h"
#include "vm/sim/command.h"

namespace spellvm {

// A callback that is no op or query has one of these as its site, which only says what it must answer.
inline constexpr CallSite kNoAnswer = {};
inline constexpr CallSite kYesOrNo = [] {
  CallSite site = {};
  site.returns = Type::Bool;
  return site;
}();

// One callback in progress. It says on whose behalf the callback runs, and takes its answer. A field is set only where
// it applies, since filling them all would slow every call.
struct Call {
  // An execution has one record for all of its ops and queries.
  Call() = default;
  // This makes one for any other callback.
  SPELLVM_INLINE explicit Call(Cast* by, const CallSite& answer = kNoAnswer, const Command* attempt = nullptr)
      : cast(by),
        site(&answer),
        is_eventful(true),
        is_declined(false),
        has_failed(false),
        has_diverted_site(false),
        about(nullptr),
        request(attempt),
        handle(0) {}

  Cast* cast;
  const CallSite* site;
  // A call is *eventful* if the callback did more than answer, or may have: it may have failed, or called the world.
  // Its caller must then look at all that could have changed.
  bool is_eventful;
  bool is_declined;
  bool has_failed;
  bool has_diverted_site;  // See divert_site().
  uint32_t ordinal;        // With the position, it makes an op's key. It is only set once the call is eventful.
  // For an op that makes a handle, the answer is the game's value. A list is not yet on any account.
  Slot result[3];
  const CallSite* about;   // A release or a notice has here the site of the op that it is about, if any.
  const Command* request;  // If there is no cast, this is the one that does not exist yet, or null.
  uint64_t handle;         // An op that makes a handle has its id here.
  uint64_t removals;       // An op that makes an entity has here how many removals had been reported before it.
  Message* failure;        // It is null if there was no memory for the message.
  uint32_t open_position;  // It stands in for the position of an open site.

  Type returns() const { return site->returns; }
  bool is_op_or_query() const { return site->binding != nullptr; }
  bool makes_handle() const { return site->result_kind == ResultKind::Handle; }

  // Gives the site of the op or query that the callback is or is about, or null.
  const CallSite* op_site() const { return is_op_or_query() ? site : about; }
  uint32_t position() const { return op_site()->instruction != nullptr ? op_site()->position : open_position; }
  uint32_t op_ordinal() const { return is_eventful ? ordinal : cast->instance.ops_performed; }

  SPELLVM_INLINE void make_eventful() {
    ordinal = op_ordinal();
    is_eventful = true;
  }

  // The callback is about to call the world, which may come to the same site again while the callback still looks at
  // the site's arguments. So until the callback is over, that site is performed with care, on a copy of them.
  void divert_site() {
    if (site->perform == perform_with_care) return;
    const_cast<CallSite*>(site)->perform = perform_with_care;
    has_diverted_site = true;
  }
  void restore_site() {
    if (std::exchange(has_diverted_site, false)) const_cast<CallSite*>(site)->perform = site->own_routine;
  }
};

// Sees all that passes between a world and its game: a recording being written, or one being replayed.
class Tape {
 public:
  virtual void commanded(const Command& command) = 0;
  virtual void ticked() = 0;
  virtual void bound(const Binding& binding) = 0;
  virtual void loaded(const Pack& pack) = 0;
  // The callback has returned or, in a replay, is to be played.
  virtual void exchange(Call& call) = 0;

 protected:
  ~Tape() = default;
};

class Game {
 public:
  explicit Game(const spell_config& config) : user(config.user) {
    if (config.engine == nullptr) return;
    release = config.engine->release;
    alive = config.engine->alive;
  }

  decltype(spell_engine::release) release = nullptr;
  decltype(spell_engine::alive) alive = nullptr;
  void* user;

  // The game is *watched* if anything must be done around each callback: a trace, a tape, or a change of floating-point
  // modes.
  bool is_watched() const { return is_watched_; }

  Tape* tape() const { return tape_; }
  void set_tape(Tape* tape) {
    tape_ = tape;
    update();
  }

  void set_listener(uint32_t kinds, spell_listener listener, void* listener_user) {
    listener_ = listener;
    listener_user_ = listener_user;
    listener_kinds_ = listener != nullptr ? kinds : 0;
    update();
  }

  bool wants_notice(uint32_t kind) const { return (notice_kinds_ & kind) != 0; }
  void tell_listener(const spell_notice& notice) const {
    if ((listener_kinds_ & notice.kind) != 0) listener_(listener_user_, &notice);
  }

  // For the length of one of the game's calls, this puts the default floating-point modes in place of the game's own.
  class OurModes {
   public:
    SPELLVM_INLINE explicit OurModes(Game& game) : game_(game), outer_(game.modes_) {
      const FloatModes modes = float_modes();
      if (SPELLVM_RARELY((modes | outer_) != 0)) game.switch_modes(modes, 0);
    }
    OurModes(const OurModes&) = delete;
    OurModes& operator=(const OurModes&) = delete;
    SPELLVM_INLINE ~OurModes() {
      if (SPELLVM_RARELY((game_.modes_ | outer_) != 0)) game_.switch_modes(outer_, game_.modes_);
    }

   private:
    Game& game_;
    FloatModes outer_;
  };

  // For the length of a callback, this puts the game's own back.
  class TheirModes {
   public:
    explicit TheirModes(const Game& game) : modes_(game.modes_) {
      if (modes_ != 0) set_float_modes(modes_);
    }
    TheirModes(const TheirModes&) = delete;
    TheirModes& operator=(const TheirModes&) = delete;
    ~TheirModes() {
      if (modes_ != 0) set_float_modes(0);
    }

   private:
    FloatModes modes_;
  };

 private:
  SPELLVM_COLD void switch_modes(FloatModes remembered, FloatModes in_force) {
    modes_ = remembered;
    set_float_modes(in_force);
    update();
  }

  // A listener may act on any notice, and a replay may listen to others than the game did. So a tape has them all made.
  void update() {
    notice_kinds_ = tape_ != nullptr ? uint32_t{SPELL_NOTICES_ALL} : listener_kinds_;
    is_watched_ = modes_ != 0 || wants_notice(SPELL_NOTICE_OP | SPELL_NOTICE_OP_DONE | SPELL_NOTICE_RELEASE);
  }

  bool is_watched_ = false;
  uint32_t notice_kinds_ = 0;
  uint32_t listener_kinds_ = 0;
  FloatModes modes_ = 0;  // These are the game's while it is calling us, and otherwise the defaults.
  Tape* tape_ = nullptr;
  spell_listener listener_ = nullptr;
  void* listener_user_ = nullptr;
};

}  // namespace spellvm
