#include "tools/cli/commands.h"
#include "tools/dap/adapter.h"

namespace spellvm::tools {

Exit debug_adapter(const DapOptions& /*options*/) {
  make_binary(stdin);
  make_binary(stdout);
  dap::serve(stdin, stdout);
  return Exit::Success;
}

}  // namespace spellvm::tools
