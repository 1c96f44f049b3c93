"""Makes a program for a handler of vm/interp/handlers.def from its name, with operands that are chosen at random.

A name is one piece, or several that are joined by "Then". Each piece is one instruction, and its last letters say where
that reads its operands: S from a slot, K from a constant, and A from the slot that the accumulator holds.
"""

import math
import re

from assembler import (BOOL, BRANCH, CALLED, ENTITY, LIST, MAIN, NOTHING, NUMBER, OPCODES, VEC3, Field, Function,
                       Instruction as Op, Signature, Spell, constant, outer, root, slot)

# Every frame has this layout. Only a loop writes COUNTER, and only an A reads it or HELD_VECTOR.
MARKER, COUNTER, LIMIT, HELD_VECTOR, CURSOR, FRAME_SLOTS = 5, 6, 7, 8, 11, 28
SLOTS = {NUMBER: [15, 16, 17, 18], VEC3: [19, 22], BOOL: [25, 26], ENTITY: [27]}
LISTS = {NUMBER: [0, 1], BOOL: [2, 3], VEC3: [4, 5], ENTITY: [6]}
FRAME_LISTS = 7

# Tame numbers are good indexes even after a little arithmetic. Wild ones take the rare paths, and often fail.
TAME = [0.0, 1.0, 1.0, 2.0, 3.0]
WILD = [*TAME, -0.0, -1.0, 0.5, -2.5, 12.0, 1e300, -1e300, 5e-324, 2.0**53, math.inf, math.nan]

ITEMS = {"Word": NUMBER, "Bool": BOOL, "Vec3": VEC3, "Nothing": NOTHING, "List": LIST | NUMBER}
OPERAND_TYPES = {"Number": NUMBER, "Value": NUMBER, "Vec3": VEC3, "Word": BOOL}
HEAL = Signature([Field(NUMBER, "amount"), Field(ENTITY, "target")], returns=NUMBER, name="heal")
RETURN = Op("Return", 0)
HELPER = 2  # the function that Call and Evaluate run


class UnknownPiece(Exception):
    pass


