// One mistake gives one error, at its place, and hides no other.
#include <absl/strings/str_cat.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "compiler/syntax/json_syntax.h"
#include "compiler/syntax/spell_file.h"
#include "compiler/workspace/workspace.h"
#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

// Each error as "line:code", with spaces between.
std::string lines_and_codes(const Compiled& compiled) {
  std::string text;
  for (const Diagnostic& found : compiled.diagnostics)
    text += (text.empty() ? "" : " ") + std::to_string(found.line) + ":" + found.code;
  return text;
}

TEST_CASE("each syntax error is reported, and the other steps are still checked") {
  for (const std::string broken :
       {"{`op`: `wait` `seconds`: 1},", "{`op`: `wait`, `seconds`: 1}", "{`op`: `wait`, `seconds`: 0,4},",
        "{`op`: `wait, `seconds`: 1},", "{`op`: `log`, `text`: `abc},", "{'op': 'wait', 'seconds': 1},",
        "{op: `wait`, seconds: 1},", "{`op`: `wait`, `seconds`: },", "{`op`: `wait`, `seconds` 1},",
        "{`op`: `wait`, `seconds`: 1}},", "{`op`: `wait`, `seconds`: 1],", "`op`: `wait`, `seconds`: 1},",
        "{`op`: `play_sfx`, `path`: `a\\x.ogg`},", "{`op`: `wait`, `seconds`: dt * 2},",
        "{`op`: `if`, `cond`: True, `then`: []},",
        "{`op`: `if`, `cond`: true, `then`: [{`op`: `finish`}, `else`: []},"}) {
    CAPTURE(broken);
    const std::string twice =
        absl::StrCat("[\n", broken, "\n{`op`: `wiat`},\n", broken, "\n{`op`: `log`, `value`: `nope`}\n]");
    CHECK(lines_and_codes(compile(twice)) == "2:json 3:unknown-op 4:json 5:unknown-name");
  }
  CHECK(lines_and_codes(compile("[{`op`: `wait`, `seconds`: 1,\n{`op`: `wiat`}]")) == "2:json 2:unknown-op");
  CHECK(compile("[{`op`: `finish`} {`op`: `finish`} {`op`: `finish`}]").codes() == "json json");
  CHECK(compile("[{`op`: `if`, `cond`: a b, `then`: [{`op`: `wiat`}]}]").codes() == "json unknown-op");
}

TEST_CASE("a name that a syntax error hides is not also unknown") {
  CHECK(compile("[{`op`: `let`, `name`: 'x', `value`: 1}, {`op`: `log`, `value`: `x + y`}]").codes() ==
        "json unknown-name");
  CHECK(Compiled({"{`params`: {n: 1}, `steps`: []}", "{`extends`: `a`, `steps`: [{`op`: `log`, `value`: `n`}]}",
                  "[{`op`: `cast`, `spell`: `a`, `with`: {`n`: 2}}]"})
            .codes() == "json");
  CHECK(Compiled({"{`name`: 'fire', `steps`: []}", "[{`op`: `cast`, `spell`: `fire`}]"}).codes() == "json");
  CHECK(compile("{`steps`: [{`op`: `call`, `function`: `later`}], `funct").codes() == "json");
}

TEST_CASE("an error in a host file hides only what it touches") {
  const std::string spell =
      "[{`op`: `zap`, `volts`: 1, `as`: `x`}, {`op`: `log`, `value`: `x + target.weight`},\n"
      "{`op`: `on`, `event`: `landed`, `as`: `e`, `do`: [{`op`: `log`, `value`: `e.speed`}]},\n"
      "{`op`: `heal`, `amount`: true}, {`op`: `wiat`}]";
  const std::string rest = ", `queries`: {`weight`: {`returns`: 1}}, `evnts`: {`landed`: {}}}";
  CHECK(Compiled({spell}, "{`ops`: {`zap`: {`params`: 1}}" + rest).codes() ==
        "bad-value bad-value unknown-key type unknown-op");
  CHECK(Compiled({spell}, "{`ops`: {`zap`: {params: []}}" + rest).codes() ==
        "json bad-value unknown-key type unknown-op");
  CHECK(Compiled({spell}, "\xFF").codes() == "encoding type");
  CHECK(Compiled({"[{`op`: `heal`, `hearts`: 1}]"}, "{`ops`: {`heal`: {`params`: [{`name`: `hearts`}]}}}").codes() ==
        "missing-key");
}

