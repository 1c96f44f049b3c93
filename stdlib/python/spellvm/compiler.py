"""JSON to the bytes of a pack, by libspellvm-compiler. Warnings go to the logger "spellvm"."""
import ctypes
import itertools
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import byref
from dataclasses import dataclass

from . import _c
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


def compile_files(*paths: str | os.PathLike[str]) -> bytes:
    """A path that ends in ".host.json" is a host file, and any other a spell."""
    with _new_compiler() as compiler:
        for path in paths:
            _c.compiler().spell_compiler_add_file(compiler, os.fsencode(path))
        return _compile(compiler)


def compile_text(files: Mapping[str, str]) -> bytes:
    """The same, from file names and their JSON."""
    library = _c.compiler()
    with _new_compiler() as compiler:
        for name, json in files.items():
            add = library.spell_compiler_add_host if name.endswith(".host.json") else library.spell_compiler_add_spell
            utf8 = json.encode()
            add(compiler, name.encode(), utf8, len(utf8))
        return _compile(compiler)


@contextmanager
def _new_compiler() -> Iterator[ctypes.c_void_p]:
    compiler = ctypes.c_void_p()
    _c.compiler().spell_compiler_create(byref(compiler))
    try:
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
    for index in itertools.count():
        pointer = _c.compiler().spell_compiler_diagnostic(compiler, index)
        if not pointer:
            return
        found = pointer.contents
        yield Diagnostic(_c.text(found.file), found.line, found.column, SEVERITIES[found.severity],
                         _c.text(found.code), _c.text(found.message), _c.text(found.hint))
