#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "compiler/source/text.h"
#include "tools/cli/bindings/declarations.h"
#include "tools/cli/bindings/languages.h"
#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/files/output.h"

namespace spellvm::tools {
namespace {

bool is_identifier(const std::string& word) {
  const auto is_part = [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; };
  return !word.empty() && absl::ascii_isalpha(word[0]) && absl::c_all_of(word, is_part);
}

std::string chosen_name(const BindingsOptions& options) {
  std::string name = options.name.value_or(options.c ? "game" : "GameHost");
  const std::vector<std::string> words = absl::StrSplit(name, '.');
  if (!absl::c_all_of(words, is_identifier) || (options.c && words.size() > 1)) {
    throw Failure(Exit::Usage,
                  "--name must be a letter followed by letters, digits and _, not " + compiler::in_quotes(name));
  }
  if (options.c && name == "spell") throw Failure(Exit::Usage, "--name cannot be spell, which the C API has taken");
  return name;
}

}  // namespace

Exit bindings(const BindingsOptions& options) {
  if (options.c == options.csharp) throw Failure(Exit::Usage, "give either --c or --csharp");
  const std::string name = chosen_name(options);
  Files files;
  compiler::Compiler compiler;
  if (!load_hosts(files, options.paths, compiler)) return Exit::Errors;

  const Declarations declarations = declarations_of(compiler.checked());
  const std::string code = options.c ? c_header(declarations, name) : csharp_class(declarations, name);
  if (options.output) {
    files.check_output(*options.output);
    write_file(*options.output, code);
  } else {
    print(code);
  }
  return Exit::Success;
}

}  // namespace spellvm::tools
