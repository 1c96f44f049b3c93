"""Each rule of the verifier refuses a pack that just breaks it, and accepts its twin that just keeps it.

The limit on a spell's instructions is left out: a pack that reaches it takes gigabytes to read.
"""

import tempfile
import unittest
from pathlib import Path

from assembler import (BOOL, BRANCH, BUILT_IN, CALLED, CAST, COSMETIC, DEFER, ENTITY, FORK, FORMULA, HANDLE, HANDLER,
                       LIST, MAIN, NOTHING, NUMBER, OWNED, QUERY, STRING, VEC3, Field, Function, Instruction as Op,
                       Signature, Spell, Variable, constant, outer, pack, root, slot)
from probes import probe

# Unless a rule says otherwise, a function has 16 slots and 2 lists, and a spell has 3 constants.
RETURN = Op("Return", 0)
A, B, FIRST_LIST = slot(5), slot(6), slot(0)
ONE_NUMBER = Signature([Field(NUMBER)])
CAST_ARGUMENTS = [(ENTITY, A), (ENTITY, A), (VEC3, A)]


def spell(*functions, code=(), **tables):
    return Spell([Function(MAIN, [*code, RETURN]), *functions], constants=[1.0, 2.0, 3.0], **tables)


def running(instruction, *functions, **tables):
    return spell(*functions, code=[instruction], **tables)


def inside(kind, instruction):
    return spell(Function(kind, [instruction, RETURN]))


def giving(kind, returns, **shape):
    return Function(kind, [Op("Return", A if returns else 0, kind=returns)], returns=returns, **shape)


def main(**shape):
    return Spell([Function(MAIN, **shape)])


def importing(*fields, **signature):
    return spell(imports=[Signature(list(fields), **signature)])


def negate(to, value):
    return Op("Negate", to, value)


def built_in(name):
    return Signature(name=name, flags=BUILT_IN)


def handling(event, instruction, *functions, **tables):
    handler = Function(HANDLER, [instruction, RETURN], parameter_slots=1)
    return running(Op("On", 1, 0, A, constant(0)), handler, *functions, signatures=[event], **tables)


def valued(instruction, *functions):
    formula = Function(FORMULA, [instruction, Op("Return", A, kind=NUMBER)], returns=NUMBER)
    return spell(formula, *functions, values=[(NUMBER, 1)])


PLANNED = built_in("cast_planned")

