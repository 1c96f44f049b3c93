"""Random valid spells that also read, change, tie and slow one another."""

from dataclasses import replace

import formulas
import plain_spells
from plain_spells import SPELLS, declaration

VARS = {**plain_spells.VARS, "partner": "cast", "others": "list<cast>"}
VALUES = {"worth": "number", "spots": "list<vec3>"}
TAGS = [*SPELLS, "magic"]

ABOUT_A_CAST = {"cast": "cast", "spell": "string", "tags": "list<string>", "caster": "entity", "cause": "cast"}
EVENTS = {
    **{name: {**fields, "cause": "cast"} for name, fields in plain_spells.EVENTS.items()},
    **{name: {**ABOUT_A_CAST, "parent": "cast"} for name in ["cast_gained", "cast_started", "cast_received"]},
    **{name: {**ABOUT_A_CAST, "outcome": "string"} for name in ["cast_lost", "cast_ended"]},
}
PLAN = {"spell": "string", "tags": "list<string>", "caster": "entity", "parent": "cast", "target": "entity",
        "point": "vec3", "refuse": "bool", "reason": "string"}
CHANGEABLE_IN_PLAN = {"cast_planned": ["target", "point", "reason"], "cast_incoming": ["reason"]}

WATCH = ({"label": "string", "casts": "list<cast>"}, "cast")
HOST = {**plain_spells.HOST, "ops": {**plain_spells.HOST["ops"], "watch": declaration(*WATCH)}}

MORE_PATTERNS = {
    "number": ["{cast}.elapsed", "{cast}.rate", "peek({cast}, 'level', 1)", "peek({cast}, 'worth', 0)",
               "peek({cast}, 'shared0', {number})", "cooldown_left('spell2', {entity})", "charges_spent('spell1')",
               "charges_spent('spell2', {entity})"] * 2,
    "bool": ["{cast}.live", "{cast} == this", "{cast} != none"] * 2,
    "string": ["{cast}.spell", "{cast}.outcome"],
    "vec3": ["{cast}.point", "peek({cast}, 'shared3', point)"],
    "entity": ["{cast}.caster", "{cast}.target", "{cast}.owner"],
    "cast": ["peek({cast}, 'partner', this)", "(casts({entity}) + [this])[0]"] * 2,
    "list<string>": ["{cast}.tags", "cooling({entity})", "cooling({entity}, 'magic')"] * 2,
    "list<vec3>": ["peek({cast}, 'spots', {list<vec3>})"],
    "list<cast>": ["casts({entity})", "casts({entity}, 'spell1')", "peek({cast}, 'others', [this])"] * 3,
}


class Formulas(formulas.Formulas):
    scalars = [*formulas.SCALARS, "cast"]
    leaves = {**formulas.LEAVES, "cast": ["this"]}
    patterns = {kind: formulas.PATTERNS.get(kind, []) + MORE_PATTERNS.get(kind, [])
                for kind in [*formulas.PATTERNS, *MORE_PATTERNS]}


