"""The HTML pages. tests/pages/ checks what they draw."""
import json
import re
from html.parser import HTMLParser

from program import MARKUP, ProgramTest, log, wait


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)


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

    def test_a_huge_trace_is_cut_short(self):
        self.write("huge.json", [{"op": "repeat", "times": 30000, "do": [{"op": "let", "name": "n", "value": 1}]}])
        self.spellvm("run", "huge.json", "--trace", "--html", "huge.html")
        trace = self.data("huge.html")["trace"]
        self.assertEqual((trace["isCut"], len(trace["lines"])), (True, 20000))
