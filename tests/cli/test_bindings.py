"""`spellvm bindings`. What the generated code does is tested in tests/bindings and tests/csharp."""
import subprocess

from program import ROOT, ProgramTest

EVERY_TYPE = ROOT / "tests/bindings/every_type.host.json"


class Bindings(ProgramTest):
    def compile(self, source, language="c", standard="c99"):
        strict = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
        return subprocess.run(["cc", "-fsyntax-only", f"-std={standard}", *strict, f"-I{ROOT}/vm/include", "-I.", "-x",
                               language, "-"], input=source, cwd=self.folder, capture_output=True, text=True)

    def test_headers_compile_strictly_side_by_side(self):
        self.spellvm("bindings", "--c", EVERY_TYPE, "-o", "a.h")
        self.spellvm("bindings", "--c", self.write("empty.host.json", {}), "--name", "mod", "-o", "b.h")
        source = '#include "a.h"\n#include "b.h"\n#include "a.h"\n'
        for language, standard in [("c", "c99"), ("c++", "c++17")]:
            self.assertEqual(self.compile(source, language, standard).stderr, "")

    def test_a_misspelt_event_does_not_compile(self):
        header = self.spellvm("bindings", "--c", EVERY_TYPE).stdout
        for event, status in [("rang", 0), ("interrupted", 0), ("rung", 1)]:
            source = f"{header}int ring(spell_world* world) {{ return game_send_{event}(world, 1); }}\n"
            self.assertEqual(self.compile(source).returncode, status)

    def test_the_csharp_engine_is_up_to_date(self):
        self.assertEqual(self.spellvm("bindings", "--csharp", ROOT / "stdlib/engine/standard.host.json", "--name",
                                      "SpellVM.Engine").stdout, (ROOT / "stdlib/csharp/Engine.g.cs").read_text())

    def test_a_mistake_leaves_the_output_as_it_was(self):
        self.write("game.h", "old")
        host = self.write("game.host.json", {"ops": {"a": {"params": [{"name": "x", "type": "nmber"}]}}})
        self.refused(1, "nmber", "bindings", "--c", host, "-o", "game.h")
        self.assertEqual(self.read("game.h"), b"old")

    def test_wrong_usage(self):
        host = self.write("game.host.json", {})
        self.refused(2, "either --c or --csharp", "bindings", host)
        self.refused(2, "either --c or --csharp", "bindings", "--c", "--csharp", host)
        self.refused(2, "not a host file", "bindings", "--c", "fireball.json")
        self.refused(2, "game.host.json", "bindings", "--c", host, "-o", host)
        for name in ["", "my game", "1st", "a.b", "spell"]:
            self.refused(2, "--name", "bindings", "--c", host, "--name", name)
