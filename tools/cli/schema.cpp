#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/cli/schema/spell_schema.h"

namespace spellvm::tools {

Exit schema(const SchemaOptions& options) {
  Files files;
  compiler::Compiler compiler;
  if (!load_hosts(files, options.paths, compiler)) return Exit::Errors;
  print(spell_schema(compiler.host()) + "\n");
  return Exit::Success;
}

}  // namespace spellvm::tools
