"""Random scenes of valid spells, with every step. `python3 generator.py SEED` prints one."""

import json
import random
import sys

import interplay_spells
import plain_spells
from plain_spells import SPELLS

UNITS = ["hero", "dummy1", "dummy2"]


def action(rng):
    unit, other = rng.choice(UNITS), rng.choice(UNITS)
    choices = [
        {"cast": rng.choice(SPELLS), "caster": unit, "target": other},
        {"send": "ping", "from": unit, "with": {"amount": 3, "numbers": [1, 2]}},
        {"send": "interrupted", "from": unit},
        {"damage": rng.choice([10, 10, 10, 2000]), "target": unit, "source": other},
        {"cancel": rng.choice(SPELLS), "on": unit},
        {"remove": unit},
    ]
    return {"at": rng.randint(0, 15) / 10, **rng.choices(choices, [8, 6, 2, 4, 1, 1])[0]}


def scene(seed):
    """Every other one has only plain spells, since the runtime has quicker paths for a world of those."""
    rng = random.Random(seed)
    maker = interplay_spells if seed % 2 else plain_spells
    return {"seed": seed, "fps": rng.choice([7, 10, 10, 40]), "seconds": 2, "hosts": [maker.HOST],
            "spells": [maker.Spell(rng, name).build() for name in SPELLS],
            "actions": [{"cast": "spell0"}] + [action(rng) for _ in range(10)]}


if __name__ == "__main__":
    print(json.dumps(scene(int(sys.argv[1])), indent=1))
