#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/files/output.h"

namespace spellvm::tools {

Exit build(const BuildOptions& options) {
  Files files;
  const Project project = load_spells(files, options.paths, options.references);
  files.check_output(options.output);
  write_file(options.output, options.strip ? stripped(project.pack_bytes) : project.pack_bytes);
  return Exit::Success;
}

}  // namespace spellvm::tools
