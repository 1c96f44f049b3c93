"""A small client of `spellvm lsp`. tests/lsp/ has the tests with real ones."""
import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

from program import SPELLVM, ProgramTest

CURSOR = "‸"


def position_of(text, index):
    lines = re.split("\r\n|\r|\n", text[:index])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2}


def index_of(text, position):
    start = [0, *(match.end() for match in re.finditer("\r\n|\r|\n", text))][position["line"]]
    units = text[start:].encode("utf-16-le", "surrogatepass")[:2 * position["character"]]
    return start + len(units.decode("utf-16-le", "surrogatepass"))


def marked(text, range):
    return text[index_of(text, range["start"]):index_of(text, range["end"])]


def edited(text, edits):
    spans = [(index_of(text, edit["range"]["start"]), index_of(text, edit["range"]["end"]), edit["newText"])
             for edit in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Refused(Exception):
    pass


class EditorTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.server = subprocess.Popen([SPELLVM, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(self.stop)
        self.buffers = {}
        self.published = {}

    def stop(self):
        self.server.communicate(timeout=120)
        self.assertIn(self.server.returncode, (0, 1))

    def start(self):
        return self.request("initialize", rootUri=self.folder.as_uri(), capabilities={})

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def name_of(self, uri):
        is_file = uri.startswith("file:")
        return str(Path(unquote(uri.removeprefix("file://"))).relative_to(self.folder)) if is_file else uri

    def text_of(self, name):
        return self.buffers[name] if name in self.buffers else self.read(name).decode("utf-8-sig")

    def send_bytes(self, body):
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def notify(self, method, **params):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def next_answer(self):
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            message = json.loads(self.server.stdout.read(2 + length))
            if "method" not in message:
                return message
            if message["method"] == "textDocument/publishDiagnostics":
                self.published[self.name_of(message["params"]["uri"])] = message["params"]["diagnostics"]

    def request(self, method, **params):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
        answer = self.next_answer()
        if "error" in answer:
            raise Refused(f"{answer['error']['code']} {answer['error']['message']}")
        return answer["result"]

    def type(self, name, text):
        """Opens or changes a buffer, and returns where its cursor is."""
        text = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)
        document = {"uri": self.uri(name)}
        whole = text.replace(CURSOR, "")
        if name in self.buffers:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": whole}])
        else:
            self.notify("textDocument/didOpen", textDocument={**document, "text": whole})
        self.buffers[name] = whole
        return {"textDocument": document, "position": position_of(text, max(text.find(CURSOR), 0))}

    def at(self, name, words, into=0):
        text = self.text_of(name)
        return {"textDocument": {"uri": self.uri(name)}, "position": position_of(text, text.index(words) + into)}

    def ask(self, method, where, **params):
        return self.request("textDocument/" + method, **where, **params)

    def problems(self):
        """For each file that has any, the text that each diagnostic marks."""
        self.ask("documentSymbol", {"textDocument": {"uri": self.uri("fireball.json")}})
        return {name: [marked(self.text_of(name), one["range"]) for one in found]
                for name, found in self.published.items() if found}

    def texts_after(self, edit):
        names = {self.name_of(uri): edits for uri, edits in edit["changes"].items()}
        return {name: edited(self.text_of(name), edits) for name, edits in names.items()}
