"""`spellvm fmt`."""
import json
import random
import re
import shutil

from program import ROOT, ProgramTest

LAID_OUT = """\
// Above all.
{ // Opening.
  "tags": ["é", "\\u00e9"],
  "params": {"power": 5.0E1},
  "vars": {
    "left": {"type": "number"}
  },

  /* Two
     lines. */
  "steps": [
    {"op": "if", "cond": "left > 0", "then": [{"op": "finish"}]}, // Beside.
    {"op": "if", "cond": "left > 0", "then": [
      // Inside.
      {"op": "finish"}
    ], "else": [
      {"op": "log", "text": "// Not a comment."},
      {"op": "wait", "seconds": 1, "comment": "Kept."}
    ]},
    {"op": "race", "branches": [
      [{"op": "wait", "seconds": 1}],
      []
    ]},
    {"op": "log", "text": "LONG",
     "value": "LONG"},
    {
      "op": "wait", /* Why. */
      "seconds": 1
    }
    // Last.
  ]
}
// Below all.
""".replace("LONG", "x" * 60)
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/|[^\s"/,:\[\]{}]+|\S')


def is_comment(token):
    return token.startswith("/")


class Fmt(ProgramTest):
    def laid_out(self, text):
        self.spellvm("fmt", self.write("a.json", text))
        self.spellvm("fmt", "--check", "a.json")
        return self.read("a.json").decode()

    def test_the_layout(self):
        self.assertEqual(self.laid_out(LAID_OUT), LAID_OUT)
        untidy = LAID_OUT.replace("\n  ", "\n\t").replace('": ', '"  :').replace('"]', '",]').replace("\n\n", "\n\n\n")
        self.assertEqual(self.laid_out(untidy.replace("\t   lines", "     lines")), LAID_OUT)

    def test_line_breaks_and_the_byte_order_mark_stay(self):
        text = "\ufeff" + LAID_OUT.replace("\n", "\r\n")
        self.assertEqual(self.laid_out(text.replace('": ', '":')), text)

    def test_long_lists_of_numbers_fill_their_lines(self):
        lines = self.laid_out({"params": {"xs": list(range(100))}}).splitlines()
        self.assertEqual((len(lines), max(map(len, lines)) <= 120), (10, True))

    def test_check_only_reports(self):
        before = self.read("fireball.json")
        self.assertEqual(self.spellvm("fmt", "--check", ".", status=1).stdout, "not laid out: ./fireball.json\n")
        self.assertEqual(self.read("fireball.json"), before)

    def test_a_faulty_file_is_left_alone_and_stops_no_other(self):
        self.spellvm("build", "fireball.json", "-o", "pack.json")
        files = {"a.json": b'[{"op": "wait" "seconds": 1}]', "b.json": b'{"a":1,"a":2}', "c.json": b"",
                 "pack.json": self.read("pack.json")}
        for name, text in files.items():
            self.write(name, text)
        done = self.spellvm("fmt", ".", status=1)
        self.assertEqual((done.stdout, done.stderr.count("error[")), ("laid out ./fireball.json\n", 3))
        self.assertEqual({name: self.read(name) for name in files}, files)

    def test_the_library_and_the_examples_are_laid_out(self):
        self.spellvm("fmt", "--check", *(ROOT / folder for folder in ["stdlib/spells", "stdlib/engine", "examples"]))

    def test_any_spacing_and_comments_keep_every_token_and_every_timeline(self):
        chance = random.Random(1)
        library = shutil.copytree(ROOT / "stdlib/spells", self.folder / "spells")
        tokens = {}
        for path in sorted(library.rglob("*.json")):
            text = ""
            for number, token in enumerate(TOKEN.findall(path.read_text(encoding="utf-8"))):
                gaps = [f" // {number}\n", f"/* {number} */", f"\n\n// {number}\n", f"\n/* {number}\n*/ "]
                text += token + chance.choice(gaps if chance.random() < 0.1 else ["", " ", "\n", "\t", "\n\n\n"])
            path.write_text(text, encoding="utf-8")
            tokens[path] = TOKEN.findall(text)

        self.spellvm("fmt", library)
        self.spellvm("fmt", "--check", library)
        for path, before in tokens.items():
            after = TOKEN.findall(path.read_text(encoding="utf-8"))
            self.assertEqual(sorted(after, key=is_comment), sorted(before, key=is_comment), path)
        self.spellvm("test", library)

    def test_the_deepest_nesting(self):
        self.assertEqual(json.loads(self.laid_out("[" * 256 + "]" * 256)), json.loads("[" * 256 + "]" * 256))
