#include <algorithm>
#include <set>

#include "compiler/source/text.h"
#include "compiler/syntax/layout.h"
#include "tools/cli/commands.h"
#include "tools/files/output.h"
#include "tools/files/project.h"

namespace spellvm::tools {
namespace {

Exit format_file(Files& files, const std::string& path, bool only_check) {
  const std::string old = files.read(path);
  if (is_binary(old)) return Exit::Success;
  const compiler::Source source(path, old);
  compiler::Diagnostics diagnostics;
  const std::optional<std::string> text = compiler::lay_out(source, diagnostics);
  print_diagnostics(diagnostics.sorted());
  if (!text) return Exit::Errors;
  if (*text == source.text()) return Exit::Success;

  const std::string byte_order_mark = old.substr(0, old.size() - source.text().size());
  if (!only_check) write_file(path, byte_order_mark + *text);
  print((only_check ? "not laid out: " : "laid out ") + compiler::harmless(path) + "\n");
  return only_check ? Exit::Errors : Exit::Success;
}

}  // namespace

Exit fmt(const FmtOptions& options) {
  Files files;
  Exit status = Exit::Success;
  std::set<std::string> seen;
  for (const Input& input : sources_of(files, options.paths).inputs) {
    if (input.kind == Input::Kind::Tuning || !seen.insert(identity_of(input.path)).second) continue;
    status = std::max(status, report_failures([&] { return format_file(files, input.path, options.check); }));
  }
  return status;
}

}  // namespace spellvm::tools