// Holds the whole spell library, in which one file at a time is damaged.
struct Library {
  Workspace workspace{Workspace::Use::Editing};
  std::vector<const Document*> spells;

  Library() {
    std::vector<std::string> paths;
    for (const auto& file : std::filesystem::recursive_directory_iterator("../../stdlib/spells"))
      paths.push_back(file.path().string());
    std::sort(paths.begin(), paths.end());
    for (const std::string& path : paths) {
      if (!path.ends_with(".json") || path.ends_with(".scene.json") || path.ends_with(".project.json")) continue;
      std::string text;
      REQUIRE(!read_file(path, text));
      const Document& document = workspace.add(kind_of_file(path), path, text);
      if (document.kind == Document::Kind::Spell) spells.push_back(&document);
    }
    REQUIRE(spells.size() > 30);
  }

  // Gives the syntax errors, after checking that there is a tree and that every diagnostic lies in its file.
  std::vector<Diagnostic> damage(const Document& document, const std::string& text) {
    workspace.replace(document, text);
    workspace.check();
    CHECK(document.spell_file.range.source == document.source.get());
    std::vector<Diagnostic> found = workspace.diagnostics().sorted();
    for (const Diagnostic& one : found) CHECK(one.end_offset <= workspace.find(one.file)->source->text().size());
    std::erase_if(found, [](const Diagnostic& one) { return one.code != "json" && one.code != "encoding"; });
    return found;
  }
};

size_t count_steps_before(const SpellFile& file, size_t offset) {
  size_t count = 0;
  const auto add = [&](const StepNode& step) {
    count += step.kind != StepKind::Error && step.range.end() < offset ? 1 : 0;
  };
  if (file.steps) visit_nodes(*file.steps, add);
  for (const FunctionDeclaration& function : file.functions) {
    if (function.steps) visit_nodes(*function.steps, add);
  }
  return count;
}

// The offsets of the brackets, commas, colons and opening quotes, which are outside strings and comments.
std::vector<size_t> token_starts(std::string_view text) {
  const std::string plain = blank_comments(text).text;
  std::vector<size_t> starts;
  for (size_t at = skip_space(plain, 0); at < plain.size(); at = skip_space(plain, end_of_token(plain, at)))
    starts.push_back(at);
  return starts;
}

TEST_CASE("a library file that is cut or garbled gives a tree, and an error at the damage") {
  Library library;
  std::mt19937 random(12);
  for (const Document* document : library.spells) {
    const std::string text(document->source->text());
    const Source original("original", text);
    Diagnostics none;
    const SpellFile whole = parse_spell_file(original, "original", none);
    const std::vector<size_t> starts = token_starts(text);
    const auto line_of = [&](size_t offset) { return original.locate(static_cast<uint32_t>(offset)).line; };
    for (int round = 0; round < 3; ++round) {
      const size_t token = 1 + random() % (starts.size() - 1);
      const size_t at = starts[token];
      CAPTURE(document->name);
      CAPTURE(at);

      const std::vector<Diagnostic> cut = library.damage(*document, text.substr(0, at + (text[at] == '"' ? 2 : 0)));
      REQUIRE(cut.size() == 1);
      CHECK(cut[0].line >= line_of(starts[token - 1]));
      CHECK(count_steps_before(document->spell_file, at) >= count_steps_before(whole, at));

      const std::string junk = std::array{"@", "\xC2\xA0", "'", "# ", "; "}[random() % 5];
      const std::vector<Diagnostic> garbled = library.damage(*document, text.substr(0, at) + junk + text.substr(at));
      REQUIRE(!garbled.empty());
      CHECK(garbled[0].line == line_of(at));

      // A change of any byte need not be an error, but the text before its line is still right.
      std::string changed = text;
      const size_t byte = random() % text.size();
      changed[byte] = std::string_view("[]{},:\"\\/ x0\n\xFF")[random() % 14];
      const std::vector<Diagnostic> found = library.damage(*document, changed);
      const auto before = std::lower_bound(starts.begin(), starts.end(), byte);
      if (!found.empty() && before - starts.begin() > 1) CHECK(found[0].line >= line_of(before[-2]));
    }
    CHECK(library.damage(*document, text).empty());
  }
  CHECK(library.workspace.diagnostics().sorted().empty());
}

}  // namespace
}  // namespace spellvm::compiler