# Under each message: a rule's name, then how to make a spell from a value, a value that is sound and one that is not.
RULES = {
    "no name or no steps": {
        "name": (lambda name: spell(name=name), "a", ""),
        "functions": (lambda count: Spell([Function(MAIN)] * count), 1, 0),
    },
    "a function is malformed": {
        "first is main": (lambda kind: Spell([Function(kind)]), MAIN, CALLED),
        "only one main": (lambda kind: spell(Function(kind)), CALLED, MAIN),
        "block follows its parent": (lambda parent: spell(Function(BRANCH, parent=parent)), 0, 1),
        "only a block has a parent": (lambda kind: spell(Function(CALLED), Function(kind, parent=1)), BRANCH, FORK),
        "size of a frame": (lambda lists: main(slots=65_000, lists=lists), 535, 536),
        "parameter slots": (lambda count: spell(Function(CALLED, parameter_slots=count)), 16, 17),
        "parameter lists": (lambda count: spell(Function(CALLED, parameter_lists=count)), 2, 3),
        "has instructions": (lambda count: main(code=[RETURN] * count), 1, 0),
        "cannot fall off its end": (lambda last: main(code=[last]), Op("Finish", 0), Op("WaitForever")),
        "main returns nothing": (lambda returns: Spell([giving(MAIN, returns)]), NOTHING, NUMBER),
        "main has no parameters": (lambda count: main(parameter_lists=count), 0, 1),
        "main has the fixed slots": (lambda count: main(slots=count), 5, 4),
        "fork returns nothing": (lambda returns: spell(giving(FORK, returns)), NOTHING, NUMBER),
        "handler returns nothing": (lambda returns: spell(giving(HANDLER, returns)), NOTHING, NUMBER),
        "branch returns nothing": (lambda returns: spell(giving(BRANCH, returns)), NOTHING, NUMBER),
        "branch has no parameters": (lambda count: spell(Function(BRANCH, parameter_slots=count)), 0, 1),
        "defer returns nothing": (lambda returns: spell(giving(DEFER, returns, parameter_slots=1)), NOTHING, BOOL),
        "defer has one parameter": (lambda count: spell(Function(DEFER, parameter_slots=count)), 1, 0),
        "formula's result": (lambda returns: spell(giving(FORMULA, returns)), VEC3, NOTHING),
        "formula has no parameters": (lambda count: spell(giving(FORMULA, BOOL, parameter_slots=count)), 0, 1),
    },
    "a param or var is malformed": {
        "has a type": (lambda kind: spell(vars=[Variable(kind, 1, [])]), LIST | NUMBER, NOTHING),
        "size of its value": (lambda count: spell(params=[Variable(VEC3, 5, [0.0] * count)]), 3, 2),
        "whole items": (lambda count: spell(vars=[Variable(LIST | VEC3, 0, [0.0] * count)]), 6, 7),
        "its list": (lambda index: spell(vars=[Variable(LIST | NUMBER, index, [])]), 1, 2),
        "after the fixed slots": (lambda index: spell(params=[Variable(NUMBER, index, [0.0])]), 5, 4),
        "inside the frame": (lambda index: spell(vars=[Variable(VEC3, index, [0.0] * 3)]), 13, 14),
    },
    "a signature is malformed": {
        "owned makes a thing": (lambda returns: importing(returns=returns, flags=OWNED), ENTITY, NUMBER),
        "owned makes no cast": (lambda returns: importing(returns=returns, flags=OWNED), HANDLE, CAST),
        "built-in event exists": (lambda name: spell(signatures=[built_in(name)]), "cast_lost", "died"),
        "owned is no query": (lambda flags: importing(returns=HANDLE, flags=flags), OWNED, OWNED | QUERY),
        "cosmetic result": (lambda returns: importing(returns=returns, flags=COSMETIC), HANDLE, ENTITY),
        "cosmetic is no query": (lambda flags: importing(returns=HANDLE, flags=flags), COSMETIC, COSMETIC | QUERY),
        "count of fields": (lambda count: importing(*(Field(NUMBER, f"f{n}") for n in range(count))), 4200, 4201),
        "field has a type": (lambda kind: spell(signatures=[Signature([Field(kind)])]), BOOL, NOTHING),
        "field's default": (lambda count: importing(Field(NUMBER, initial=[0.0] * count)), 1, 2),
    },
    "its charges are malformed": {
        "gives a number": (lambda returns: spell(giving(FORMULA, returns), charges=1), NUMBER, BOOL),
    },
    "it has its requires in both forms": {
        "one form": (lambda index: spell(giving(FORMULA, BOOL), requirement=index, requirements=[1]), 0, 1),
    },
    "a requirement is malformed": {
        "has a function": (lambda index: spell(giving(FORMULA, BOOL), requirements=[index]), 1, 0),
        "gives a bool": (lambda returns: spell(giving(FORMULA, returns), requirements=[1]), BOOL, NUMBER),
    },
    "a value is malformed": {
        "has a function": (lambda index: spell(giving(FORMULA, VEC3), values=[(VEC3, index)]), 1, 0),
        "its type": (lambda kind: spell(giving(FORMULA, VEC3), values=[(kind, 1)]), VEC3, NUMBER),
    },
    "the descriptions of its params are malformed": {
        "one for each": (lambda count: spell(params=[Variable(NUMBER, 5, [0.0])], param_descriptions=["a"] * count),
                         1, 2),
    },
    "its meta is malformed": {
        "size of its value": (lambda count: spell(meta=[(VEC3, [0.0] * count)]), 3, 2),
        "its text": (lambda index: spell(meta=[(LIST | STRING, [0, index])]), 0, 1),
        "holds no entity": (lambda entity: spell(meta=[(ENTITY, [entity])]), 0, 1),
    },
    "does more than compute": {
        "a value draws no number": (valued, negate(A, B), Op("Random", A)),
        "a value keeps to its frame": (valued, negate(A, root(5)), negate(root(5), A)),
        "so does what it calls": (lambda step: valued(Op("Call", 0, 2), Function(CALLED, [step, RETURN])),
                                  Op("This", A), Op("CancelCast", A)),
        "a handler only asks the game": (lambda flags: handling(PLANNED, Op("Host", 0, 0, 0),
                                                                imports=[Signature(returns=BOOL, flags=flags)]),
                                         QUERY, 0),
        "other handlers are free": (lambda name: handling(built_in(name), negate(outer(5), A)),
                                    "cast_ended", "cast_incoming"),
    },
    "an attempt that its event does not offer": {
        "set_param": (lambda event: handling(event, Op("SetParam", A, B, kind=NUMBER)),
                      PLANNED, Signature(name="casting")),
        "peek": (lambda name: handling(Signature(name=name), Op("PeekAttempt", A, B, B, kind=NUMBER)),
                 "casting", "cast_planned"),
    },
    "an inlined call is malformed": {
        "its file": (lambda file: spell(inlined_calls=[(file, 1, 1, 0)]), 0, 1),
        "inside an earlier one": (lambda call: spell(inlined_calls=[(0, 1, 1, 0), (0, 1, 1, call)]), 1, 2),
    },
    "its requires or cooldown is malformed": {
        "exists": (lambda index: spell(giving(FORMULA, BOOL), requirement=index), 1, 2),
        "is a formula": (lambda kind: spell(giving(kind, BOOL), requirement=1), FORMULA, CALLED),
        "belongs to main": (lambda parent: spell(Function(CALLED), giving(FORMULA, NUMBER, parent=parent), cooldown=2),
                            0, 1),
        "requires gives a bool": (lambda returns: spell(giving(FORMULA, returns), requirement=1), BOOL, NUMBER),
        "cooldown gives a number": (lambda returns: spell(giving(FORMULA, returns), cooldown=1), NUMBER, BOOL),
    },
    "its type is not allowed": {
        "any": (lambda kind: running(Op("Move", A, B, kind=kind)), NUMBER, NOTHING),
        "item": (lambda kind: running(Op("Drop", FIRST_LIST, kind=kind)), NUMBER, LIST | NUMBER),
        "thing": (lambda kind: running(Op("Stop", A, kind=kind)), HANDLE, NUMBER),
    },
    "its place in the source is unknown": {
        "file": (lambda file: running(Op("WaitForever", position=(file, 1, 1, 0))), 0, 1),
        "inlined call": (lambda call: running(Op("WaitForever", position=(0, 1, 1, call))), 0, 1),
    },
    "an operand is out of range": {
        "jump goes forward": (lambda target: running(Op("Jump", target)), 1, 0),
        "jump stays inside": (lambda target: running(Op("Jump", target)), 1, 2),
        "loop goes back": (lambda target: running(Op("Loop", target, 1)), 0, 1),
        "function": (lambda index: running(Op("Call", 0, index), Function(CALLED)), 1, 2),
        "import": (lambda index: running(Op("Host", 0, index, 0), imports=[Signature()]), 0, 1),
        "signature": (lambda index: running(Op("Emit", index, A), signatures=[Signature()]), 0, 1),
        "no value is place 0": (lambda place: running(Op("Return", place)), 0, A),
        "slot": (lambda index: running(negate(A, slot(index))), 15, 16),
        "whole vector": (lambda index: running(Op("Length", A, slot(index))), 13, 14),
        "pair": (lambda index: running(Op("WaitScheduled", slot(index))), 14, 15),
        "cursor and item": (lambda index: running(Op("LoopEach", slot(index), FIRST_LIST, 0, 1, kind=VEC3)), 12, 13),
        "pair is in the frame": (lambda place: inside(CALLED, Op("WaitScheduled", place)), A, root(5)),
        "constant": (lambda index: running(negate(A, constant(index))), 2, 3),
        "constant is not written": (lambda place: running(negate(place, A)), A, constant(0)),
        "constant is no list": (lambda place: running(Op("Sum", A, place)), FIRST_LIST, constant(0)),
        "list": (lambda index: running(Op("Sum", A, slot(index))), 1, 2),
        "root's slot": (lambda index: spell(Function(CALLED, [negate(A, root(index)), RETURN], slots=20)), 15, 16),
        "fixed slots are not written": (lambda index: running(negate(slot(index), A)), 5, 4),
        "nor from a function": (lambda index: inside(CALLED, negate(root(index), A)), 5, 4),
        "nor from a block": (lambda index: inside(BRANCH, negate(outer(index), A)), 5, 4),
        "only a block reaches out": (lambda kind: inside(kind, negate(A, outer(5))), BRANCH, FORK),
        "no further than its parents": (lambda hops: inside(BRANCH, negate(A, outer(5, hops))), 1, 2),
    },
    "an argument is out of range": {
        "has a type": (lambda kind: running(Op("MakeList", FIRST_LIST, kind=BOOL, arguments=[(kind, 0)])),
                       BOOL, NOTHING),
        "its place": (lambda index: running(Op("MakeList", FIRST_LIST, kind=BOOL, arguments=[(BOOL, slot(index))])),
                      15, 16),
        "an event's field is written": (
            lambda place: running(Op("WaitFor", A, 0, 0, arguments=[(NUMBER, place)]), signatures=[ONE_NUMBER]),
            slot(9), constant(0)),
    },
    "it does not agree with what it names": {
        "items of a list": (lambda kind: running(Op("MakeList", FIRST_LIST, kind=BOOL, arguments=[(kind, A)])),
                            BOOL, VEC3),
        "kind of callee": (lambda kind: running(Op("Call", 0, 1), Function(kind)), CALLED, FORK),
        "callee's slots": (lambda kind: running(Op("Call", 0, 1, arguments=[(kind, A)]),
                                                Function(CALLED, parameter_slots=1)), NUMBER, VEC3),
        "callee's lists": (lambda count: running(Op("Call", 0, 1), Function(CALLED, parameter_lists=count)), 0, 1),
        "callee's result": (lambda kind: running(Op("Evaluate", A, 1, kind=kind), giving(CALLED, VEC3)), VEC3, NUMBER),
        "kind of fork": (lambda kind: running(Op("Fork", 1), Function(kind)), FORK, CALLED),
        "returned type": (lambda kind: spell(Function(CALLED, [Op("Return", A, kind=kind)], returns=NUMBER)),
                          NUMBER, BOOL),
        "op's arguments": (lambda kind: running(Op("Host", 0, 0, 0, arguments=[(kind, A)]), imports=[ONE_NUMBER]),
                           NUMBER, BOOL),
        "op's result": (lambda kind: running(Op("Host", A, 0, 0, kind=kind), imports=[Signature(returns=VEC3)]),
                        VEC3, NUMBER),
        "parallel has a branch": (lambda count: running(Op("Parallel", 1, count), Function(BRANCH)), 1, 0),
        "parallel's branches exist": (lambda count: running(Op("Parallel", 1, count), Function(BRANCH)), 1, 2),
        "race has a branch": (lambda count: running(Op("Race", A, 1, count), Function(BRANCH)), 1, 0),
        "race runs branches": (lambda kind: running(Op("Race", A, 1, 2), Function(BRANCH), Function(kind)),
                               BRANCH, FORK),
        "defer is its own": (lambda parent: running(Op("Defer", 2), Function(CALLED),
                                                    Function(DEFER, parent=parent, parameter_slots=1)), 0, 1),
        "kind of handler": (lambda kind: running(Op("On", 1, 0, A, constant(0)), Function(kind, parameter_slots=2),
                                                 signatures=[ONE_NUMBER]), HANDLER, FORK),
        "handler's parameters": (lambda count: running(Op("On", 1, 0, A, constant(0)),
                                                       Function(HANDLER, parameter_slots=count),
                                                       signatures=[ONE_NUMBER]), 2, 1),
        "priority is constant": (lambda place: running(Op("On", 1, 0, A, place), Function(HANDLER, parameter_slots=1),
                                                       signatures=[Signature()]), constant(0), B),
        "awaited fields": (lambda count: running(Op("WaitFor", A, 0, 0, arguments=[(NUMBER, slot(9))] * count),
                                                 signatures=[ONE_NUMBER]), 1, 0),
        "where gives a bool": (lambda returns: running(Op("WaitFor", A, 0, 2), giving(FORMULA, returns),
                                                       signatures=[Signature()]), BOOL, NUMBER),
        "where exists": (lambda where: running(Op("WaitFor", A, 0, where), giving(FORMULA, BOOL),
                                               signatures=[Signature()]), 2, 3),
        "emitted fields": (lambda count: running(Op("Emit", 0, A, arguments=[(NUMBER, A)] * count),
                                                 signatures=[ONE_NUMBER]), 1, 2),
        "no built-in event is emitted": (lambda event: running(Op("Emit", 0, A), signatures=[event]),
                                         Signature(name="cast_planned"), PLANNED),
        "no plan is waited for": (lambda name: running(Op("WaitFor", A, 0, 0), signatures=[built_in(name)]),
                                  "cast_started", "cast_planned"),
        "answers go to the frame": (lambda place: running(Op("Ask", 0, A, arguments=[(NUMBER, place)]),
                                                          signatures=[ONE_NUMBER]), B, root(6)),
        "cast to copy": (lambda kind: running(Op("StartCast", A, A, 0, arguments=[*CAST_ARGUMENTS, (kind, A)]),
                                              signatures=[Signature()]), CAST, ENTITY),
        "member exists": (lambda member: running(Op("ReadCast", A, B, member, kind=STRING)), 9, 10),
        "member's type": (lambda kind: running(Op("ReadCast", A, B, 5, kind=kind)), VEC3, NUMBER),
        "only a handler has an attempt": (lambda kind: inside(kind, Op("SetParam", A, B, kind=NUMBER)),
                                          HANDLER, CALLED),
        "cast has three arguments": (lambda count: running(Op("Cast", A, A, 0, arguments=CAST_ARGUMENTS[:count]),
                                                           signatures=[Signature()]), 3, 2),
        "cast's point": (lambda kind: running(Op("Cast", A, A, 0, arguments=[*CAST_ARGUMENTS[:2], (kind, A)]),
                                              signatures=[Signature()]), VEC3, NUMBER),
        "cast's params": (lambda kind: running(Op("Cast", A, A, 0, arguments=[*CAST_ARGUMENTS, (kind, A)]),
                                               signatures=[ONE_NUMBER]), NUMBER, BOOL),
    },
}


class Verifier(unittest.TestCase):
    def verdicts(self, *spells):
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / f"{index}.pack" for index in range(len(spells))]
            for path, each in zip(paths, spells):
                path.write_bytes(pack([each]))
            return [lines[0] for lines in probe("open", paths)]

    def test_each_rule(self):
        for message, rules in RULES.items():
            for name, (make, sound, unsound) in rules.items():
                with self.subTest(f"{message}: {name}"):
                    accepted, refused = self.verdicts(make(sound), make(unsound))
                    self.assertEqual(accepted, "ok")
                    self.assertRegex(refused, f"^damaged .*{message}")
