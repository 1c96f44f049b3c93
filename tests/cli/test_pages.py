"""The HTML pages. What they draw is checked in Chromium, where that is installed."""
import json
import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser

from program import MARKUP, ProgramTest, log, wait

CHROMIUM = shutil.which("chromium")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = []
        self.texts = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        if self.tags and self.tags[-1] not in ("script", "style"):
            self.texts.append(text)


class Pages(ProgramTest):
    def setUp(self):
        super().setUp()
        steps = [{"op": "spawn", "kind": MARKUP, "velocity": [5, 0, 0]}, wait(1),
                 {"op": "deal_damage", "amount": "roll(3, 6)", "kind": {"expr": "label"}}]
        self.write("s.scene.json", {"spells": [{"name": "s", "params": {"label": ""}, "steps": steps}],
                                    "units": [{"name": "hero"}, {"name": MARKUP, "position": [5, 0, 0]}]})
        self.spellvm("run", "s.scene.json", "--html", "run.html")
        self.spellvm("balance", "s.scene.json", "--param", f"label=a,{MARKUP}", "--html", "balance.html")

    def data(self, name):
        return json.loads(re.search(r'application/json">(.*?)</script>', self.read(name).decode(), re.DOTALL)[1])

    def drawn(self, name):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", f"--user-data-dir={self.folder / 'profile'}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        done = subprocess.run([CHROMIUM, *flags, "--dump-dom", (self.folder / name).as_uri()],
                              capture_output=True, encoding="utf-8", timeout=90, check=True)
        return Page(done.stdout)

    def test_they_are_self_contained_and_markup_stays_text(self):
        for name in ["run.html", "balance.html"]:
            page = Page(self.read(name).decode())
            self.assertEqual(page.tags.count("script"), 2)
            self.assertFalse({"img", "link"} & set(page.tags))

    def test_a_run_s_page_has_its_timeline_and_tracks(self):
        data = self.data("run.html")
        self.assertEqual(data["lines"], self.timeline("s.scene.json"))
        hero, target, bolt = data["entities"]
        self.assertEqual((target["name"], bolt["name"], len(hero["track"])), (MARKUP, "#1", 1))
        self.assertEqual(target["track"][-1][3], 1000 - data["lines"][2]["args"]["amount"])

    def test_a_huge_run_is_cut_short(self):
        self.write("huge.json", [{"op": "repeat", "times": 100000, "do": [log(1)]}])
        self.spellvm("run", "huge.json", "--html", "huge.html")
        self.assertTrue(self.data("huge.html")["cutShort"])
        self.assertLess(len(self.read("huge.html")), 4 << 20)

    def test_a_histogram_counts_every_run(self):
        for measure in self.data("balance.html")["measures"]:
            self.assertEqual([sum(row["histogram"]) for row in measure["rows"]], [100, 100])

    @unittest.skipUnless(CHROMIUM, "needs chromium")
    def test_in_a_browser(self):
        run, balance = self.drawn("run.html"), self.drawn("balance.html")
        for text in ["waits 1 s", "Health", "0.000 s, tick 0", f"{MARKUP} (red): 1000 of 1000"]:
            self.assertIn(text, run.texts)
        self.assertIn(MARKUP, balance.texts)
        self.assertIn("Duration, in seconds", balance.texts)
        self.assertNotIn("img", run.tags + balance.tags)
