#include "tools/cli/commands.h"
#include "tools/dap/adapter.h"

namespace spellvm::tools {

Exit debug_adapter(const DapOptions& /*options*/) {
  dap::serve(stdin, stdout);
  return Exit::Success;
}

}  // namespace spellvm::tools
