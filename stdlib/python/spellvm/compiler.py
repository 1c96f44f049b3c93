"""JSON to the bytes of a pack, by libspellvm-compiler. Warnings go to the logger "spellvm"."""
import ctypes
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import byref
from dataclasses import dataclass

from . import _c
from .packs import until_null
from .values import SpellError

SEVERITIES = ("error", "warning", "note")


@dataclass(frozen=True)
class Diagnostic:
    file: str
    line: int
    column: int
    severity: str  # One of SEVERITIES.
    code: str
    message: str
    hint: str


class CompileError(SpellError):
    """Its text is the compiler's report, with source lines and carets."""

    def __init__(self, report: str, diagnostics: list[Diagnostic]) -> None:
        super().__init__("failed", report)
        self.diagnostics = diagnostics


# Spells that yours may extend or cast, but that stay out of the pack. Each reference is the path of a file, a folder or
# a pack; the bytes of a pack; or files as compile_archive() takes them.
References = Iterable[str | os.PathLike[str] | bytes | Mapping[str, bytes]]


def compile_files(*paths: str | os.PathLike[str], references: References = ()) -> bytes:
    """Each path is a spell, a host file, a tuning table or a folder, as for `spellvm build`."""
    library = _c.compiler()
    with _new_compiler(references) as compiler:
        for path in paths:
            add = library.spell_compiler_add_folder if os.path.isdir(path) else library.spell_compiler_add_file
            add(compiler, os.fsencode(path))
        return _compile(compiler)


def compile_text(files: Mapping[str, str], references: References = ()) -> bytes:
    """The same, from file names and their JSON. A name that ends in ".host.json" is a host file, and any other a spell.
    """
    library = _c.compiler()
    with _new_compiler(references) as compiler:
        for name, json in files.items():
            add = library.spell_compiler_add_host if name.endswith(".host.json") else library.spell_compiler_add_spell
            utf8 = json.encode()
            add(compiler, name.encode(), utf8, len(utf8))
        return _compile(compiler)


def compile_archive(files: Mapping[str, bytes], references: References = ()) -> bytes:
    """The same, from all the files of an archive. Those that a search of a folder would pass over are ignored."""
    with _new_compiler(references) as compiler:
        for name, data in files.items():
            _c.compiler().spell_compiler_add_contents(compiler, name.encode(), data, len(data))
        return _compile(compiler)


@contextmanager
def _new_compiler(references: References) -> Iterator[ctypes.c_void_p]:
    if isinstance(references, str | bytes | Mapping):
        raise TypeError("references must be a list")
    compiler = ctypes.c_void_p()
    _c.compiler().spell_compiler_create(byref(compiler))
    try:
        for reference in references:
            if isinstance(reference, str | os.PathLike):
                _c.compiler().spell_compiler_add_reference(compiler, os.fsencode(reference))
                continue
            files = reference if isinstance(reference, Mapping) else {"reference.pack": reference}
            for name, data in files.items():
                _c.compiler().spell_compiler_add_reference_contents(compiler, name.encode(), data, len(data))
        yield compiler
    finally:
        _c.compiler().spell_compiler_destroy(compiler)


def _compile(compiler: ctypes.c_void_p) -> bytes:
    """This also reports whatever went wrong in making the compiler and adding to it."""
    pack, size = ctypes.c_void_p(), ctypes.c_size_t()
    status = _c.compiler().spell_compile(compiler, byref(pack), byref(size))
    report = _c.text(_c.compiler().spell_compiler_report(compiler)).rstrip()
    if status == _c.FAILED:
        raise CompileError(report, list(_diagnostics(compiler)))
    if status != _c.OK:
        raise MemoryError("the compiler ran out of memory")
    if report:
        logging.getLogger("spellvm").warning("%s", report)
    return ctypes.string_at(pack, size.value)


def _diagnostics(compiler: ctypes.c_void_p) -> Iterator[Diagnostic]:
    for found in until_null(_c.compiler().spell_compiler_diagnostic, compiler):
        yield Diagnostic(_c.text(found.file), found.line, found.column, SEVERITIES[found.severity],
                         _c.text(found.code), _c.text(found.message), _c.text(found.hint))
