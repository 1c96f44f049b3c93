"""A wizard and three dummies. Keys cast spells, undo them and cancel them; save a spell's file to reload it."""
import logging
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import assets
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, NodePath, TextNode

from spellvm import Entity, Refused
from spellvm.panda import DAMAGE_EVENT, Body, Engine, SpellRunner

HERE = Path(__file__).resolve().parent
LIBRARY = HERE.parents[1] / "stdlib/spells"
FROM_LIBRARY = ("bases/*", "*/freeze_ray", "*/frostbolt", "*/slow", "*/chain_lightning", "*/meteor",
                "*/bursting_shield")
FILES = [HERE.parent / "fireball.json", HERE / "freeze_beam.json",
         *(path for pattern in FROM_LIBRARY for path in sorted(LIBRARY.glob(f"{pattern}.json")))]
SPELLS = {"1": "fireball", "2": "freeze_beam", "3": "frostbolt", "4": "chain_lightning", "5": "meteor",
          "6": "bursting_shield"}
OTHER_KEYS = {"tab": "next target", "x": "cancel", "u": "undo"}


class Demo:
    def __init__(self, base: Any, asset_folder: Path, files: list[Path] = FILES) -> None:
        self.base = base
        self.engine = Engine(base, find_asset=partial(assets.make_asset, asset_folder))
        self.spells = SpellRunner(self.engine)
        self.spells.watch(*files)
        base.accept(DAMAGE_EVENT, self.on_damage)

        self.bars: dict[Entity, NodePath] = {}
        self.hero = self.add_unit(assets.wizard(), "blue", -4.5, -1)
        self.dummies = [self.add_unit(assets.dummy(), "red", x, y) for x, y in ((0.9, -2), (4.2, -0.1), (2.6, 3.3))]
        self.target = self.dummies[0]
        self.set_scene()

        for key, spell in SPELLS.items():
            base.accept(key, self.cast, [spell])
        base.accept("tab", self.next_target)
        base.accept("x", self.cancel)
        base.accept("u", self.undo)
        base.task_mgr.add(self.draw, "draw", sort=1)

    def cast(self, spell: str) -> None:
        target = self.hero if spell == "bursting_shield" else self.target
        if target not in self.engine.bodies:
            self.status.text = "no target"
            return
        world, point = self.spells.world, self.engine.bodies[target].node.get_pos()
        if reason := world.why_refused(spell, self.hero, target, point):
            self.status.text = f"{spell} is refused: {reason}"
            return
        self.spells.mark()
        with suppress(Refused):  # Another spell can still block it.
            world.cast(spell, self.hero, target, point)

    def cancel(self) -> None:
        for spell in SPELLS.values():
            self.spells.world.cancel_tagged(self.hero, spell)

    def undo(self) -> None:
        self.status.text = "undone" if self.spells.undo() else "nothing to undo"

    def next_target(self) -> None:
        living = [dummy for dummy in self.dummies if dummy in self.engine.bodies] or [self.target]
        self.target = next((dummy for dummy in living if dummy > self.target), living[0])

    def on_damage(self, target: Entity, amount: float, source: Entity, kind: str) -> None:
        self.status.text = f"{amount:g} {kind or 'plain'} damage"

    def add_unit(self, model: NodePath, team: str, x: float, y: float) -> Entity:
        model.reparent_to(self.base.render)
        model.set_pos(x, y, 0)
        entity = self.spells.add_unit(Body(model, team, health=600, max_health=600, stats={"mana": 10_000}))
        if team == "red":
            self.bars[entity] = add_health_bar(model)
        return entity

    def set_scene(self) -> None:
        base = self.base
        base.set_background_color(0.07, 0.08, 0.13)
        base.disable_mouse()
        base.camera.set_pos(0, -17.5, 8.5)
        base.camera.look_at(0, 0, 0.5)
        assets.arena().reparent_to(base.render)
        self.marker = assets.lathe(assets.ring(1.1, 1), (1, 1, 1, 1), 32, 1)
        self.marker.reparent_to(base.render)

        keys = "\n".join(f"{key}  {name.replace('_', ' ')}" for key, name in SPELLS.items())
        style = {"scale": 0.06, "fg": (0.85, 0.88, 1, 1)}
        OnscreenText(keys, parent=base.a2dTopLeft, pos=(0.06, -0.1), align=TextNode.A_left, **style)
        others = "\n".join(f"{name}  {key}" for key, name in OTHER_KEYS.items())
        OnscreenText(others, parent=base.a2dTopRight, pos=(-0.06, -0.1), align=TextNode.A_right, **style)
        self.status = OnscreenText("", parent=base.a2dBottomCenter, pos=(0, 0.2), mayChange=True, **style)

    def draw(self, task: Any) -> Any:
        if self.target not in self.engine.bodies:
            self.next_target()
        for entity, body in self.engine.bodies.items():
            if entity in self.bars:
                self.bars[entity].set_sx(max(body.health / body.max_health, 0.001))
            if entity == self.target:
                self.marker.set_pos(body.node.get_pos())
        return task.cont


def add_health_bar(unit: NodePath) -> NodePath:
    """Gives the part that shrinks."""
    card = CardMaker("health")
    card.set_frame(0, 1.2, 0, 0.12)
    back, bar = unit.attach_new_node(card.generate()), unit.attach_new_node(card.generate())
    back.set_pos(-0.6, 0.02, 2.4)
    back.set_color(0.05, 0.05, 0.08, 1)
    bar.set_pos(-0.6, 0, 2.4)
    bar.set_color(0.4, 0.9, 0.45, 1)
    return bar


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    with tempfile.TemporaryDirectory() as folder:
        Demo(ShowBase(), Path(folder)).base.run()
