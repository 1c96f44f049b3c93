"""A wizard and three dummies. Keys cast spells, undo them and cancel them; save a spell's file to reload it."""
import logging
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import assets
from bars import AbilityBar, Aim, BuffBar
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, ClockObject, NodePath, TextNode
from widgets import add_text

from spellvm import Entity, Refused, Vec3
from spellvm.panda import DAMAGE_EVENT, Body, Engine, SpellRunner

HERE = Path(__file__).resolve().parent
LIBRARY = HERE.parents[1] / "stdlib/spells"
FROM_LIBRARY = ("bases/*", "*/freeze_ray", "*/frostbolt", "*/slow", "*/chain_lightning", "*/meteor",
                "*/bursting_shield", "*/dash", "*/poison")
FILES = [HERE.parent / "fireball.json", HERE / "freeze_beam.json", HERE / "empower.json", HERE / "demo.tuning.csv",
         *(path for pattern in FROM_LIBRARY for path in sorted(LIBRARY.glob(f"{pattern}.json")))]
SPELLS = {"1": "fireball", "2": "freeze_beam", "3": "frostbolt", "4": "chain_lightning", "5": "meteor",
          "6": "bursting_shield", "7": "dash", "8": "poison", "9": "empower"}
MOST_MANA, MANA_PER_SECOND = 220, 8
OTHER_KEYS = {"tab": "next target", "x": "cancel", "u": "undo"}


class Demo:
    def __init__(self, base: Any, asset_folder: Path, files: list[Path] = FILES) -> None:
        self.base = base
        self.engine = Engine(base, find_asset=partial(assets.make_asset, asset_folder))
        self.spells = SpellRunner(self.engine)
        self.spells.watch(*files)
        base.accept(DAMAGE_EVENT, self.on_damage)

        self.health_bars: dict[Entity, NodePath] = {}
        self.hero = self.add_unit(assets.wizard(), "blue", -4.5, -1)
        self.dummies = [self.add_unit(assets.dummy(), "red", x, y) for x, y in ((0.9, -2), (4.2, -0.1), (2.6, 3.3))]
        self.target = self.dummies[0]
        self.latest_spell: str | None = None
        self.set_scene()
        self.add_bars(self.engine.stage.find_asset)

        for key, spell in SPELLS.items():
            base.accept(key, self.cast, [spell])
        base.accept("mouse1", self.click)
        base.accept("tab", self.next_target)
        base.accept("x", self.cancel)
        base.accept("u", self.undo)
        base.task_mgr.add(self.regain_mana, "mana")
        base.task_mgr.add(self.draw, "draw", sort=1)

    def aim(self, spell: str) -> Aim:
        target = self.hero if spell == "bursting_shield" else self.target
        body = self.engine.bodies.get(target)
        return Aim(self.hero, target, Vec3(*body.node.get_pos()) if body else Vec3())

    def cast(self, spell: str) -> None:
        self.latest_spell = spell
        if self.spells.world.why_refused(spell, *self.aim(spell)):
            return
        self.spells.mark()
        with suppress(Refused):  # A handler of `casting` can still block it.
            self.spells.world.cast(spell, *self.aim(spell))

    def spell_under_mouse(self) -> str | None:
        mouse = self.base.mouseWatcherNode
        if mouse is None or not mouse.has_mouse():
            return None
        return self.ability_bar.spell_at(self.base.render2d, *mouse.get_mouse())

    def click(self) -> None:
        if spell := self.spell_under_mouse():
            self.cast(spell)

    def cancel(self) -> None:
        for cast in self.spells.world.casts():
            self.spells.world.cancel(cast.cast)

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
        entity = self.spells.add_unit(Body(model, team, health=600, max_health=600, stats={"mana": MOST_MANA}))
        if team == "red":
            self.health_bars[entity] = add_health_bar(model)
        return entity

    def set_scene(self) -> None:
        base = self.base
        base.set_background_color(0.07, 0.08, 0.13)
        base.disable_mouse()
        base.camera.set_pos(0, -17.5, 8.5)
        base.camera.look_at(0, 0, -0.6)
        assets.arena().reparent_to(base.render)
        self.marker = assets.lathe(assets.ring(1.1, 1), (1, 1, 1, 1), 32, 1)
        self.marker.reparent_to(base.render)

    def add_bars(self, find_asset: Callable[[str], Path]) -> None:
        base, world = self.base, self.spells.world
        self.ability_bar = AbilityBar(base.a2dBottomCenter, world, SPELLS, self.aim, find_asset)
        self.hero_buffs = BuffBar(base.a2dTopLeft, world, find_asset, direction=1)
        self.target_buffs = BuffBar(base.a2dTopRight, world, find_asset, direction=-1)
        self.mana = add_text(self.hero_buffs.root, 0.06, -0.11, 0.06, TextNode.A_left)
        add_text(self.target_buffs.root, -0.06, -0.11, 0.06, TextNode.A_right).text = "Target"

        self.help = base.a2dTopCenter.attach_new_node("help")
        keys = "      ".join(f"{key}: {name}" for key, name in OTHER_KEYS.items())
        add_text(self.help, 0, -0.09, 0.05, TextNode.A_center).text = keys
        self.status = add_text(self.help, 0, -0.17, 0.06, TextNode.A_center)

    def regain_mana(self, task: Any) -> Any:
        stats = self.engine.bodies[self.hero].stats
        stats["mana"] = min(stats["mana"] + MANA_PER_SECOND * ClockObject.get_global_clock().get_dt(), MOST_MANA)
        return task.cont

    def draw(self, task: Any) -> Any:
        if self.target not in self.engine.bodies:
            self.next_target()
        for entity, body in self.engine.bodies.items():
            if entity in self.health_bars:
                self.health_bars[entity].set_sx(max(body.health / body.max_health, 0.001))
            if entity == self.target:
                self.marker.set_pos(body.node.get_pos())
        self.mana.text = f"Wizard: {int(self.engine.bodies[self.hero].stats['mana'])} mana"
        self.ability_bar.draw(self.spell_under_mouse() or self.latest_spell)
        self.hero_buffs.draw(self.hero)
        self.target_buffs.draw(self.target)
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