class Spell(plain_spells.Spell):
    formula_maker, shared, events = Formulas, VARS, EVENTS
    host_ops = {**plain_spells.HOST_OPS, "watch": WATCH}
    acting = {**plain_spells.ACTING, "cast": 8, "cancel_cast": 2, "keep": 2, "time_rate": 5, "on_plan": 4}

    def build(self):
        rng = self.rng
        values = {name: self.repeatable(kind, self.top_place()) for name, kind in VALUES.items()}
        self.constants.update(VALUES)
        spell = {**super().build(), "values": values, "meta": {"range": 12}}
        extras = {
            "recast": "refresh",
            "charges": "level",
            "requires": ["caster.health > 10", {"cond": "level < 3 or worth > 0", "reason": "worthless"}],
            "handlers": {"first": self.handler(self.make_on), "second": self.handler(self.make_on_plan)},
            "cooldown": "0.2 * level",
        }
        return {**spell, **{key: value for key, value in extras.items() if rng.random() < 0.3}}

    def handler(self, make):
        return {key: value for key, value in make(self.top_place())[0].items() if key != "op"}

    def repeatable(self, kind, place):
        """A formula that draws no random number."""
        self.formulas.may_draw = False
        value = self.value(kind, place)
        self.formulas.may_draw = True
        return value

    def maybe(self, step, chance, **fields):
        step.update({name: value for name, value in fields.items() if self.rng.random() < chance})
        return step

    def make_log(self, place):
        return [self.maybe(super().make_log(place)[0], 0.3, when=self.value("bool", place))]

    def make_on(self, place):
        return [self.maybe(super().make_on(place)[0], 0.3, where=self.value("bool", place))]

    def make_on_plan(self, place):
        if place.depth <= 0:
            return []
        rng, name = self.rng, self.formulas.new_name()
        event = rng.choice(list(CHANGEABLE_IN_PLAN))
        body = replace(place, visible={**place.visible, **{f"{name}.{field}": kind for field, kind in PLAN.items()}})
        field = rng.choice(CHANGEABLE_IN_PLAN[event])
        steps = [
            {"op": "set", "name": f"{name}.{field}", "value": self.repeatable(PLAN[field], body)},
            {"op": "set", "name": f"{name}.refuse", "value": f"peek({name}, 'level', 0) == 3"},
            {"op": "set_param", "name": "level", "value": f"(peek({name}, 'level', 0) + 1) % 4"},
        ]
        subject = rng.choice(["any", self.repeatable("entity", place)])
        return [{"op": "on", "event": event, "as": name, "from": subject,
                 "priority": rng.randint(-1, 1), "do": rng.sample(steps, rng.randint(1, 3))}]

    def make_emit(self, place):
        fields = plain_spells.EVENTS["ping"]
        step = {"op": "emit", "event": "ping", "from": self.value("entity", place), "as": self.formulas.new_name(),
                "with": {name: self.value(kind, place) for name, kind in fields.items()}}
        place.visible.update({f"{step['as']}.{name}": fields[name] for name in plain_spells.CHANGEABLE["ping"]})
        return [step]

    def make_cast(self, place):
        like = self.value("cast", place)
        step = super().make_cast(place)[0]
        if "with" not in step:
            step["spell"] = {"expr": f"chance(0.4) ? '{self.rng.choice(SPELLS)}' : 'missing'"}
            step["with"] = {"level": 1, "absent": True}
        self.maybe(step, 0.25, like=like, tied=True, ignore_cooldown=True)
        if "like" in step and self.rng.random() < 0.5:
            del step["with"], step["target"]
        if self.rng.random() < 0.7:
            step["named"] = self.declare("cast", place)
        return [step]

    def make_cancel_cast(self, place):
        op, field = self.rng.choice([("cancel", "cast"), ("stop", "thing")])
        return [{"op": op, field: self.value("cast", place)}]

    def make_keep(self, place):
        if self.rng.random() < 0.5:
            return [{"op": "keep", "thing": self.value("cast", place)}]
        # The game cannot see a `keep` step, so the text tells its ledger that this thing may never be released.
        op, parameter, kind = self.rng.choice([("modify_stat", "stat", "handle"), ("loop_sfx", "path", "handle"),
                                               ("spawn", "kind", "entity")])
        name = self.declare(kind, place)
        return [{"op": op, parameter: "kept later", "as": name}, {"op": "keep", "thing": name}]

    def make_set_cooldown(self, place):
        return [self.maybe(super().make_set_cooldown(place)[0], 0.5, on=self.value("entity", place))]

    def make_time_rate(self, place):
        on_entity = {"tag": self.rng.choice(TAGS + ["any"] * 3), "on": self.value("entity", place)}
        return [{"op": "time_rate", "rate": self.rng.choice([0, 0.5, 0.7, 1, 2, 3.3, "random(0, 2)"]),
                 **self.rng.choice([on_entity, {"cast": self.value("cast", place)}]),
                 "as": self.declare("handle", place)}]
