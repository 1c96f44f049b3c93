// The spellvm program: its flags and its help.
#include <spellvm/values.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <memory>
#include <sstream>

#include "compiler/source/text.h"
#include "tools/cli/commands.h"

namespace spellvm::tools {
namespace {

using Command = std::function<Exit()>;

constexpr const char* kFooter =
    R"(A PATH is a file, or a folder that is searched for *.json. NAME.host.json is a host file,
NAME.scene.json a scene, NAME.tuning.csv a tuning table, and any other file a spell or a pack.
A spellvm.project.json in a folder above supplies the bases and host files that they need.

Exit status: 0 success, 1 the input has errors or a test differs, 2 wrong usage or an
unreadable file.

Examples:
  spellvm run fireball.json
  spellvm lint spells/
  spellvm build spells/ -o spells.pack
  spellvm run --help)";

template <class Options>
struct Subcommand {
  CLI::App& flags;
  Options& options;  // which the flags fill in
};

// If the command line names it, `chosen` becomes the call of its function.
template <class Options>
Subcommand<Options> add_command(CLI::App& app, Command& chosen, Exit (*function)(const Options&), const char* name,
                                const char* job) {
  const auto options = std::make_shared<Options>();
  CLI::App& flags = *app.add_subcommand(name, job);
  flags.callback([&chosen, function, options] { chosen = [=] { return function(*options); }; });
  return {flags, *options};
}

void add_paths(CLI::App& flags, std::vector<std::string>& paths, const char* help) {
  flags.add_option("PATH", paths, help)->type_name("")->required();
}

void add_references(CLI::App& flags, std::vector<std::string>& references) {
  flags.add_option("--reference", references, "Spells or a pack to use, but not to build or report on; may repeat")
      ->type_name("PATH")
      ->allow_extra_args(false);
}

void add_value(CLI::App& flags, const char* name, const char* placeholder, std::optional<std::string>& value,
               const char* help) {
  const auto keep = [&value](const std::string& text) { value = text; };
  flags.add_option_function<std::string>(name, keep, help)->type_name(placeholder);
}

void add_scene_flags(CLI::App& flags, SceneFlags& scene, const std::string& value_form, const char* param_help) {
  add_references(flags, scene.references);
  flags.add_option("--param", scene.params, param_help)
      ->type_name("[SPELL.]NAME=" + value_form)
      ->allow_extra_args(false);
  flags.add_option("--stat", scene.stats, "The same for a unit's stat or health")
      ->type_name("UNIT.NAME=" + value_form)
      ->allow_extra_args(false);
  add_value(flags, "--fps", "N", scene.fps, "Ticks in a second (60)");
  add_value(flags, "--seconds", "N", scene.seconds, "Stop after this many seconds of game time (60)");
  add_value(flags, "--seed", "N", scene.seed, "The seed of the random numbers (0)");
  add_value(flags, "--max-instructions", "N", scene.max_instructions,
            "Instructions that a cast, with those it starts, may run in a tick (100000); 0 turns off all limits on "
            "instructions and memory");
}

// Only the form with "=" names a spell, so a path may follow the bare flag.
void add_trace(CLI::App& flags, std::optional<std::string>& trace) {
  CLI::Option* flag = flags.add_flag("--trace{*}")->disable_flag_override(false)->take_last();
  flag->description("Also show each step, condition, assignment and event; --trace=SPELL keeps to one spell");
  flag->each([&trace](const std::string& spell) { trace = spell == "*" ? "" : spell; });
}

void add_lint(CLI::App& app, Command& chosen) {
  const auto command = add_command(app, chosen, lint, "lint", "Report every error and warning");
  add_paths(command.flags, command.options.paths, "Spells, host files, scenes and packs");
  add_references(command.flags, command.options.references);
  command.flags.add_option("--format", command.options.format, "With json, print one object a line")
      ->type_name("")
      ->check(CLI::IsMember({"text", "json"}));
  command.flags.add_flag("--strict", command.options.strict, "Fail on warnings too");
  add_value(command.flags, "--assets", "DIR", command.options.assets, "Check that asset paths exist in this folder");
  command.flags.footer(R"(Examples:
  spellvm lint spells/ game.host.json
  spellvm lint spells/ --strict --assets assets/ --format json)");
}

void add_run(CLI::App& app, Command& chosen) {
  const auto command =
      add_command(app, chosen, run, "run", "Play a spell or a scene in the arena, and print the timeline");
  RunOptions& options = command.options;
  add_paths(command.flags, options.paths,
            "A scene, or the spell to cast; then any spells and host files that it needs");
  command.flags.add_flag("--json", options.json, "Print one JSON object a line");
  add_trace(command.flags, options.trace);
  command.flags.add_flag("--strict", options.strict, "Fail if a spell's requires, cooldown or charges has an error");
  add_scene_flags(command.flags, options.scene, "VALUE",
                  "Set a param of the spells that the scene casts, or one spell's default; may repeat");
  add_value(command.flags, "--record", "FILE", options.record, "Write a recording, for `spellvm replay`");
  add_value(command.flags, "--html", "FILE", options.html, "Write a page that shows the run");
  command.flags.add_flag("--watch", options.watch, "Run again whenever an input is saved");
  command.flags.add_flag("--check-rollback", options.check_rollback,
                         "Play each tick again from a snapshot and from a save, and fail if it differs");
  command.flags.footer(R"(Examples:
  spellvm run fireball.json
  spellvm run fireball.json spells/ --param level=3 --watch
  spellvm run duel.scene.json --json --seed 7
  spellvm run duel.scene.json --trace=fireball
  spellvm run duel.scene.json --html duel.html --record duel.rec)");
}

void add_build(CLI::App& app, Command& chosen) {
  const auto command = add_command(app, chosen, build, "build", "Compile spells to one pack");
  add_paths(command.flags, command.options.paths, "Spells, host files and packs");
  add_references(command.flags, command.options.references);
  command.flags.add_option("-o,--output", command.options.output, "The pack to write")->type_name("FILE")->required();
  command.flags.add_flag("--strip", command.options.strip, "Leave out the debugging data, which only traces use");
  command.flags.footer(R"(Examples:
  spellvm build spells/ game.host.json -o spells.pack
  spellvm build mod/ --reference spells/ -o mod.pack)");
}

void add_disasm(CLI::App& app, Command& chosen) {
  const auto command = add_command(app, chosen, disasm, "disasm", "Show bytecode beside its source lines");
  add_paths(command.flags, command.options.paths, "A pack, or a spell with its bases and host files");
  add_references(command.flags, command.options.references);
  command.flags.footer(R"(Examples:
  spellvm disasm fireball.json
  spellvm disasm spells.pack)");
}

void add_schema(CLI::App& app, Command& chosen) {
  const auto command = add_command(app, chosen, schema, "schema", "Print a JSON Schema of spell files, for editors");
  command.flags.add_option("PATH", command.options.paths, "Host files, to add your game's ops and events")
      ->type_name("");
  command.flags.footer(R"(Examples:
  spellvm schema > .vscode/spell.schema.json
  spellvm schema game.host.json > .vscode/spell.schema.json)");
}

void add_bindings(CLI::App& app, Command& chosen) {
  const auto command =
      add_command(app, chosen, bindings, "bindings", "Write typed code for your game's ops, queries and events");
  BindingsOptions& options = command.options;
  add_paths(command.flags, options.paths, "Host files");
  command.flags.add_flag("--c", options.c, "Write a header for C and C++");
  command.flags.add_flag("--csharp", options.csharp, "Write a class for C#");
  add_value(command.flags, "--name", "NAME", options.name,
            "The prefix in C (game), or the class in C# (GameHost), which may follow a namespace");
  add_value(command.flags, "-o,--output", "FILE", options.output, "Write to this file, not to standard output");
  command.flags.footer(R"(Examples:
  spellvm bindings --c game.host.json -o game_host.h
  spellvm bindings --csharp game.host.json --name MyGame.Spells -o Spells.cs)");
}

void add_test(CLI::App& app, Command& chosen) {
  const auto command = add_command(app, chosen, test, "test",
                                   "Check each scene against its `expect` actions and its NAME.expected.jsonl");
  add_paths(command.flags, command.options.paths, "Scenes, and any spells and host files that they share");
  add_references(command.flags, command.options.references);
  command.flags.add_flag("--update", command.options.update,
                         "Correct each expected timeline that differs, and write those that are needed");
  command.flags.footer(R"(Examples:
  spellvm test spells/
  spellvm test fireball.scene.json --update)");
}

void add_balance(CLI::App& app, Command& chosen) {
  const auto command =
      add_command(app, chosen, balance, "balance", "Show how damage, healing and duration vary over many runs");
  BalanceOptions& options = command.options;
  add_paths(command.flags, options.paths,
            "A scene, or the spell to cast; then any spells and host files that it needs");
  command.flags.add_option("--runs", options.runs, "How many seeds to try for each value (100)")->type_name("N");
  add_scene_flags(command.flags, options.scene, "A,B,C", "Try each value of a param; several give every combination");
  command.flags.add_option("--by", options.by, "Give the figures of each spell, or of each caster")
      ->type_name("")
      ->check(CLI::IsMember({"spell", "caster"}));
  command.flags.add_flag("--csv", options.csv, "Print CSV in place of the table");
  add_value(command.flags, "--html", "FILE", options.html, "Write a page that shows the distributions");
  command.flags.footer(R"(Examples:
  spellvm balance fireball.json --param level=1,2,3
  spellvm balance duel.scene.json --runs 1000 --csv > duel.csv)");
}

void add_params(CLI::App& app, Command& chosen) {
  const auto command = add_command(app, chosen, params, "params", "List each spell's params and their defaults");
  add_paths(command.flags, command.options.paths, "Spells, packs, host files and tuning tables");
  add_references(command.flags, command.options.references);
  command.flags.add_flag("--csv", command.options.csv, "Print a tuning table, to edit in a spreadsheet");
  command.flags.footer(R"(Example:
  spellvm params spells/ --csv > game.tuning.csv)");
}

void add_replay(CLI::App& app, Command& chosen) {
  const auto command = add_command(app, chosen, replay, "replay", "Run a recording again, and print its timeline");
  command.flags.add_option("FILE", command.options.file, "A recording, made by `spellvm run --record` or by a game")
      ->type_name("")
      ->required();
  command.flags.add_flag("--json", command.options.json, "Print one JSON object a line");
  add_trace(command.flags, command.options.trace);
  command.flags.footer(R"(Example:
  spellvm replay duel.rec)");
}

void add_fmt(CLI::App& app, Command& chosen) {
  const auto command =
      add_command(app, chosen, fmt, "fmt", "Lay out files with a step to a line, keeping their comments");
  add_paths(command.flags, command.options.paths, "Spells, host files and scenes");
  command.flags.add_flag("--check", command.options.check,
                         "Change nothing, but list the files that would change, and fail");
  command.flags.footer(R"(Examples:
  spellvm fmt spells/
  spellvm fmt --check .)");
}

void add_lsp(CLI::App& app, Command& chosen) {
  const auto command =
      add_command(app, chosen, language_server, "lsp", "Serve an editor, on standard input and output");
  command.flags.add_flag("--stdio")->description("Changes nothing; some editors always pass it");
  command.flags.footer(R"(Example:
  spellvm lsp --stdio)");
}

void add_dap(CLI::App& app, Command& chosen) {
  const auto command =
      add_command(app, chosen, debug_adapter, "dap", "Debug a run in an editor, on standard input and output");
  command.flags.footer(R"(Example:
  spellvm dap)");
}

std::string without_nul(const std::string& argument) { return argument.substr(0, argument.find('\0')); }

// CLI11 would read the path "[mods]" as a list. A NUL, which no real argument can hold, hides the closing bracket from
// it until the value is stored.
void parse_arguments(CLI::App& app, int argc, char** argv) {
  for (CLI::App* command : app.get_subcommands({})) {
    for (CLI::Option* option : command->get_options()) option->transform(without_nul);
  }
  std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  for (std::string& argument : arguments) {
    if (argument.ends_with(']')) argument += '\0';
  }
  std::reverse(arguments.begin(), arguments.end());  // CLI11 takes them from the back.
  app.parse(arguments);
}

// CLI11 would name a missing argument before the unknown word that explains it.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> given = app.get_subcommands();
  const CLI::App& level = given.empty() ? app : *given.front();
  const std::string help = "see `spellvm " + (given.empty() ? "" : level.get_name() + " ") + "--help`";
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return error.what() + ("; " + help);

