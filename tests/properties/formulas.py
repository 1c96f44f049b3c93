"""Random formulas of a given type."""

import re

SCALARS = ["number", "bool", "string", "vec3", "entity", "handle"]
TYPES = SCALARS + [f"list<{scalar}>" for scalar in SCALARS]

LEAVES = {
    "number": ["0", "1", "2", "3", "7", "0.5", "0.1", "(-1)", "(-2.5)", "100000", "pi", "elapsed", "dt", "random()"],
    "bool": ["true", "false", "chance(0.5)"],
    "string": ["'fire'", "'ice'", "''", "'mana'"],
    "vec3": ["point", "vec3(1, 2, 3)", "caster.position"],
    "entity": ["caster", "target", "owner"],
}

# In a pattern, {number} stands for any formula of that type, and T for one scalar type throughout.
PATTERNS = {
    "number": [
        *["{number} + {number}", "{number} - {number}", "{number} * {number}", "{number} * {number} + {number}"] * 3,
        "{number} + 1", "2 - {number}", "{number} * 0.5", "{number} / 4", "{number} % 3", "-{number}", "{number} ^ 2",
        "{number} / (abs({number}) + 1)", "{number} % (abs({number}) + 1)", "abs({number}) ^ 0.3", "sign({number})",
        "floor({number})", "ceil({number})", "round({number})", "sqrt(abs({number}))", "exp(min({number}, 3))",
        "log(abs({number}) + 1)", "min({number}, {number})", "max({number}, {number}, {number})",
        "min({list<number>} + [1])", "max([2] + {list<number>})", "clamp({number}, -1, 5)",
        "lerp({number}, {number}, {number})", "sin({number})", "cos({number})", "tan({number})",
        "asin(sin({number}))", "acos(cos({number}))", "atan2({number}, {number})", "radians({number})",
        "degrees({number})", "length({vec3})", "distance({vec3}, {vec3})", "dot({vec3}, {vec3})", "{vec3}.x",
        "{vec3}.y", "{vec3}.z", "len({list<T>})", "sum({list<number>})", "random(1, 4)", "random_int(0, 5)",
        "roll(2, 6)", "running({entity}, 'magic')", "cooldown_left('spell1')", "{entity}.health",
        "max_health({entity})", "stat({entity}, {string})", "{entity}.weight",
    ],
    "bool": [
        *[f"{{number}} {sign} {right}" for sign in ["<", "<=", ">", ">=", "==", "!="] for right in ["{number}", "2"]],
        "{T} == {T}", "{T} != {T}", "{T} in {list<T>}", "{T} not in {list<T>}", "{bool} and {bool}",
        "{bool} or {bool}", "not {bool}", "!{bool}", "{entity} == none", "{handle} != none", "{entity}.alive",
        "is_enemy({entity})",
    ],
    "vec3": [
        "vec3({number}, {number}, {number})", "{vec3} + {vec3}", "{vec3} - {vec3}", "-{vec3}", "{vec3} * {number}",
        "{number} * {vec3}", "{vec3} / 2", "{vec3} + {vec3} * {number}", "cross({vec3}, {vec3})", "normalize({vec3})",
        "rotate({vec3}, {number})", "rotate({vec3}, {number}, vec3(1, 1, 0))", "lerp({vec3}, {vec3}, {number})",
        "{entity}.position",
    ],
    "string": ["terrain({vec3})"],
    "list<number>": ["range(min({number}, 6))"],
    "list<entity>": ["enemies_near({vec3}, 20)", "allies_near(point, {number})"],
}
SCALAR_PATTERNS = ["{bool} ? {T} : {T}", "({list<T>} + [{T}])[0]"]
LIST_PATTERNS = [
    "[{T}]", "[{T}, {T}, {T}]", "take({list<T>} + {list<T>}, 9)", "take({list<T>}, {number})", "shuffle({list<T>})",
    "{bool} ? {list<T>} : {list<T>}", "sort_by([{T}, {T}], [{number}, {number}])",
]
# These may fail when they run.
RISKS = [
    "{number} / {number}", "{number} % {number}", "sqrt({number})", "log({number})", "asin({number})",
    "{number} ^ {number}", "min({list<number>})", "{list<number>}[{number}]", "exp(1000 * {number})",
    "len(sort_by({list<T>}, {list<number>}))", "random_int({number}, {number})", "len(range({number}))",
]
DRAWS = re.compile("random|chance|roll|shuffle")


class Formulas:
    scalars, leaves, patterns = SCALARS, LEAVES, PATTERNS

    def __init__(self, rng):
        self.may_draw = True  # Without random numbers there are no calls either, since a function may draw them.
        self.rng = rng
        self.calls = {}  # type -> patterns that call the spell's own functions
        self.risk = rng.choice([0, 0, 0.01, 0.05])
        self.names = 0

    def new_name(self):
        self.names += 1
        return f"v{self.names}"

    def pick(self, choices):
        return self.rng.choice([text for text in choices if self.may_draw or not DRAWS.search(text)])

    def make(self, kind, visible, depth=2):
        """`visible` maps names to types, and has one of every type."""
        rng = self.rng
        if depth == 0 or rng.random() < 0.3:
            if kind in self.leaves and rng.random() < 0.4:
                return self.pick(self.leaves[kind])
            return rng.choice([name for name in visible if visible[name] == kind][-4:])
        if kind in self.calls and self.may_draw and rng.random() < 0.2:
            return self.fill(rng.choice(self.calls[kind]), visible, depth)
        if kind == "number" and rng.random() < self.risk:
            return self.fill(self.pick(RISKS), visible, depth)
        if kind in self.scalars:
            general = [pattern.replace("T", kind) for pattern in SCALAR_PATTERNS]
        elif rng.random() < 0.25:
            return self.comprehension(kind[5:-1], visible, depth)
        else:
            general = [pattern.replace("T", kind[5:-1]) for pattern in LIST_PATTERNS]
        return self.fill(self.pick(self.patterns.get(kind, []) + general), visible, depth)

    def fill(self, pattern, visible, depth):
        pattern = pattern.replace("T", self.rng.choice(self.scalars))
        return "(" + re.sub(r"\{(.*?)\}", lambda hole: f"({self.make(hole[1], visible, depth - 1)})", pattern) + ")"

    def comprehension(self, element, visible, depth):
        name, source = self.new_name(), self.rng.choice(self.scalars)
        inner = {**visible, name: source}
        items = self.make(f"list<{source}>", visible, depth - 1)
        condition = f" if {self.make('bool', inner, depth - 1)}" if self.rng.random() < 0.5 else ""
        return f"[{self.make(element, inner, depth - 1)} for {name} in {items}{condition}]"
