"""The ops and queries of standard.host.json. Derive from Engine to change them, or to add your own."""
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from panda3d.core import NodePath

from ..notices import Call
from ..values import Entity, Handle, Vec3
from ..world import World
from .stage import Stage

# The messenger sends it after each blow, with the target, the health lost, the source and the kind.
DAMAGE_EVENT = "spell-damage"


@dataclass
class Body:
    """A unit, or an object that a spell has spawned. Its position is its node's.

    The game may call remove_node() on that at any time. If the body is still there, it goes with the next frame.
    """

    node: NodePath
    team: str
    health: float = 100
    max_health: float = 100
    stats: dict[str, float] = field(default_factory=dict)
    velocity: Vec3 = Vec3()
    hit_radius: float | None = None  # Only spawned objects have one.
    spared: set[Entity] = field(default_factory=set)  # Whom such an object will not hit, or not again.


@dataclass(frozen=True)
class Modifier:
    target: Entity
    stat: str
    add: float
    multiply: float


class Engine:
    """Every public method is open to spells. Asset paths go through `find_asset`; a spawned KIND is "fx/KIND.bam"."""

    world: World  # Set by the SpellRunner.

    def __init__(self, base: Any, find_asset: Callable[[str], Path]) -> None:
        self.base = base
        self.stage = Stage(base, find_asset)
        self.bodies: dict[Entity, Body] = {}
        self.remains: dict[Entity, tuple[Vec3, str]] = {}  # The last position and team of each removed entity.
        self.modifiers: dict[Handle, Modifier] = {}
        self._last_entity = 0
        self._last_seen: dict[Entity, Vec3] = {}  # Where each body was, in case the game removes its node.

    def release(self, call: Call, op: str, thing: Entity | Handle, reason: str) -> None:
        if isinstance(thing, Entity):
            self._remove(thing)
        else:
            self.modifiers.pop(thing, None)
            self.stage.release(thing, play_out=reason == "finished")

    def play_sfx(self, call: Call, path: str) -> None:
        self.stage.play(call.handle, path, loop=False)

    def loop_sfx(self, call: Call, path: str) -> None:
        self.stage.play(call.handle, path, loop=True)

    def spawn_fx(self, call: Call, model: str, at: Vec3) -> None:
        self.stage.show(call.handle, model, at)

    def move_fx(self, call: Call, fx: Handle, to: Vec3) -> None:
        if fx in self.stage.effects:
            self.stage.effects[fx].reparent_to(self.stage.root)
            self.stage.effects[fx].set_pos(*to)

    def attach_fx(self, call: Call, fx: Handle, to: Entity) -> None:
        if fx in self.stage.effects and self._has_node(to):
            self.stage.effects[fx].reparent_to(self.bodies[to].node)
            self.stage.effects[fx].set_pos(0, 0, 0)

    def deal_damage(self, call: Call, amount: float, target: Entity, kind: str) -> float:
        body = self.bodies.get(target)
        if body is None or body.hit_radius is not None:
            return 0
        amount = self.world.send("incoming_damage", target, amount=amount, source=call.caster, kind=kind)["amount"]
        lost = min(max(amount, 0), body.health)
        if lost == 0 or target not in self.bodies:
            return 0
        body.health -= lost
        was_fatal = body.health == 0
        self._note_position(target)  # A listener may remove its node.
        self.base.messenger.send(DAMAGE_EVENT, [target, lost, call.caster, kind])
        self.world.send("damaged", target, amount=lost, source=call.caster, kind=kind)
        if was_fatal and body.health == 0 and target in self.bodies:  # A handler may have saved it.
            self._detach(target)
            self.world.send("died", target, killer=call.caster)
            self.world.entity_removed(target)
        return lost

    def heal(self, call: Call, amount: float, target: Entity) -> float:
        body = self.bodies.get(target)
        if body is None:
            return 0
        gained = max(min(amount, body.max_health - body.health), 0)
        body.health += gained
        return gained

    def spawn(self, call: Call, kind: str, at: Vec3, velocity: Vec3, radius: float) -> Entity:
        node = self.stage.load_model(f"fx/{kind}.bam")
        node.reparent_to(self.stage.root)
        node.set_pos(*at)
        return self._add(Body(node, self._team(call.caster), 0, 0, {}, velocity, radius, {call.caster}))

    def move(self, call: Call, entity: Entity, to: Vec3) -> None:
        if self._has_node(entity):
            self.bodies[entity].node.set_pos(self.stage.root, *to)

    def set_velocity(self, call: Call, entity: Entity, velocity: Vec3) -> None:
        if entity in self.bodies:
            self.bodies[entity].velocity = velocity

    def add_stat(self, call: Call, stat: str, amount: float, target: Entity) -> None:
        if target in self.bodies:
            stats = self.bodies[target].stats
            stats[stat] = stats.get(stat, 0) + amount

    def modify_stat(self, call: Call, stat: str, add: float, multiply: float, target: Entity) -> bool:
        if target in self.bodies:
            self.modifiers[call.handle] = Modifier(target, stat, add, multiply)
        return target in self.bodies

    def alive(self, call: Call, entity: Entity) -> bool:
        return entity in self.bodies

    def position(self, call: Call, entity: Entity) -> Vec3:
        return self._position(entity)

    def health(self, call: Call, entity: Entity) -> float:
        return self.bodies[entity].health if entity in self.bodies else 0

    def max_health(self, call: Call, entity: Entity) -> float:
        return self.bodies[entity].max_health if entity in self.bodies else 0

    def stat(self, call: Call, entity: Entity, stat: str) -> float:
        base = self.bodies[entity].stats.get(stat, 0) if entity in self.bodies else 0
        modifiers = [each for each in self.modifiers.values() if (each.target, each.stat) == (entity, stat)]
        return (base + sum(each.add for each in modifiers)) * math.prod(each.multiply for each in modifiers)

    def is_enemy(self, call: Call, entity: Entity) -> bool:
        return bool(entity) and self._team(entity) != self._team(call.caster)

    def enemies_near(self, call: Call, at: Vec3, radius: float) -> list[Entity]:
        return [unit for unit in self._units_near(at, radius) if self.is_enemy(call, unit)]

    def allies_near(self, call: Call, at: Vec3, radius: float) -> list[Entity]:
        return [unit for unit in self._units_near(at, radius) if not self.is_enemy(call, unit)]

    def _add(self, body: Body) -> Entity:
        self._last_entity += 1
        self.bodies[Entity(self._last_entity)] = body
        self._note_position(Entity(self._last_entity))
        return Entity(self._last_entity)

    def _detach(self, entity: Entity) -> None:
        self.remains[entity] = self._position(entity), self._team(entity)
        self.bodies.pop(entity).node.detach_node()
        self._last_seen.pop(entity, None)

    def _remove(self, entity: Entity) -> None:
        if entity in self.bodies:
            self._detach(entity)
            self.world.entity_removed(entity)

    def _has_node(self, entity: Entity) -> bool:
        return entity in self.bodies and not self.bodies[entity].node.is_empty()

    def _note_position(self, entity: Entity) -> None:
        if self._has_node(entity):
            self._last_seen[entity] = Vec3(*self.bodies[entity].node.get_pos(self.stage.root))

    def _position(self, entity: Entity) -> Vec3:
        if entity in self.bodies:
            self._note_position(entity)
            return self._last_seen.get(entity, Vec3())
        return self.remains[entity][0] if entity in self.remains else Vec3()

    def _team(self, entity: Entity) -> str:
        if entity in self.bodies:
            return self.bodies[entity].team
        return self.remains[entity][1] if entity in self.remains else ""

    def _units(self) -> list[Entity]:
        return [entity for entity, body in self.bodies.items() if body.hit_radius is None]

    def _units_near(self, at: Vec3, radius: float) -> list[Entity]:
        by_distance = sorted((math.dist(at, self._position(unit)), unit) for unit in self._units())
        return [unit for distance, unit in by_distance if distance <= radius]
