#include <doctest/doctest.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/syntax/json.h"
#include "compiler/syntax/json_writer.h"
#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

// The first syntax error, or else the first diagnostic, as "line:column message; hint".
std::string first_error(const std::string& text) {
  const Compiled compiled({text});
  const auto is_syntax_error = [](const Diagnostic& found) { return found.code == "json" || found.code == "encoding"; };
  const auto syntax_error = std::find_if(compiled.diagnostics.begin(), compiled.diagnostics.end(), is_syntax_error);
  const Diagnostic& error = syntax_error != compiled.diagnostics.end() ? *syntax_error : compiled.diagnostics.at(0);
  return std::to_string(error.line) + ":" + std::to_string(error.column) + " " + error.message + "; " + error.hint;
}

TEST_CASE("files as people save them give the same spell") {
  const std::string opcodes = compile("[{`op`: `wait`, `seconds`: 2}]").opcodes();
  for (const char* text : {"\xEF\xBB\xBF[{`op`: `wait`, `seconds`: 2}]", "[{`seconds`: 2e0, `op`: `wait`,},]",
                           "// a\r[/* b */{`op`: `wait`, `//`: 1, `//`: 2, `seconds`: 2.0}, // c\r\n]\n// d",
                           "[{`comment`: `first`}, {`op`: `wait`, `seconds`: ` 2 `}]"}) {
    CAPTURE(text);
    CHECK(compile(text).opcodes() == opcodes);
  }
}

TEST_CASE("a syntax error names its place and cause") {
  const std::vector<std::array<const char*, 3>> rows = {
      {"  // nothing", "1:1 ", "empty"},
      {"[1,\n,2]", "2:1 ", "expected a value"},
      {"[,]", "1:2 ", "expected a value"},
      {"[{`a`: 1}\n{`a`: 2}]", "1:10 ", "comma is missing"},
      {"[{`a`: 1]", "1:9 ", "still open"},
      {"[{`a` 1}]", "1:7 ", "colon"},
      {"[{a: 1}]", "1:3 ", "key in double quotes"},
      {"[{`a`: 0,4}]", "1:9 ", "decimal comma"},
      {"[.5]", "1:2 ", "not a JSON number"},
      {"[01]", "1:2 ", "not a JSON number"},
      {"[True]", "1:2 ", "lower-case"},
      {"[nul]", "1:2 ", "not a JSON value"},
      {"[truer]", "1:2 ", "not a JSON value"},
      {"[`a\tb`]", "1:4 ", "tab"},
      {"[`\\ud800`]", "1:3 ", "half of a surrogate pair"},
      {"[`\\u12`]", "1:3 ", "four hexadecimal digits"},
      {"[`a\\x`]", "1:4 ", "write paths with /"},
      {"[`é火`,\xC2\xA0 1]", "1:7 ", "U+00A0"},
      {"[] # done", "1:4 ", "comment"},
      {"[]]", "1:3 ", "after the end"},
      {"[\r\n`\xFF`]", "2:2 ", "UTF-8"},
      {"[`abc", "1:2 ", "ends inside"},
      {"5", "1:1 ", "list of steps"},
  };
  for (const auto& [text, place, words] : rows) {
    const std::string error = first_error(text);
    CAPTURE(error);
    CHECK(error.starts_with(place));
    CHECK(error.find(words) != std::string::npos);
  }
}

TEST_CASE("a NUL is not taken for UTF-16") {
  using namespace std::string_literals;
  CHECK(first_error("[\0{`op`: `break`}]"s).starts_with("1:2 this byte is a NUL"));
  CHECK(first_error("[\0]\0"s).find("UTF-16") != std::string::npos);
  CHECK(first_error("\xFF\xFE[\0"s).find("UTF-16") != std::string::npos);
}

TEST_CASE("a number is read right, however many digits it has") {
  const std::vector<std::pair<std::string, double>> rows = {
      {"0.50000000000000000000", 0.5},           {"0.1000000000000000055511151231257827", 0.1},
      {"-12.5" + repeated("0", 500), -12.5},     {"100000000000000000000000", 1e23},
      {"0." + repeated("0", 30) + "25e31", 2.5}, {"1e-999", 0}};
  for (const auto& row : rows) {
    for (const std::string& text : {row.first, "[" + row.first + "]", "[" + row.first + " {}]"}) {
      const Source source("a.json", text);
      Diagnostics diagnostics;
      const Json root = read_json_file(source, diagnostics).root;
      CAPTURE(text);
      CHECK(*(root.array() != nullptr ? root.array()->front() : root).number() == row.second);
    }
  }
}

TEST_CASE("a list or object knows where it ends") {
  const Source source("a.json", json("{`a`: [1, [], /* ] */ ], `comment`: [2] , }  "));
  Diagnostics diagnostics;
  const Json root = read_json_file(source, diagnostics).root;
  const auto text_in = [&](const Json& value) {
    return source.text().substr(value.range().offset, value.range().length);
  };
  CHECK(root.range().end() == source.text().size() - 2);
  CHECK(text_in(*root.find("a")) == "[1, [], /* ] */ ]");
  CHECK(text_in(root.find("a")->array()->back()) == "[]");
}

TEST_CASE("a column inside a formula allows for escapes and wide characters") {
  CHECK(first_error("[{`op`: `log`, `value`: `nope`}]").starts_with("1:26 "));
  CHECK(first_error("[{`op`: `log`, `value`: `'火' == nope`}]").starts_with("1:33 "));
  CHECK(first_error("[{`op`: `log`, `value`: `\\`\\u00e9\\ud83d\\ude00\\` == nope`}]").starts_with("1:52 "));
}

TEST_CASE("a diagnostic is rendered with its line and a caret, or as JSON") {
  const Compiled compiled({"[\n  {`op`: `deal_damage`, `ammount`: 50}\n]"});
  REQUIRE(compiled.diagnostics.size() == 1);
  CHECK(render(compiled.diagnostics[0]) == json("a.json:2:25: error[unknown-key]: deal_damage has no field `ammount`\n"
                                                "    2 |   {`op`: `deal_damage`, `ammount`: 50}\n"
                                                "      |                         ^~~~~~~~~ did you mean `amount`?\n"));
  CHECK(render(compiled.diagnostics[0], true).find("\x1b[1;31merror") != std::string::npos);
  CHECK(render_json(compiled.diagnostics[0]) ==
        json("{`file`: `a.json`, `line`: 2, `column`: 25, `severity`: `error`, `code`: `unknown-key`, "
             "`message`: `deal_damage has no field \\`ammount\\`; did you mean \\`amount\\`?`}\n"));
}

TEST_CASE("users' text stays text, and a long line is cut to a window") {
  const Compiled compiled(
      {"[" + repeated(" ", 5000) + "/* \x1b[2J */ {`op`: `\\u001b[2J`}" + repeated(" ", 5000) + "]"});
  const std::string text = render(compiled.diagnostics.at(0));
  CHECK(text.find('\x1b') == std::string::npos);
  CHECK(text.size() < 600);
  CHECK(json_string("a\"\\\n\xFF") == R"("a\"\\\u000a\ufffd")");
}

TEST_CASE("a hint names only what is close") {
  const auto best = [](const char* word) {
    Closest closest(word);
    for (const char* name : {"wait", "while", "deal_damage", "x"}) closest.consider(name);
    return closest.best();
  };
  CHECK(best("WAIT") == "wait");
  CHECK(best("wiat") == "wait");
  CHECK(best("dealdamge") == "deal_damage");
  CHECK(best("y").empty());
  CHECK(best("explode").empty());
}

}  // namespace
}  // namespace spellvm::compiler
