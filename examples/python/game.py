"""Compiles the fireball and casts it: python3 game.py fireball.json"""
import sys

import spellvm
from spellvm import Call, Entity, Vec3


class Engine:
    def play_sfx(self, call: Call, path: str) -> None:
        print(f"tick {call.tick}: play {path}")

    def spawn_fx(self, call: Call, model: str, at: Vec3) -> None:
        print(f"tick {call.tick}: show {model}")

    def deal_damage(self, call: Call, amount: float, target: Entity, kind: str) -> float:
        print(f"tick {call.tick}: entity {target} takes {amount:g} damage")
        return amount

    def position(self, call: Call, entity: Entity) -> Vec3:
        return Vec3(0, 0, 0)


with spellvm.World(Engine()) as world:
    world.load_pack(spellvm.compile_files(sys.argv[1]))
    cast = world.cast("fireball", caster=1, target=2)
    while world.is_live(cast):
        world.tick(1 / 60)
