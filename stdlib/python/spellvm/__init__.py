"""spellvm from Python: compile spells, and run them in a World whose engine is a plain object.

It loads libspellvm and libspellvm-compiler from the folders in SPELLVM_LIBRARY_PATH, or else as the system finds them.
"""
from .compiler import CompileError, Diagnostic, compile_files, compile_text
from .notices import Call, Location, Notice
from .values import Entity, Handle, Refused, SpellError, Value, Vec3
from .world import Pack, Snapshot, Thing, World

__all__ = [
    "Call", "CompileError", "Diagnostic", "Entity", "Handle", "Location", "Notice", "Pack", "Refused", "Snapshot",
    "SpellError", "Thing", "Value", "Vec3", "World", "compile_files", "compile_text",
]
