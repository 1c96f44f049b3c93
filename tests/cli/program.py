"""Runs the spellvm program, which the variable SPELLVM names, in a folder of its own for each test."""
import json
import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path

SPELLVM = str(Path(os.environ["SPELLVM"]).resolve())
ROOT = Path(__file__).resolve().parents[2]

FIREBALL = {
    "params": {"power": 50},
    "steps": [
        {"op": "play_sfx", "path": "sfx/cast.ogg"},
        {"op": "wait", "seconds": 0.4},
        {"op": "deal_damage", "amount": "power"},
    ],
}
BROKEN = [{"op": "deal_damage", "ammount": 50}]
FAILING = [{"op": "let", "name": "zero", "value": 0}, {"op": "log", "value": "1 / zero"}]
MARKUP = "</script><img src=x onerror=\"document.title='hit'\"><!--&amp;"


def log(formula):
    return {"op": "log", "value": formula}


def wait(seconds):
    return {"op": "wait", "seconds": seconds}


def logged(lines):
    return [line["value"] for line in lines if line["type"] == "log"]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("fireball.json", FIREBALL)

    def write(self, name, contents):
        if not isinstance(contents, (str, bytes)):
            contents = json.dumps(contents, indent=1)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def spellvm(self, *arguments, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([SPELLVM, *map(str, arguments)], cwd=self.folder, stderr=subprocess.PIPE,
                              encoding="utf-8", timeout=120, **options)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stderr}")
        return done

    def refused(self, status, words, *arguments):
        done = self.spellvm(*arguments, status=status)
        self.assertIn(words, done.stderr)
        self.assertEqual(done.stdout, "")

    def timeline(self, *arguments, status=0):
        done = self.spellvm("run", *arguments, "--json", status=status)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def play(self, steps, **scene):
        """The timeline of a scene whose one spell, "s", has these steps."""
        return self.timeline(self.write("s.scene.json", {"spells": [{"name": "s", "steps": steps}], **scene}))

    def on_terminal(self, *arguments, **variables):
        """All that the program writes to a terminal."""
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        ours, theirs = pty.openpty()
        with subprocess.Popen([SPELLVM, *arguments], cwd=self.folder, stdout=theirs, stderr=theirs,
                              env={**environment, "TERM": "xterm", **variables}):
            os.close(theirs)
            output = b""
            try:
                while chunk := os.read(ours, 4096):
                    output += chunk
            except OSError:  # Linux's way to say that the other end has closed
                pass
        os.close(ours)
        return output.decode()
