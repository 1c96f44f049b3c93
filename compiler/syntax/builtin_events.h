// The events that the language itself sends, and the members of a cast. They are described as a host's entries are.
#pragma once

#include <span>
#include <string_view>

#include "compiler/syntax/host.h"

namespace spellvm::compiler {

// Here `recast` has only the fields that come before the spell's params.
std::span<const HostEntry> builtin_events();

// Gives null if there is none.
const HostEntry* find_builtin_event(std::string_view name);

// Whether it is cast_planned or cast_incoming, whose handlers only compute.
bool plans_a_cast(const HostEntry& event);

// Whether its handlers can peek at the params of an attempt.
bool tells_of_attempt(const HostEntry& event);

// Every event has this field, unless it declares one of that name.
const HostParam& cause_field();

// Its params are what follows the dot after a cast, in the order of CastMember.
const HostEntry& cast_members();

}  // namespace spellvm::compiler
