#include <set>

#include "compiler/compile.h"
#include "tools/cli/commands.h"
#include "tools/cli/schema/spell_schema.h"
#include "tools/files/files.h"

namespace spellvm::tools {

Exit schema(const SchemaOptions& options) {
  Files files;
  compiler::Compiler compiler;
  std::set<std::string> added;
  const std::vector<Input> inputs = options.paths.empty() ? std::vector<Input>() : files.find(options.paths);
  for (const Input& input : inputs) {
    if (input.kind == Input::Kind::Host) {
      if (added.insert(identity_of(input.path)).second) compiler.add_host(input.path, files.read(input.path));
    } else if (!input.in_folder) {
      throw Failure(Exit::Usage, "\"" + input.path + "\" is not a host file, whose name would end in .host.json");
    }
  }
  const bool is_sound = compiler.check();
  print_diagnostics(compiler.diagnostics().sorted());
  if (!is_sound) return Exit::Errors;
  print(spell_schema(compiler.host()) + "\n");
  return Exit::Success;
}

}  // namespace spellvm::tools
