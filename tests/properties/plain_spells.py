"""Random valid spells, with every step that one spell needs by itself."""

from dataclasses import dataclass, replace

from formulas import TYPES, Formulas

SPELLS = ["spell0", "spell1", "spell2"]
VARS = {f"shared{index}": kind for index, kind in enumerate(TYPES)}
EVENTS = {
    "ping": {"amount": "number", "numbers": "list<number>", "place": "vec3"},
    "incoming_damage": {"amount": "number", "source": "entity", "kind": "string"},
    "damaged": {"amount": "number", "source": "entity"},
    "died": {"killer": "entity"},
    "hit": {"other": "entity"},
    "interrupted": {},
    "casting": {"spell": "string", "tags": "list<string>", "refuse": "bool"},
    "recast": {"target": "entity", "level": "number"},
}
CHANGEABLE = {"ping": ["amount", "numbers"], "incoming_damage": ["amount"], "casting": ["refuse"]}

# Op -> its parameters, and what it returns. A game binds its own ops by name.
OWN_OPS = {
    "summon": ({"kind": "string", "at": "vec3"}, "entity"),
    "mark": ({"label": "string", "units": "list<entity>", "near": "handle"}, "handle"),
    "loot": ({"names": "list<string>", "rare": "bool"}, "list<string>"),
}
HOST_OPS = {
    **OWN_OPS,
    "play_sfx": ({"path": "string"}, "handle"),
    "loop_sfx": ({"path": "string"}, "handle"),
    "spawn_fx": ({"model": "string", "at": "vec3"}, "handle"),
    "move_fx": ({"fx": "handle", "to": "vec3"}, None),
    "attach_fx": ({"fx": "handle", "to": "entity"}, None),
    "deal_damage": ({"amount": "number", "target": "entity", "kind": "string"}, "number"),
    "heal": ({"amount": "number"}, "number"),
    "spawn": ({"kind": "string", "velocity": "vec3", "radius": "number"}, "entity"),
    "move": ({"entity": "entity", "to": "vec3"}, None),
    "set_velocity": ({"entity": "entity", "velocity": "vec3"}, None),
    "add_stat": ({"stat": "string", "amount": "number"}, None),
    "modify_stat": ({"stat": "string", "add": "number"}, "handle"),
}


def declaration(params, returns):
    return {"params": [{"name": name, "type": kind} for name, kind in params.items()], "returns": returns}


HOST = {
    "ops": {name: {**declaration(params, returns), "owned": returns in ("entity", "handle")}
            for name, (params, returns) in OWN_OPS.items()},
    "queries": {"weight": declaration({"entity": "entity"}, "number"),
                "terrain": declaration({"at": "vec3"}, "string")},
    "events": {"ping": {"fields": [{"name": name, "type": kind, "changeable": name in CHANGEABLE["ping"]}
                                   for name, kind in EVENTS["ping"].items()]}},
}

# How often each step is picked, where it is allowed.
COMPUTING = {"let": 8, "set": 8, "push": 3, "remove": 2, "leave": 2}
COMPUTING_BLOCKS = {"if": 4, "loop": 1, "while": 2, "repeat": 3, "for_each": 2}
ACTING = {"host_op": 14, "log": 6, "emit": 4, "stop": 2, "cast": 3, "cancel": 1, "set_cooldown": 1, "call": 4}
ACTING_BLOCKS = {"defer": 5, "on": 5}
WAITING = {"wait": 9, "wait_until": 1}
WAITING_BLOCKS = {"every": 3, "parallel": 3, "race": 3, "wait_for": 4}


@dataclass
class Place:
    """What a step may see and do."""

    visible: dict
    changeable: list
    depth: int = 3
    acts: bool = True
    waits: bool = True
    forks: bool = True  # and finishes
    in_loop: bool = False
    may_return: bool = True
    returns: str = ""

    def inner(self, **changes):
        copy = replace(self, visible=dict(self.visible), changeable=list(self.changeable), depth=self.depth - 1)
        return replace(copy, **changes)

    def apart(self, **changes):
        return self.inner(in_loop=False, may_return=False, **changes)


