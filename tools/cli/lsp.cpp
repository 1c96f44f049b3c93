#include "tools/cli/commands.h"
#include "tools/lsp/server.h"

namespace spellvm::tools {

Exit language_server(const LspOptions& /*options*/) { return lsp::serve(stdin, stdout) ? Exit::Success : Exit::Errors; }

}  // namespace spellvm::tools
