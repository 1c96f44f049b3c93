"""spellvm from Python: compile spells, and run them in a World whose engine is a plain object.

It looks for libspellvm and libspellvm-compiler in the folders of SPELLVM_LIBRARY_PATH, then among those that pip
installed with it, and then as the system does.
"""
from .compiler import CompileError, Diagnostic, compile_archive, compile_files, compile_text
from .inspection import CastInfo, Cooldown, LatestOp, Recharge, Thing
from .notices import ALL_KINDS, Call, Location, Notice, Refusal
from .packs import Pack, Param, Signature, Spell
from .state import Snapshot, replay
from .values import Cast, Entity, Handle, Refused, SpellError, Value, Vec3, simulation_version, version
from .world import World

__all__ = [
    "ALL_KINDS", "Call", "Cast", "CastInfo", "CompileError", "Cooldown", "Diagnostic", "Entity", "Handle", "LatestOp",
    "Location", "Notice", "Pack", "Param", "Recharge", "Refusal", "Refused", "Signature", "Snapshot", "Spell",
    "SpellError", "Thing", "Value", "Vec3", "World", "compile_archive", "compile_files", "compile_text", "replay",
    "simulation_version", "version",
]
