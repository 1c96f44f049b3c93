// What the editor shows while the debugger has stopped: threads, stacks and variables, as the protocol's JSON.
#pragma once

#include <string>
#include <vector>

#include "compiler/syntax/json_writer.h"
#include "tools/dap/cursor.h"
#include "tools/dap/launch.h"

namespace spellvm::tools::dap {

using compiler::JsonMembers;

// The editor may count lines and columns from 0.
struct Origin {
  uint32_t line = 1;
  uint32_t column = 1;
};

constexpr size_t thread_of(size_t strand) { return strand + 1; }

// The ids that it gives out last until the cursor moves, so each stop has new Views. Each method gives the body of a
// response, and throws a Failure for an id that it does not know.
class Views {
 public:
  Views(const Launch& launch, const Cursor& cursor, Origin origin)
      : launch_(launch), cursor_(cursor), origin_(origin) {}

  JsonMembers threads() const;
  // If `count` is 0, it gives all the frames from `first` on.
  JsonMembers stack(size_t thread, size_t first, size_t count);
  JsonMembers scopes(size_t frame);
  JsonMembers variables(size_t reference) const;
  // Frame 0 stands for the innermost.
  JsonMembers value_of(const std::string& name, size_t frame) const;

 private:
  struct Scope {
    const char* name;
    ShownValues values;
  };

  const CallState& level_of(size_t frame) const;
  std::vector<Scope> scopes_of(const CallState& level) const;

  const Launch& launch_;
  const Cursor& cursor_;
  Origin origin_;
  std::vector<const CallState*> frames_;  // An id is 1 more than an index, here and in the next.
  std::vector<ShownValues> scopes_;
};

}  // namespace spellvm::tools::dap
