// What each step and function may do, and how it may end. Whatever cannot be known counts as possible, so that the
// rules built on this stay silent when in doubt.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "compiler/check/tree.h"

namespace spellvm::compiler {

// A set of things that steps may do, as the bits below.
using Deeds = uint32_t;

// Unlike kWaits, which goes by the kind of step, this leaves out a wait of zero and branches that never wait.
constexpr Deeds kPassesTime = 1U << 0U;
constexpr Deeds kLingers = 1U << 1U;         // starts a fork that passes time
constexpr Deeds kHandlerLingers = 1U << 2U;  // adds a handler that would
constexpr Deeds kHurts = 1U << 3U;           // deal_damage
constexpr Deeds kActs = 1U << 4U;            // heal and move
constexpr Deeds kPrepares = 1U << 5U;        // the other standard ops that change the game, set_cooldown and time_rate
constexpr Deeds kCallsGame = 1U << 6U;       // an op of the game's own, which may do anything
constexpr Deeds kRunsSpells = 1U << 7U;      // cast, cancel and emit, likewise
constexpr Deeds kStops = 1U << 8U;           // stop and keep
constexpr Deeds kReadsStats = 1U << 9U;      // by stat(), or by a query of the game's own
constexpr Deeds kSetsVars = 1U << 10U;
constexpr Deeds kLogs = 1U << 11U;
constexpr Deeds kEndsCast = 1U << 12U;
constexpr Deeds kAimsByDefault = 1U << 13U;  // an op that is left to act on the cast's target

constexpr Deeds kAnyDeed = ~kAimsByDefault;
constexpr Deeds kWork = kHurts | kActs | kCallsGame | kRunsSpells;
constexpr Deeds kChangesGame = kWork | kPrepares | kStops;

struct Behaviour {
  Deeds deeds = 0;
  bool goes_on = true;  // to the next step
  bool breaks = false;
  bool continues = false;
  bool returns = false;

  bool may(Deeds any) const { return (deeds & any) != 0; }
};

class Behaviours {
 public:
  explicit Behaviours(const CheckedSpell& spell);

  const Behaviour& of(const CheckedStep& step) const { return steps_.at(&step); }
  Behaviour of(const Block& block) const;

  // Each comes after those that it calls, but for calls of one that is_recursive().
  const std::vector<const CheckedFunction*>& callees_first() const { return order_; }
  bool is_recursive(const CheckedFunction& function) const { return functions_[function.id].recursive; }

 private:
  struct FunctionState {
    bool seen = false;
    bool done = false;
    bool recursive = false;
    Behaviour behaviour;
  };

  void add_with_callees(const CheckedFunction& first);
  Behaviour add_block(const Block& block);
  Behaviour add_step(const CheckedStep& step);
  Behaviour of_call(const CheckedFunction& function) const;
  Deeds deeds_of_formulas(const CheckedStep& step) const;

  const CheckedSpell& spell_;
  std::vector<FunctionState> functions_;
  std::vector<const CheckedFunction*> order_;
  absl::flat_hash_map<const CheckedStep*, Behaviour> steps_;
};

// Whether the formula itself, not a part of it, asks the game for what a modifier may change.
bool reads_stats(const Expr& expr);

// Whether the step is a host op whose thing is of use only while time passes, and is released with its strand.
bool makes_lasting_thing(const CheckedStep& step);

}  // namespace spellvm::compiler
