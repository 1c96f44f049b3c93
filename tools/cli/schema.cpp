#include <absl/algorithm/container.h>

#include <set>

#include "compiler/compile.h"
#include "tools/cli/commands.h"
#include "tools/cli/schema/spell_schema.h"
#include "tools/files/project.h"

namespace spellvm::tools {

Exit schema(const SchemaOptions& options) {
  Files files;
  compiler::Compiler compiler;
  std::set<std::string> added;
  const auto add_host = [&](const Input& input) {
    const bool is_new_host = input.kind == Input::Kind::Host && added.insert(identity_of(input.path)).second;
    if (is_new_host) compiler.add_host(input.path, files.read(input.path));
  };
  const Sources sources = options.paths.empty() ? Sources() : sources_of(files, options.paths);
  for (const Input& input : sources.inputs) {
    if (!input.in_folder && input.kind != Input::Kind::Host && input.kind != Input::Kind::ProjectFile) {
      throw Failure(Exit::Usage, "\"" + input.path + "\" is not a host file, whose name would end in .host.json");
    }
    add_host(input);
  }
  const std::string folder = sources.inputs.empty() ? "." : folder_of(sources.inputs[0].path);
  if (const ProjectFile* project = sources.project_files->above(files, folder)) {
    print_diagnostics(project->errors);
    if (!project->errors.empty()) return Exit::Errors;
    absl::c_for_each(project->hosts_and_tables, add_host);
  }
  const bool is_sound = compiler.check();
  print_diagnostics(compiler.diagnostics().sorted());
  if (!is_sound) return Exit::Errors;
  print(spell_schema(compiler.host()) + "\n");
  return Exit::Success;
}

}  // namespace spellvm::tools
