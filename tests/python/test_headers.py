"""Keeps the Python and C# packages in step with the C headers."""
import ctypes
import re
import subprocess
import unittest

from game import ROOT

import spellvm
from spellvm import _c

HEADERS = [*ROOT.glob("vm/include/spellvm/*.h"), ROOT / "compiler/include/spellvm/compiler.h"]
DECLARATIONS = re.sub(r"/\*.*?\*/", "", "".join(header.read_text() for header in HEADERS), flags=re.DOTALL)
PARAMETER_COUNTS = {name: 0 if parameters == "void" else parameters.count(",") + 1
                    for name, parameters in re.findall(r"SPELL_API [\w *]+\b(spell_\w+)\((.*?)\);", DECLARATIONS, re.S)}
FIELD_COUNTS = {name: fields.count(";") for name, fields in re.findall(r"struct (\w+) \{(.*?)\}", DECLARATIONS, re.S)}

# These do for C what a package does in another way.
ONLY_FOR_C = {"spell_engine_init", "spell_signature_init", "spell_bind_typed"}


def source_of(folder, pattern, but):
    return "".join(path.read_text() for path in (ROOT / folder).glob(pattern) if path.name != but)


class HeadersTest(unittest.TestCase):
    def assert_covers(self, declared, code, left_out):
        wanted = {name: count for name, count in PARAMETER_COUNTS.items() if name not in left_out}
        self.assertGreater(len(wanted), 60)
        self.assertEqual(set(declared.items()), set(wanted.items()))
        self.assertEqual([name for name in wanted if not re.search(rf"\b{name}\b", code)], [])

    def test_python_calls_every_function(self):
        declared = {name: len(types) - 1 for name, types in (_c._RUNTIME | _c._COMPILER).items()}
        code = source_of("stdlib/python/spellvm", "*.py", but="_c.py")
        self.assert_covers(declared, code, ONLY_FOR_C | {"spell_return_entities"})

    def test_csharp_calls_every_function(self):
        externs = re.findall(r"extern \S+ (spell_\w+)\((.*?)\);", (ROOT / "stdlib/csharp/Native.cs").read_text(), re.S)
        declared = {name: parameters.count(",") + 1 if parameters else 0 for name, parameters in externs}
        self.assert_covers(declared, source_of("stdlib/csharp", "*.cs", but="Native.cs"), ONLY_FOR_C)

    def test_no_field_hides_in_a_structs_padding(self):
        python = {name: len(struct._fields_) for name, struct in vars(_c).items() if name.startswith("spell_")}
        del python["spell_engine"], python["spell_vec3"]  # One of their lines stands for several fields.
        structs = re.findall(r"struct (\w+) \{(.*?)\}", (ROOT / "stdlib/csharp/NativeStructs.cs").read_text(), re.S)
        csharp = {name: fields.count(";") + fields.count(",") for name, fields in structs}
        for counts in (python, csharp):
            self.assertEqual(counts, {name: FIELD_COUNTS[name] for name in counts})

    def test_the_structs_match(self):
        lines = ["#include <spellvm/spellvm.h>", "#include <spellvm/compiler.h>"]
        for name, struct in vars(_c).items():
            if name.startswith("spell_"):
                lines.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(struct)}, "{name}");')
                lines += [f'_Static_assert(offsetof({name}, {field}) == {getattr(struct, field).offset}, "{field}");'
                          for field, _ in struct._fields_ if not field.startswith("_")]
        subprocess.run(["cc", "-fsyntax-only", "-Ivm/include", "-Icompiler/include", "-xc", "-"], cwd=ROOT, check=True,
                       input="\n".join(lines), text=True)

    def test_the_packages_have_the_librarys_version(self):
        self.assertIn(f'version = "{spellvm.version()}"', (ROOT / "stdlib/python/pyproject.toml").read_text())
        self.assertIn(f"<Version>{spellvm.version()}<", (ROOT / "stdlib/csharp/SpellVM.csproj").read_text())


if __name__ == "__main__":
    unittest.main()