class Spell:
    formula_maker, shared, events, changeable_fields, host_ops = Formulas, VARS, EVENTS, CHANGEABLE, HOST_OPS
    computing, acting = COMPUTING, ACTING

    def __init__(self, rng, name):
        self.rng = rng
        self.name = name
        self.formulas = self.formula_maker(rng)
        self.scalars = self.formulas.scalars
        self.lists = [f"list<{scalar}>" for scalar in self.scalars]
        self.constants = {"level": "number"}
        self.functions = {}
        self.waiting_functions = set()

    def build(self):
        rng = self.rng
        settings = {"tags": ["magic"], "owner": rng.choice(["caster", "caster", "target", "none"]),
                    "recast": rng.choice(["stack", "stack", "ignore", "restart", "signal"])}
        extras = {"cooldown": "0.1 * level", "requires": "caster.health > 10", "outlives_owner": True}
        settings.update({key: value for key, value in extras.items() if rng.random() < 0.2})
        for index, power in enumerate(["computes", "computes", "acts", "waits"]):
            self.add_function(f"function{index}", power)
        steps = self.steps(self.top_place(), rng.randint(6, 12))
        return {"name": self.name, **settings, "params": {"level": 2}, "functions": self.functions, "steps": steps,
                "vars": {name: {"type": kind} for name, kind in self.shared.items()}}

    def top_place(self):
        return Place({**self.constants, **self.shared}, list(self.shared))

    def add_function(self, name, power):
        """Each calls itself until its `fuel` runs out."""
        kind, returns = self.kind(), self.kind()
        place = Place({**self.constants, **self.shared, "fuel": "number", "given": kind},
                      [] if power == "computes" else list(self.shared), depth=2, acts=power != "computes",
                      waits=power == "waits", forks=power == "waits", returns=returns)
        steps = self.steps(place, self.rng.randint(0, 4))
        if self.rng.random() < 0.4:
            again = {"op": "call", "function": name, "with": {"fuel": "fuel - 1", "given": {"expr": "given"}}}
            steps.append({"op": "if", "cond": "fuel > 0", "then": [again]})
        steps.append({"op": "return", "value": self.value(returns, place)})
        params = [{"name": "fuel", "type": "number", "default": 1}, {"name": "given", "type": kind}]
        self.functions[name] = {"params": params, "returns": returns, "steps": steps}
        if power == "computes":
            self.formulas.calls.setdefault(returns, []).append(f"{name}(2, {{{kind}}})")
        if power == "waits":
            self.waiting_functions.add(name)

    def kind(self):
        return self.rng.choice(self.scalars + self.lists + ["number"] * 6 + ["vec3", "list<number>"])

    def value(self, kind, place):
        return {"expr": self.formulas.make(kind, place.visible, self.rng.randint(1, 3))}

    def declare(self, kind, place):
        name = self.formulas.new_name()
        place.visible[name] = kind
        return name

    def variable(self, kinds, place):
        """A changeable one, or None."""
        names = [name for name in place.changeable if place.visible[name] in kinds]
        return self.rng.choice(names + names[-3:] * 3) if names else None

    def steps(self, place, count=None):
        nests = place.depth > 0
        weights = {**self.computing, **(COMPUTING_BLOCKS if nests else {})}
        if place.acts:
            weights.update({**self.acting, **(ACTING_BLOCKS if nests else {})})
        if place.waits:
            weights.update({**WAITING, **(WAITING_BLOCKS if nests else {})})
        if place.forks and nests:
            weights["fork"] = 4
        picks = self.rng.choices(list(weights), list(weights.values()),
                                 k=self.rng.randint(1, 3) if count is None else count)
        return [step for pick in picks for step in getattr(self, "make_" + pick)(place)]

    def make_let(self, place):
        kind = self.kind()
        value = self.value(kind, place)
        place.changeable.append(self.declare(kind, place))
        return [{"op": "let", "name": place.changeable[-1], "value": value}]

    def make_set(self, place):
        name = self.variable(self.scalars + self.lists, place)
        if not name:
            return []
        kind = place.visible[name]
        if kind in self.scalars or "." in name or self.rng.random() < 0.5:
            return [{"op": "set", "name": name, "value": self.value(kind, place)}]
        step = {"op": "set", "name": name, "index": f"len({name}) - 1", "value": self.value(kind[5:-1], place)}
        return [{"op": "if", "cond": f"len({name}) > 0", "then": [step]}]

    def make_push(self, place):
        name = self.variable(self.lists, place)
        return [{"op": "push", "list": name, "value": self.value(place.visible[name][5:-1], place)}] if name else []

    def make_remove(self, place):
        name = self.variable(self.lists, place)
        step = {"op": "remove", "list": name, "index": 0}
        return [{"op": "if", "cond": f"len({name}) > 0", "then": [step]}] if name else []

    def make_leave(self, place):
        ways = [{"op": "break"}, {"op": "continue"}] * 3 if place.in_loop else []
        if place.may_return:
            ways.append({"op": "return", "value": self.value(place.returns, place)} if place.returns
                        else {"op": "return"})
        if place.forks:
            ways.append({"op": "finish", "cancelled": self.rng.random() < 0.5})
        return [{"op": "if", "cond": self.value("bool", place), "then": [self.rng.choice(ways)]}] if ways else []

    def make_if(self, place):
        return [{"op": "if", "cond": self.value("bool", place), "then": self.steps(place.inner()),
                 "else": self.steps(place.inner(), self.rng.randint(0, 2))}]

    def make_loop(self, place):
        leave = {"op": "if", "cond": f"chance({self.rng.choice([0.5, 0.3, 0.1])})", "then": [{"op": "break"}]}
        return [{"op": "loop", "do": [leave] + self.steps(place.inner(in_loop=True))}]

    def make_while(self, place):
        name = self.declare("number", place)
        count = {"op": "set", "name": name, "value": f"{name} + 1"}
        return [{"op": "let", "name": name, "value": 0},
                {"op": "while", "cond": f"{name} < 3", "do": [count] + self.steps(place.inner(in_loop=True))}]

    def make_repeat(self, place):
        body = place.inner(in_loop=True)
        times = self.rng.choice([0, 2, 3, "level", 2.5, 25 if place.waits else 4])
        return [{"op": "repeat", "times": times, "as": self.declare("number", body), "do": self.steps(body)}]

    def make_for_each(self, place):
        body, kind = place.inner(in_loop=True), self.rng.choice(self.scalars)
        return [{"op": "for_each", "in": self.value(f"list<{kind}>", place), "as": self.declare(kind, body),
                 "do": self.steps(body)}]

    def make_host_op(self, place):
        op = self.rng.choice(list(self.host_ops) + ["deal_damage", "spawn", "modify_stat"])
        params, returns = self.host_ops[op]
        step = {"op": op, **{name: self.value(kind, place) for name, kind in params.items()}}
        if returns in ("handle", "entity") and self.rng.random() < 0.1:
            step.update({"keep": True, next(iter(params)): "kept"})
        if returns and self.rng.random() < 0.7:
            step["as"] = self.declare(returns, place)
        return [step]

    def make_log(self, place):
        return [{"op": "log", "value": self.value(self.kind(), place)}]

    def make_emit(self, place):
        event = self.rng.choice(["ping", "ping", "interrupted"])
        fields = {name: self.value(kind, place) for name, kind in self.events[event].items()}
        return [{"op": "emit", "event": event, "from": self.value("entity", place), "with": fields}]

    def make_stop(self, place):
        return [{"op": "stop", "thing": self.value(self.rng.choice(["handle", "entity"]), place)}]

    def make_cast(self, place):
        later = SPELLS[SPELLS.index(self.name) + 1:]
        if later and self.rng.random() < 0.8:
            spell = {"spell": self.rng.choice(later), "with": {"level": self.rng.randint(0, 3)}}
        else:
            spell = {"spell": {"expr": f"chance(0.1) ? '{self.rng.choice(SPELLS)}' : 'missing'"}}
        return [{"op": "cast", **spell, "target": self.value("entity", place), "as": self.declare("bool", place)}]

    def make_cancel(self, place):
        return [{"op": "cancel", "tag": self.rng.choice(SPELLS + ["magic"]), "on": self.value("entity", place)}]

    def make_set_cooldown(self, _place):
        return [{"op": "set_cooldown", "seconds": self.rng.choice([0, 0.3]), "spell": self.rng.choice(SPELLS)}]

    def make_call(self, place):
        name = self.rng.choice([name for name in self.functions if place.waits or name not in self.waiting_functions])
        function = self.functions[name]
        return [{"op": "call", "function": name, "with": {"given": self.value(function["params"][1]["type"], place)},
                 "as": self.declare(function["returns"], place)}]

    def make_defer(self, place):
        body = place.apart(waits=False, forks=False)
        body.visible["cancelled"] = "bool"
        return [{"op": "defer", "do": self.steps(body)}]

    def listening(self, place, body):
        """The fields that `on` and `wait_for` share. It makes the event visible in `body`."""
        event = self.rng.choice(list(self.events) + ["ping"] * 4)
        name = self.formulas.new_name()
        step = {"event": event, "as": name}
        if event != "recast":
            step["from"] = self.rng.choice(["any", self.value("entity", place)])
        body.visible.update({f"{name}.{field}": kind for field, kind in self.events[event].items()})
        return step

    def make_on(self, place):
        body = place.apart(waits=False)
        step = self.listening(place, body)
        changes = [{"op": "set", "name": name, "value": self.value(body.visible[name], body)}
                   for name in (f"{step['as']}.{field}" for field in self.changeable_fields.get(step["event"], []))]
        return [{"op": "on", **step, "priority": self.rng.randint(-1, 1), "do": changes + self.steps(body)}]

    def make_wait_for(self, place):
        body = place.inner()
        step = self.listening(place, body)
        if self.rng.random() < 0.4:
            step["where"] = self.value("bool", body)
        if self.rng.random() < 0.8:
            step["timeout"] = self.seconds()
        return [{"op": "wait_for", **step, "then": self.steps(body), "else": self.steps(place.inner(), 1)}]

    def seconds(self):
        return self.rng.choice([0, 0.01, 0.1, 0.1, 0.25, "random(0, 0.3)"])

    def make_wait(self, _place):
        ways = [{"seconds": self.seconds()}, {"frames": self.rng.randint(0, 2)}, {"forever": True}]
        return [{"op": "wait", **self.rng.choices(ways, [15, 10, 1])[0]}]

    def make_wait_until(self, place):
        return [{"op": "wait_until", "cond": f"{self.value('bool', place)['expr']} or chance(0.5)"}]

    def make_every(self, place):
        body = place.inner(in_loop=True)
        extras = {key: value for key, value in [("times", 3), ("first", self.seconds())] if self.rng.random() < 0.8}
        return [{"op": "every", "seconds": self.rng.choice([0.04, 0.1, 0.3]), **extras,
                 "as": self.declare("number", body), "do": self.steps(body)}]

    def branches(self, place):
        return [self.steps(place.apart()) for _ in range(self.rng.randint(2, 3))]

    def make_parallel(self, place):
        return [{"op": "parallel", "branches": self.branches(place)}]

    def make_race(self, place):
        return [{"op": "race", "branches": self.branches(place), "as": self.declare("number", place)}]

    def make_fork(self, place):
        return [{"op": "fork", "do": self.steps(place.apart(waits=True, changeable=list(self.shared)))}]