class Program:
    """Main calls a function that runs the pieces. Both then wait, so that a checksum covers every slot."""

    def __init__(self, handler, rng, numbers):
        self.rng = rng
        self.numbers = numbers
        self.constants = []
        self.returns = "Return" in handler
        self.has_lists = not self.returns or "Drop" in handler
        self.in_branch = not self.returns and rng.random() < 0.5
        self.result = NOTHING
        self.helper = Function(CALLED)
        self.held = None
        # No pair starts with a lead-in, or goes on to the marker. So the pieces get just the handler that is wanted.
        self.lead_in = Op("Sign", slot(MARKER), slot(MARKER))
        self.set_up = self.fill_frame(self.has_lists)
        self.top = len(self.set_up)
        pieces = handler.split("Then")
        self.past_marker = self.top + len(pieces) + 2
        self.pieces = [self.piece(name) for name in pieces]

    def spell(self, name):
        marker = Op("Exp", slot(MARKER), slot(MARKER))
        end = [Op("WaitForever"), Op("Finish", 0)]
        frame = {"slots": FRAME_SLOTS, "lists": FRAME_LISTS if self.has_lists else 0}
        body = [*self.set_up, self.lead_in, *self.pieces, marker, *end]
        if self.in_branch:
            parent = Function(CALLED, [*self.fill_frame(), Op("Parallel", 3, 1), RETURN], **frame)
            functions = [parent, self.helper, Function(BRANCH, body, parent=1, **frame)]
        else:
            functions = [Function(CALLED, body, returns=self.result, **frame), self.helper]
        place = 0 if self.result in (NOTHING, LIST | NUMBER) else slot(SLOTS[self.result][0])
        main = [*self.fill_frame(), Op("Call", place, 1, kind=self.result), *end]
        return Spell([Function(MAIN, main, slots=FRAME_SLOTS, lists=FRAME_LISTS), *functions], name=name,
                     constants=self.constants, imports=[HEAL])

    def constant(self, *words):
        self.constants += words
        return constant(len(self.constants) - len(words))

    def random_constant(self, kind):
        if kind in (BOOL, ENTITY):
            return self.constant(self.rng.randint(0, 1))
        return self.constant(*self.rng.choices(self.numbers, k=3 if kind == VEC3 else 1))

    def fill_frame(self, has_lists=True):
        code = [Op("Move", slot(index), self.random_constant(kind), kind=kind)
                for kind, indexes in SLOTS.items() for index in indexes]
        code += [Op("Move", slot(HELD_VECTOR), self.random_constant(VEC3), kind=VEC3),
                 Op("Move", slot(COUNTER), self.random_constant(NUMBER), kind=NUMBER),
                 Op("Move", slot(LIMIT), self.constant(5.0), kind=NUMBER)]
        for kind, (first, *others) in LISTS.items() if has_lists else []:
            items = [(kind, slot(self.rng.choice(SLOTS[kind]))) for _ in range(12)]
            code.append(Op("MakeList", slot(first), kind=kind, arguments=items))
            # A change to a shared list must copy it. One that has had a push has room for more.
            for other in others:
                code.append(Op("Move", slot(other), slot(first), kind=LIST | kind))
                if self.rng.random() < 0.5:
                    code.append(Op("Push", slot(other), items[0][1], kind=kind))
        return code

    def read(self, kind, letter="S"):
        if letter == "K":
            return self.random_constant(kind)
        if letter == "S":
            return slot(self.rng.choice([index for index in SLOTS[kind] if index != self.held]))
        if self.held is None and kind == VEC3:
            self.held = HELD_VECTOR
            self.lead_in = Op("Move", slot(HELD_VECTOR), slot(HELD_VECTOR), kind=VEC3)
        elif self.held is None:
            self.held = COUNTER
            self.lead_in = Op("Abs", slot(COUNTER), slot(COUNTER))
        return slot(self.held)

    def write(self, kind):
        """Call it after the instruction's reads, since it changes what the accumulator holds."""
        index = self.rng.choice(SLOTS[kind])
        if kind in (NUMBER, VEC3):
            self.held = index
        return slot(index)

    def far(self, index):
        return outer(index) if self.in_branch and self.rng.random() < 0.7 else root(index)

    def list_of(self, kind, reach="Near"):
        index = self.rng.choice(LISTS[kind])
        return slot(index) if reach == "Near" else self.far(index)

    def piece(self, name):
        stem, letters = re.fullmatch(r"(.*?)([SKA]*)", name).groups()
        for pattern, make in [(r"(Move|Load|Store)(Word|Vec3)", self.move),
                              (r"(Size|Get|Set|Push)(Near|Far)(\w+)", self.list_item),
                              (r"(Share|Move|Remove|Contains|Drop|Sum)(Near|Far|Number|Word)?(?:List)?",
                               self.whole_list),
                              (r"Loop(Count|Each)?(\w*)", self.loop),
                              (r"JumpIf(Not|)Same", self.compare_words),
                              (r"(Evaluate|Call)(\d?)", self.call),
                              (r"(?:DropAnd)?Return(\w+)", self.return_value),
                              (r"(Sleep|SleepForSlot|WaitFrame|WaitForever)", self.wait),
                              (r"Host", self.host)]:
            if match := re.fullmatch(pattern, stem):
                return make(letters, *match.groups())
        return self.plain(letters, stem)

    def plain(self, letters, name):
        """An opcode that reads and writes only numbers, vectors and bools, and may jump."""
        kinds = OPCODES[name].operands if name in OPCODES else ["unknown"]
        if not all(kind.removeprefix("Set") in [*OPERAND_TYPES, "Forward"] for kind in kinds):
            raise UnknownPiece(name)
        reads = [OPERAND_TYPES[kind] for kind in kinds if kind in OPERAND_TYPES]
        operands = [self.read(kind, letter) for kind, letter in zip(reads, letters or "SSS")]
        if kinds[0].startswith("Set"):
            operands.insert(0, self.write(OPERAND_TYPES[kinds[0].removeprefix("Set")]))
        if kinds[-1] == "Forward":
            operands.append(self.past_marker)
        return Op(name, *operands, kind=NUMBER)

    def move(self, letters, verb, item):
        kind = ITEMS[item]
        far = self.far(self.rng.choice(SLOTS[kind]))
        value = far if verb == "Load" else self.read(kind, letters)
        return Op("Move", far if verb == "Store" else self.write(kind), value, kind=kind)

    def list_item(self, letters, verb, reach, item):
        kind = ITEMS[item]
        items = self.list_of(kind, reach)
        if verb == "Size":
            return Op("Size", self.write(NUMBER), items, kind=kind)
        if verb == "Push":
            return Op("Push", items, self.read(kind, letters), kind=kind)
        index = self.read(NUMBER, letters[0])
        if verb == "Get":
            return Op("GetItem", self.write(kind), items, index, kind=kind)
        return Op("SetItem", items, index, self.read(kind, letters[1]), kind=kind)

    def whole_list(self, _letters, verb, variant):
        kind = ENTITY if (verb, variant) == ("Contains", "Word") else NUMBER
        items = self.list_of(kind)
        return {
            "Share": lambda: Op("Move", items, self.list_of(kind, variant), kind=LIST | kind),
            "Move": lambda: Op("MoveList", items, self.list_of(kind), kind=kind),
            "Drop": lambda: Op("Drop", items, kind=kind),
            "Remove": lambda: Op("Remove", items, self.read(NUMBER), kind=kind),
            "Contains": lambda: Op("Contains", self.write(BOOL), items, self.read(kind), kind=kind),
            "Sum": lambda: Op("Sum", self.write(NUMBER), items),
        }[verb]()

    def loop(self, letters, verb, item):
        may_pause = 1
        if verb == "Each":
            return Op("LoopEach", slot(CURSOR), self.list_of(ITEMS[item]), self.top, may_pause, kind=ITEMS[item])
        if verb == "Count":
            return Op("LoopCount", self.read(NUMBER, "A") if letters == "A" else slot(COUNTER), self.top, may_pause)
        return Op("Loop", self.top, may_pause)

    def compare_words(self, letters, negation):
        left, right = (self.read(BOOL, letter) for letter in letters)
        return Op(f"JumpIf{negation}Equal", left, right, self.past_marker, kind=BOOL)

    def call(self, letters, opcode, digit):
        count = int(digit or 4)
        arguments = [(NUMBER, self.read(NUMBER, letter)) for letter in letters.ljust(count, "S")]
        code = [Op("Subtract", slot(0), slot(index), slot(0)) for index in range(1, count)]
        self.helper = Function(CALLED, [*code, Op("Return", slot(0), kind=NUMBER)], returns=NUMBER, slots=count,
                               lists=0, parameter_slots=count)
        return Op(opcode, self.write(NUMBER), HELPER, kind=NUMBER, arguments=arguments)

    def return_value(self, letters, item):
        self.result = ITEMS[item]
        return Op("Return", self.read(self.result, letters) if letters else 0, kind=self.result)

    def wait(self, _letters, name):
        return {
            "Sleep": lambda: Op("Wait", self.constant(0.15)),
            "SleepForSlot": lambda: Op("Wait", self.read(NUMBER)),
            "WaitFrame": lambda: Op("WaitFrames", self.constant(1.0)),
            "WaitForever": lambda: Op("WaitForever"),
        }[name]()

    def host(self, _letters):
        arguments = [(NUMBER, self.read(NUMBER)), (ENTITY, root(0))]
        return Op("Host", self.write(NUMBER), 0, 0, kind=NUMBER, arguments=arguments)
