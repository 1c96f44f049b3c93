"""An ability bar and a buff bar. They know no spell: all that they show comes from the world's answers."""
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from panda3d.core import NodePath
from widgets import Icons, Tile, Tooltip

from spellvm import Entity, Refusal, Spell, SpellError, Value, Vec3, World

BUTTON_SIZE, BUTTON_PITCH = 0.2, 0.29
BUFF_SIZE, BUFF_PITCH = 0.13, 0.17
GOOD, BAD, PLAIN = (0.35, 0.8, 0.4, 1), (0.9, 0.3, 0.25, 1), (0.5, 0.53, 0.66, 1)

# These are for the refusals that come with no reason of the spell's own.
REFUSAL_TEXTS = {"cooldown": "Recharging.", "running": "Already in use.", "owner": "No target."}


class Aim(NamedTuple):
    """How the game would cast a spell now."""

    caster: Entity
    target: Entity
    point: Vec3


class AbilityBar:
    """A button for each key, and a tooltip for the one that is pointed at."""

    def __init__(self, parent: NodePath, world: World, keys: Mapping[str, str], aim: Callable[[str], Aim],
                 find_asset: Callable[[str], Path]) -> None:
        self.world, self.aim = world, aim
        self.icons = Icons(find_asset)
        self.root = parent.attach_new_node("ability bar")
        self.buttons: dict[str, Tile] = {}
        for index, (key, spell) in enumerate(keys.items()):
            button = self.buttons[spell] = Tile(self.root, BUTTON_SIZE, key)
            button.root.set_pos((index - (len(keys) - 1) / 2) * BUTTON_PITCH, 0, 0.24)
        self.tooltip = Tooltip(self.root, room=len(keys) * BUTTON_PITCH)

    def spell_at(self, screen: NodePath, x: float, y: float) -> str | None:
        return next((spell for spell, button in self.buttons.items() if button.contains(screen, x, y)), None)

    def draw(self, pointed_at: str | None) -> None:
        self.tooltip.root.hide()
        for name, button in self.buttons.items():
            spell, aim = self.world.spell(name), self.aim(name)
            if spell is None:
                button.root.hide()
                continue
            refusal = self.world.explain(name, *aim)
            self.draw_button(button, spell, aim, refusal)
            if name == pointed_at:
                self.draw_tooltip(button, spell, aim, refusal)

    def draw_button(self, button: Tile, spell: Spell, aim: Aim, refusal: Refusal | None) -> None:
        recharge = self.world.get_recharge(aim.caster, spell.name)
        charges = self.cooldown_of(spell, aim)[1]
        is_waiting = recharge.charges_spent >= charges
        button.show(self.icons[icon_of(spell)], PLAIN,
                    is_grey=refusal is not None,
                    sweep=recharge.left / recharge.length if recharge.length else 0,
                    middle=seconds_text(recharge.left) if is_waiting else "",
                    corner=str(max(charges - recharge.charges_spent, 0)) if charges > 1 else "",
                    caption="" if is_waiting else refusal_text(refusal))

    def draw_tooltip(self, button: Tile, spell: Spell, aim: Aim, refusal: Refusal | None) -> None:
        def fill_in(placeholder: re.Match[str]) -> str:
            return value_text(self.preview(spell, placeholder[1], aim))

        text = re.sub(r"\{(\w+)\}", fill_in, str(spell.meta.get("text", spell.description)))
        figures = {"mana": self.preview(spell, "cost", aim), "m": self.preview(spell, "range", aim),
                   "s cooldown": self.cooldown_of(spell, aim)[0]}
        summary = ",  ".join(f"{value_text(figure)} {unit}" for unit, figure in figures.items() if figure)
        title = spell.name.replace("_", " ").capitalize()
        self.tooltip.show(button, title, [summary, text, refusal_text(refusal)])

    # A spell that is being edited may have a formula that fails, and that should not stop the game.

    def preview(self, spell: Spell, name: str, aim: Aim) -> Value:
        try:
            return self.world.preview_value(spell.name, name, *aim)
        except SpellError:
            return None

    def cooldown_of(self, spell: Spell, aim: Aim) -> tuple[float, int]:
        try:
            return self.world.preview_cooldown(spell.name, *aim)
        except SpellError:
            return 0, 1


class BuffBar:
    """A tile for each cast on a unit that says how long it has left. They go right from `parent`, or left."""

    def __init__(self, parent: NodePath, world: World, find_asset: Callable[[str], Path], direction: int) -> None:
        self.world, self.direction = world, direction
        self.icons = Icons(find_asset)
        self.root = parent.attach_new_node("buff bar")
        self.tiles: list[Tile] = []

    def draw(self, unit: Entity) -> None:
        shown = 0
        for cast in self.world.casts_of(unit):
            spell, remaining = self.world.spell(cast.spell), self.number(cast.cast, "remaining")
            if spell is None or remaining is None:
                continue
            stacks = self.number(cast.cast, "stacks") or 1
            time_left = "" if remaining < 0 else f"{seconds_text(remaining)} s"  # An aura has no end, and says -1.
            self.tile(shown).show(self.icons[icon_of(spell)], BAD if "debuff" in cast.tags else GOOD,
                                  corner=f"{stacks:g}" if stacks > 1 else "", caption=time_left)
            shown += 1
        for tile in self.tiles[shown:]:
            tile.root.hide()

    def tile(self, index: int) -> Tile:
        if index == len(self.tiles):
            self.tiles.append(Tile(self.root, BUFF_SIZE))
            self.tiles[index].root.set_pos(self.direction * (0.13 + index * BUFF_PITCH), 0, -0.23)
        return self.tiles[index]

    def number(self, cast: int, name: str) -> float | None:
        try:
            value = self.world.get_value(cast, name)
        except SpellError:
            return None
        return value if isinstance(value, float) and math.isfinite(value) else None


def icon_of(spell: Spell) -> str:
    return str(spell.meta.get("icon", f"icons/{spell.name}.png"))


def refusal_text(refusal: Refusal | None) -> str:
    return "" if refusal is None else refusal.why or REFUSAL_TEXTS.get(refusal.status, refusal.status)


def seconds_text(seconds: float) -> str:
    return f"{seconds:.1f}" if seconds < 10 else f"{seconds:.0f}"


def value_text(value: Value) -> str:
    if value is None:
        return "?"
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
