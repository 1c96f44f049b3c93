"""Writes packs as docs/formats.md lays them out, so that tests can make code that the compiler never would."""

import ctypes
import ctypes.util
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path

NOTHING, NUMBER, BOOL, STRING, VEC3, ENTITY, HANDLE, CAST = range(8)
LIST = 8
MAIN, CALLED, FORK, BRANCH, HANDLER, DEFER, FORMULA = range(7)
QUERY, OWNED, COSMETIC, BUILT_IN = 1, 2, 4, 32


@dataclass
class Opcode:
    number: int
    is_typed: bool
    operands: list


FORMATS = (Path(__file__).resolve().parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (\d+) \| `(\w+)` \| (\w*) \| ([\w, ]*) \|", FORMATS, re.MULTILINE)
OPCODES = {name: Opcode(int(number), bool(types), re.findall(r"\w+", operands))
           for number, name, types, operands in ROWS}

xxh64 = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH64
xxh64.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
xxh64.restype = ctypes.c_uint64


def slot(index):
    return index << 8


def constant(index):
    return index << 8 | 1


def root(index):
    return index << 8 | 2


def outer(index, hops=1):
    return index << 8 | 2 + hops


def number(value):
    """LEB128."""
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def numbers(*values):
    return b"".join(map(number, values))


def word(value):
    return struct.pack("<d" if isinstance(value, float) else "<Q", value)


def blob(contents):
    return number(len(contents)) + contents


def text(value):
    return blob(value.encode())


def counted(items, encode=bytes):
    return number(len(items)) + b"".join(map(encode, items))


class Instruction:
    def __init__(self, name, *operands, kind=NOTHING, arguments=(), position=(0, 1, 1, 0)):
        """`arguments` are pairs of a type and a place. `position` is the file, line, column and inlined call."""
        self.opcode = OPCODES[name]
        self.operands = list(operands)
        self.kind = kind
        self.arguments = arguments
        self.position = position

    def __bytes__(self):
        has_arguments = "Arguments" in self.opcode.operands
        assert len(self.operands) + has_arguments == len(self.opcode.operands)
        head = [self.opcode.number, self.kind] if self.opcode.is_typed else [self.opcode.number]
        tail = counted(self.arguments, lambda argument: numbers(*argument)) if has_arguments else b""
        return bytes(head) + numbers(*self.operands) + tail


@dataclass
class Function:
    kind: int
    code: list = field(default_factory=lambda: [Instruction("Return", 0)])
    parent: int = 0
    returns: int = NOTHING
    slots: int = 16
    lists: int = 2
    parameter_slots: int = 0
    parameter_lists: int = 0

    def __bytes__(self):
        return number(self.kind) + text("function") + numbers(
            self.parent, self.returns, self.slots, self.lists, self.parameter_slots, self.parameter_lists
        ) + counted(self.code)


@dataclass
class Variable:
    kind: int
    index: int
    initial: list

    def __bytes__(self):
        return text("variable") + numbers(self.kind, self.index) + counted(self.initial, word)


@dataclass
class Field:
    kind: int
    name: str = "field"
    initial: list = field(default_factory=list)

    def __bytes__(self):
        return text(self.name) + numbers(self.kind, False) + counted(self.initial, word)


@dataclass
class Signature:
    fields: list = field(default_factory=list)
    returns: int = NOTHING
    flags: int = 0
    name: str = "signature"

    def __bytes__(self):
        cost = 20
        return text(self.name) + counted(self.fields) + numbers(self.returns, self.flags, cost)


@dataclass
class Spell:
    functions: list
    name: str = "spell"
    constants: list = field(default_factory=list)
    params: list = field(default_factory=list)
    vars: list = field(default_factory=list)
    imports: list = field(default_factory=list)
    signatures: list = field(default_factory=list)
    inlined_calls: list = field(default_factory=list)  # the position of each
    requirement: int = 0
    cooldown: int = 0
    charges: int = 0
    requirements: list = field(default_factory=list)  # the function of each
    values: list = field(default_factory=list)  # pairs of a type and a function
    param_descriptions: list = field(default_factory=list)
    meta: list = field(default_factory=list)  # pairs of a type and its words; there is one text for them

    def __bytes__(self):
        owner_and_recast_settings = bytes(4)
        no_texts = counted([])
        positions = b"".join(numbers(*each.position) for function in self.functions for each in function.code)
        return sections([
            text(self.name) + counted([self.name], text) + owner_and_recast_settings
            + numbers(self.requirement, self.cooldown),
            counted(self.params) + counted(self.vars),
            counted(self.imports) + counted(self.signatures),
            counted(self.constants, word) + no_texts,
            counted(self.functions),
            counted(["assembled"], text) + counted(self.inlined_calls, lambda at: text("inlined") + numbers(*at))
            + positions + numbers(0, 1, 1, 0) * len(self.requirements),
            number(self.charges) + counted(self.requirements, lambda function: number(function) + text("reason"))
            + counted(self.values, lambda value: text("value") + numbers(*value)),
            text("description") + counted(self.param_descriptions, text)
            + counted(self.meta, lambda entry: text("meta") + number(entry[0]) + counted(entry[1], word))
            + counted(["icon"], text),
        ])


def sections(contents):
    return b"".join(number(tag) + blob(each) for tag, each in enumerate(contents, start=1))


def pack(spells):
    block = b"".join(sections([bytes(spell)]) for spell in spells)
    size = len(block)
    return b"\x89SPACK\r\n" + word(1) + word(size) + word(size ^ (2**64 - 1)) + block + word(xxh64(block, size, 0))
