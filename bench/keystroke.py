#!/usr/bin/env python3
"""Compares the language server's diagnostics after a keystroke with linting the whole of a large project.

Both are the median processor time, which other work on the machine hardly disturbs. It needs Linux.
"""
import argparse
import itertools
import json
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

LIBRARY = Path(__file__).resolve().parents[1] / "stdlib" / "spells"
LINTS = 3

# Each has a label, a file, and how many keystrokes to time in it.
CASES = [("a spell", "attacks/fireball.json", 40), ("the base of nearly all", "bases/ability.json", 4)]


def write_project(folder: Path, count: int) -> None:
    """Adds renamed copies of the library's attacks to the library, until there are that many spells."""
    shutil.copytree(LIBRARY, folder, ignore=shutil.ignore_patterns("*.scene.json", "*.jsonl", "spellvm.project.json"))
    (folder / "spellvm.project.json").write_text('{"spells": ["."]}')
    present = [path for path in folder.glob("*/*.json") if not path.name.endswith(".host.json")]
    attacks = [path for path in sorted(present) if path.parent.name == "attacks"]
    for number, original in zip(range(count - len(present)), itertools.cycle(attacks)):
        copy = folder / "copies" / f"{original.stem}_{number}.json"
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(re.sub(rf"""(?<=['"]){original.stem}(?=')""", copy.stem, original.read_text()))


def seconds_to_lint(program: str, folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([program, "lint", folder], stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Editor:
    def __init__(self, server: "subprocess.Popen[bytes]") -> None:
        assert server.stdin and server.stdout
        self.output, self.input = server.stdin, server.stdout
        self.threads = Path(f"/proc/{server.pid}/task")

    def seconds_used(self) -> float:
        return sum(int(path.read_text().split()[0]) for path in self.threads.glob("*/schedstat")) / 1e9

    def send(self, method: str, params: Any, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.output.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.output.flush()

    def diagnostics_after(self, method: str, params: Any) -> list[Any]:
        """The answer to a request that follows shows that all the diagnostics have come."""
        self.send(method, params)
        self.send("$/ping", {}, id=1)
        found: list[Any] = []
        while True:
            length = int(self.input.readline().split(b":")[1])
            message = json.loads(self.input.read(len(b"\r\n") + length))
            if message.get("id") == 1:
                return found
            found += message.get("params", {}).get("diagnostics", [])

    def seconds_for_a_keystroke(self, file: Path, keystrokes: int) -> float:
        """Types a letter that spoils an op's name, and takes it out again, in turn."""
        text = file.read_text()
        document = {"uri": file.as_uri()}
        self.diagnostics_after("textDocument/didOpen", {"textDocument": {**document, "text": text}})
        times = []
        for spoils in [True, False] * (keystrokes // 2):
            change = {"text": text.replace('"op": "', '"op": "x', 1) if spoils else text}
            started = self.seconds_used()
            found = self.diagnostics_after("textDocument/didChange",
                                           {"textDocument": document, "contentChanges": [change]})
            times.append(self.seconds_used() - started)
            assert any(one["severity"] == 1 for one in found) == spoils
        return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="build/spellvm")
    parser.add_argument("--spells", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / "project"
        write_project(folder, arguments.spells)
        lint = statistics.median(seconds_to_lint(arguments.program, folder) for _ in range(LINTS))
        print(f"| in {arguments.spells:,} spells | ms | of linting all |\n| --- | --- | --- |")
        print(f"| `spellvm lint` | {lint * 1e3:,.0f} | |")
        with subprocess.Popen([arguments.program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            editor = Editor(server)
            editor.send("initialize", {"rootUri": folder.as_uri(), "capabilities": {}}, id=0)
            for label, file, keystrokes in CASES:
                seconds = editor.seconds_for_a_keystroke(folder / file, keystrokes)
                print(f"| a keystroke in {label} | {seconds * 1e3:,.1f} | {seconds / lint:.2%} |")


if __name__ == "__main__":
    main()
