#!/usr/bin/env python3
"""Prints abidw's description NEW without the fields that were added at the ends of structs: drop_new_fields.py OLD NEW

abidiff would count those as breaks, and its own suppression for them hides a struct's other changes too.
"""
import re
import sys
from xml.etree import ElementTree

# The others are embedded, kept in arrays, or allocated by the game without a `size`.
MAY_GROW = re.compile(r"spell_(\w*_args|\w*_info|\w*config|context|diagnostic|engine|notice|request|signature)")


def main():
    old, new = (ElementTree.parse(path) for path in sys.argv[1:])
    before = {struct.get("name"): struct for struct in old.iter("class-decl")}
    for struct in new.iter("class-decl"):
        name = struct.get("name")
        if name in before and MAY_GROW.fullmatch(name) and len(struct) > len(before[name]):
            del struct[len(before[name]):]
            struct.set("size-in-bits", before[name].get("size-in-bits"))
    new.write(sys.stdout, encoding="unicode")


if __name__ == "__main__":
    main()
