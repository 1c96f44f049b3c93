#include "tools/cli/commands.h"
#include "tools/cli/project.h"

namespace spellvm::cli {

Exit build(const BuildOptions& options) {
  Files files;
  const Project project = load_project(files, sources_to_compile(files, options.paths));
  project.report();
  project.require_a_spell();
  files.check_output(options.output);
  write_file(options.output, project.pack_bytes);
  return Exit::Success;
}

}  // namespace spellvm::cli
