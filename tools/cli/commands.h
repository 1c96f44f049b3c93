// The subcommands, each in a file of its name. main.cpp fills in their options.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/console.h"
#include "tools/cli/flags.h"

namespace spellvm::tools {

struct LintOptions {
  std::vector<std::string> paths;
  std::vector<std::string> references;
  std::string format = "text";
  bool strict = false;
  std::optional<std::string> assets;
};

struct RunOptions {
  std::vector<std::string> paths;
  SceneFlags scene;
  bool json = false;
  bool watch = false;
  bool check_rollback = false;
  bool strict = false;
  std::optional<std::string> trace;  // The one spell to trace, or empty for all.
  std::optional<std::string> record;
  std::optional<std::string> html;
};

struct BuildOptions {
  std::vector<std::string> paths;
  std::vector<std::string> references;
  std::string output;
  bool strip = false;
};

struct DisasmOptions {
  std::vector<std::string> paths;
  std::vector<std::string> references;
};

struct SchemaOptions {
  std::vector<std::string> paths;
};

struct BindingsOptions {
  std::vector<std::string> paths;
  bool c = false;
  bool csharp = false;
  std::optional<std::string> name;
  std::optional<std::string> output;
};

struct TestOptions {
  std::vector<std::string> paths;
  std::vector<std::string> references;
  bool update = false;
};

struct BalanceOptions {
  std::vector<std::string> paths;
  SceneFlags scene;
  std::string runs = "100";
  std::string by;  // "spell", "caster" or empty.
  bool csv = false;
  std::optional<std::string> html;
};

struct ReplayOptions {
  std::string file;
  bool json = false;
  std::optional<std::string> trace;  // As for `run`.
};

struct FmtOptions {
  std::vector<std::string> paths;
  bool check = false;
};

struct ParamsOptions {
  std::vector<std::string> paths;
  std::vector<std::string> references;
  bool csv = false;
};

struct LspOptions {};

struct DapOptions {};

Exit lint(const LintOptions& options);
Exit run(const RunOptions& options);
Exit build(const BuildOptions& options);
Exit disasm(const DisasmOptions& options);
Exit schema(const SchemaOptions& options);
Exit bindings(const BindingsOptions& options);
Exit test(const TestOptions& options);
Exit balance(const BalanceOptions& options);
Exit replay(const ReplayOptions& options);
Exit params(const ParamsOptions& options);
Exit language_server(const LspOptions& options);
Exit debug_adapter(const DapOptions& options);
Exit fmt(const FmtOptions& options);

}  // namespace spellvm::tools