  const std::string word = without_nul(unknown.front());
  const bool is_flag = word.starts_with('-');
  if (!is_flag && !given.empty()) return "unexpected argument " + compiler::in_quotes(word) + "; " + help;
  compiler::Closest closest(word.substr(0, word.find('=')));
  for (const CLI::Option* option : level.get_options({})) closest.consider(option->get_name());
  for (const CLI::App* command : level.get_subcommands({})) closest.consider(command->get_name());
  return (is_flag ? "unknown flag " : "unknown command ") + compiler::in_quotes(word) + "; " + closest.hint(help);
}

Exit parse_and_run(int argc, char** argv) {
  CLI::App app("Check, run and pack spells: game abilities written in JSON.", "spellvm");
  app.set_version_flag("--version", std::string("spellvm ") + spell_version());
  app.allow_windows_style_options(false);  // A path may start with a slash.
  app.require_subcommand(0, 1);
  app.option_defaults()->disable_flag_override();
  Command chosen;
  for (const auto add : {add_lint, add_run, add_build, add_disasm, add_schema, add_bindings, add_test, add_balance,
                         add_params, add_replay, add_fmt, add_lsp, add_dap}) {
    add(app, chosen);
  }
  app.footer(kFooter);

  try {
    parse_arguments(app, argc, argv);
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    app.exit(help_or_version, text);
    print(text.str());
    return Exit::Success;
  } catch (const CLI::ParseError& error) {
    throw Failure(Exit::Usage, explain(app, error));
  }
  if (chosen) return chosen();
  print(app.help(), stderr);
  return Exit::Usage;
}

}  // namespace
}  // namespace spellvm::tools

int main(int argc, char** argv) {
  using namespace spellvm::tools;
  set_up_standard_streams();
  return static_cast<int>(report_failures([&] {
    const Exit status = parse_and_run(argc, argv);
    flush_output();
    return status;
  }));
}
