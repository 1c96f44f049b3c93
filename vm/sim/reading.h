// Reading a cast from outside: its members, and its params, vars and values.
#pragma once

#include "vm/sim/execution.h"

namespace spellvm {

// For the length of a scope, what a cast runs is counted against another's budget, and its own counts stay as they are.
class AtExpenseOf {
 public:
  AtExpenseOf(Family& payer, Cast& worker);
  AtExpenseOf(const AtExpenseOf&) = delete;
  AtExpenseOf& operator=(const AtExpenseOf&) = delete;
  ~AtExpenseOf();

 private:
  Family& payer_;
  Cast& worker_;
  const bool is_same_family_;
  const Family own_;
  const uint64_t spell_instructions_;
};

// The name of its outcome, or 0 while it has none.
Name outcome_of(const World& world, const Cast& cast);

// These write to slots of the given account. They return false, with the world's error set, on a failure.
bool write_tags(World& world, Account* account, Slot& to, const LinkedSpell& spell);
// A null cast gives the empty value. It adds to `work` what it looked through.
bool read_member(World& world, Cast* cast, CastMember member, Account* account, Slot* to, uint64_t& work);
// A value is worked out at the payer's expense, and then any execution in progress must have paid.
bool read_named(World& world, Cast& cast, const Readable& readable, Family& payer, Account* account, Slot* to);

}  // namespace spellvm
