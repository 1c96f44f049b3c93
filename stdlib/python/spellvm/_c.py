"""The C API as ctypes sees it. The names are those of the headers, and a test compares the two."""
import ctypes
import functools
import operator
import os
import sys
from collections.abc import Callable
from ctypes import (CFUNCTYPE, POINTER, Structure, c_char, c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint32,
                    c_uint64, c_void_p)
from pathlib import Path
from typing import Any

OK, NOT_FOUND, FAILED, FIRST_REFUSAL = 0, 2, 6, 100
NOTHING, NUMBER, BOOL, STRING, VEC3, ENTITY, HANDLE, CAST, LIST = range(9)


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


class spell_vec3(Structure):
    _fields_ = _fields(x=c_double, y=c_double, z=c_double)


class spell_string(Structure):
    _fields_ = _fields(text=c_char_p, length=c_uint32, hash=c_uint64)


class spell_handle(Structure):
    _fields_ = _fields(id=c_uint64, host_value=c_uint64)


class spell_value(Structure):
    pass


spell_value._fields_ = _fields(type=c_uint32, count=c_uint32, number=c_double, id=c_uint64, host_value=c_uint64,
                               vector=spell_vec3, text=POINTER(c_char), items=POINTER(spell_value))


class spell_field(Structure):
    _fields_ = _fields(name=c_uint64, value=spell_value)


class spell_argument(Structure):
    _fields_ = _fields(name=c_char_p, value=spell_value)


class spell_message(Structure):
    _fields_ = _fields(text=c_char * 1024)


class spell_context(Structure):
    _fields_ = _fields(world=c_void_p, cast=c_uint64, spell=spell_string, caster=c_uint64, target=c_uint64,
                       host_value=c_uint64, time=c_int64, tick=c_uint64, op=spell_string, key=c_uint64, handle=c_uint64)


class spell_release_args(Structure):
    _fields_ = _fields(op=spell_string, handle=spell_handle, entity=c_uint64, reason=c_uint32)


class spell_parameter(Structure):
    _fields_ = _fields(name=c_char_p, type=c_uint32, default_value=POINTER(spell_value))


class spell_signature(Structure):
    _fields_ = _fields(size=c_uint32, name=c_char_p, parameters=POINTER(spell_parameter), parameter_count=c_uint32,
                       returns=c_uint32, flags=c_uint32)


class spell_location(Structure):
    _fields_ = _fields(file=c_char_p, function=c_char_p, line=c_uint32, column=c_uint32)


class spell_refusal(Structure):
    _fields_ = _fields(status=c_int32, why=spell_string, blocked_by=spell_string, place=spell_location)


class spell_recharge(Structure):
    _fields_ = _fields(left=c_double, length=c_double, charges_spent=c_uint32)


class spell_notice(Structure):
    _fields_ = _fields(kind=c_uint32, context=POINTER(spell_context), outcome=c_uint32, refusal=c_int32,
                       reason=c_uint32, made_thing=c_uint32, text=POINTER(c_char), text_length=c_uint32,
                       value=POINTER(spell_value), arguments=POINTER(spell_argument), argument_count=c_uint32,
                       stack=POINTER(spell_location), stack_count=c_uint32, reasons=POINTER(spell_refusal))


class spell_latest_op(Structure):
    _fields_ = _fields(op=spell_string, arguments=POINTER(spell_argument), argument_count=c_uint32, age=c_int64)


class spell_thing_info(Structure):
    _fields_ = _fields(cast=c_uint64, op=spell_string, arguments=POINTER(spell_argument), argument_count=c_uint32,
                       key=c_uint64, age=c_int64, handle=spell_handle, entity=c_uint64,
                       latest_ops=POINTER(spell_latest_op), latest_op_count=c_uint32)


class spell_spell_info(Structure):
    _fields_ = _fields(name=spell_string, params=POINTER(spell_parameter), param_count=c_uint32,
                       tags=POINTER(spell_string), tag_count=c_uint32, description=spell_string,
                       param_descriptions=POINTER(spell_string), owner=c_uint32, recast=c_uint32, per_caster=c_uint32,
                       meta=POINTER(spell_argument), meta_count=c_uint32, values=POINTER(spell_parameter),
                       value_count=c_uint32)


class spell_cast_info(Structure):
    _fields_ = _fields(cast=c_uint64, spell=spell_string, caster=c_uint64, target=c_uint64, owner=c_uint64,
                       host_value=c_uint64, started=c_int64, strands=POINTER(spell_location), strand_count=c_uint32,
                       tags=POINTER(spell_string), tag_count=c_uint32, rate=c_double, elapsed=c_double,
                       wait_ends=POINTER(c_int64), is_stale=c_uint32)


Release = CFUNCTYPE(None, c_void_p, c_void_p, POINTER(spell_release_args))
Alive = CFUNCTYPE(c_int32, c_void_p, c_void_p, POINTER(c_uint64))
Callback = CFUNCTYPE(None, c_void_p, c_void_p, POINTER(spell_value), c_uint32)
Listener = CFUNCTYPE(None, c_void_p, POINTER(spell_notice))
CastVisitor = CFUNCTYPE(None, c_void_p, POINTER(spell_cast_info))
SpellVisitor = CFUNCTYPE(None, c_void_p, POINTER(spell_spell_info))
ThingVisitor = CFUNCTYPE(None, c_void_p, POINTER(spell_thing_info))
UndoCallback = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t)
Writer = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_size_t)


class spell_engine(Structure):
    # The standard ops stay null: every op is bound by name.
    _fields_ = _fields(size=c_uint32, release=Release, alive=Alive, _standard_ops=c_void_p * 19)


class spell_config(Structure):
    _fields_ = _fields(size=c_uint32, engine=POINTER(spell_engine), user=c_void_p, allocator=c_void_p * 3,
                       seed=c_uint64, allow_unbound_cosmetics=c_uint32, undo_depth=c_uint32,
                       family_instructions=c_uint64, world_instructions=c_uint64, cast_memory=c_uint64,
                       world_memory=c_uint64, runaway_ticks=c_uint32, call_depth=c_uint32, nesting=c_uint32,
                       strands=c_uint32, things=c_uint32, family_casts=c_uint32, strict=c_uint32,
                       keep_latest_ops=c_uint32)


class spell_request(Structure):
    _fields_ = _fields(size=c_uint32, spell=c_uint64, caster=c_uint64, target=c_uint64, point=spell_vec3,
                       params=POINTER(spell_field), param_count=c_uint32, host_value=c_uint64, ignore_cooldown=c_uint32,
                       unmodified=c_uint32)


class spell_world_info(Structure):
    _fields_ = _fields(time=c_int64, tick=c_uint64, casts=c_uint64, strands=c_uint64, things=c_uint64,
                       listeners=c_uint64, commands=c_uint64, memory=c_uint64, state_bytes=c_uint64,
                       instructions=c_uint64)


class spell_replay_config(Structure):
    _fields_ = _fields(size=c_uint32, allocator=c_void_p * 3, listener=Listener, kinds=c_uint32, user=c_void_p,
                       most_world_instructions=c_uint64, most_world_memory=c_uint64)


class spell_diagnostic(Structure):
    _fields_ = _fields(file=c_char_p, line=c_uint32, column=c_uint32, length=c_uint32, severity=c_uint32,
                       code=c_char_p, message=c_char_p, hint=c_char_p)


# Each function's result, then its parameters.
_Prototypes = dict[str, list[Any]]
_status, _pointer, _id = c_int32, c_void_p, c_uint64
_RUNTIME: _Prototypes = {
    "spell_status_name": [c_char_p, _status],
    "spell_version": [c_char_p],
    "spell_simulation_version": [c_uint32],
    "spell_name_of": [_id, c_char_p],
    "spell_call_context": [POINTER(spell_context), _pointer],
    "spell_return": [_status, _pointer, _pointer],
    "spell_decline": [_status, _pointer],
    "spell_fail": [_status, _pointer, c_char_p],
    "spell_bind": [_status, _pointer, _pointer, Callback, _pointer],
    "spell_listen": [_status, _pointer, c_uint32, Listener, _pointer],
    "spell_pack_open": [_status, c_char_p, c_size_t, _pointer, _pointer, _pointer],
    "spell_pack_close": [None, _pointer],
    "spell_pack_spell": [POINTER(spell_spell_info), _pointer, c_uint32],
    "spell_pack_import": [POINTER(spell_signature), _pointer, c_uint32],
    "spell_config_init": [_status, _pointer, c_size_t],
    "spell_world_create": [_status, _pointer, _pointer, _pointer],
    "spell_world_close": [_status, _pointer],
    "spell_world_destroy": [_status, _pointer],
    "spell_last_error": [c_char_p, _pointer],
    "spell_load_pack": [_status, _pointer, _pointer],
    "spell_unload": [_status, _pointer, _id, c_uint32],
    "spell_content_hash": [_status, _pointer, _pointer],
    "spell_tick": [_status, _pointer, c_double],
    "spell_find": [_status, _pointer, c_char_p, _pointer],
    "spell_find_param": [_status, _pointer, _id, c_char_p, _pointer, _pointer],
    "spell_request_init": [_status, _pointer, c_size_t],
    "spell_cast": [_status, _pointer, _pointer, _pointer],
    "spell_can_cast": [_status, _pointer, _pointer],
    "spell_queue_cast": [_status, _pointer, _pointer],
    "spell_cancel": [_status, _pointer, _id],
    "spell_cancel_tagged": [_status, _pointer, _id, _id],
    "spell_count_tagged": [_status, _pointer, _id, _id, _pointer],
    "spell_cast_status": [_status, _pointer, _id],
    "spell_get_cooldown": [_status, _pointer, _id, _id, _pointer],
    "spell_set_cooldown": [_status, _pointer, _id, _id, c_double],
    "spell_set_time_rate": [_status, _pointer, _id, c_double],
    "spell_get_var": [_status, _pointer, _id, _id, _pointer],
    "spell_send": [_status, _pointer, _id, _id, _pointer, c_uint32],
    "spell_entity_removed": [_status, _pointer, _id],
    "spell_handle_ended": [_status, _pointer, _id],
    "spell_queue_cancel": [_status, _pointer, _id],
    "spell_queue_cancel_tagged": [_status, _pointer, _id, _id],
    "spell_queue_send": [_status, _pointer, _id, _id, _pointer, c_uint32],
    "spell_queue_entity_removed": [_status, _pointer, _id],
    "spell_queue_set_time_rate": [_status, _pointer, _id, c_double],
    "spell_define_native": [_status, _pointer, c_char_p],
    "spell_perform": [_status, _pointer, _id, _id, _pointer, c_uint32, _pointer],
    "spell_stop": [_status, _pointer, _id, _pointer],
    "spell_finish": [_status, _pointer, _id],
    "spell_inspect": [POINTER(spell_world_info), _pointer],
    "spell_visit_cast": [_status, _pointer, _id, CastVisitor, _pointer],
    "spell_visit_casts": [_status, _pointer, CastVisitor, _pointer],
    "spell_instructions_spent": [_status, _pointer, _id, _pointer],
    "spell_loaded_spell": [POINTER(spell_spell_info), _pointer, _id],
    "spell_visit_spells": [_status, _pointer, SpellVisitor, _pointer],
    "spell_explain": [_status, _pointer, _pointer, _pointer],
    "spell_preview_value": [_status, _pointer, _pointer, _id, _pointer],
    "spell_preview_cooldown": [_status, _pointer, _pointer, _pointer, _pointer],
    "spell_get_recharge": [_status, _pointer, _id, _id, _pointer],
    "spell_get_value": [_status, _pointer, _id, _id, _pointer],
    "spell_visit_owned": [_status, _pointer, _id, _id, CastVisitor, _pointer],
    "spell_snapshot_create": [_status, _pointer, _pointer],
    "spell_snapshot_destroy": [None, _pointer],
    "spell_snapshot_take": [_status, _pointer, _pointer],
    "spell_snapshot_restore": [_status, _pointer, _pointer],
    "spell_checksum": [_status, _pointer, _pointer],
    "spell_visit_things": [_status, _pointer, ThingVisitor, _pointer],
    "spell_save": [_status, _pointer, Writer, _pointer],
    "spell_save_lean": [_status, _pointer, Writer, _pointer],
    "spell_load": [_status, _pointer, c_char_p, c_size_t],
    "spell_mark": [_status, _pointer],
    "spell_remember": [_status, _pointer, c_char_p, c_size_t],
    "spell_undo": [_status, _pointer, UndoCallback, _pointer],
    "spell_record_start": [_status, _pointer, c_uint32, Writer, _pointer],
    "spell_record_stop": [_status, _pointer],
    "spell_name_entity": [_status, _pointer, _id, c_char_p],
    "spell_replay_config_init": [_status, _pointer, c_size_t],
    "spell_replay": [_status, c_char_p, c_size_t, _pointer, _pointer, _pointer],
}
_COMPILER: _Prototypes = {
    "spell_compiler_create": [_status, _pointer],
    "spell_compiler_destroy": [None, _pointer],
    "spell_compiler_add_spell": [_status, _pointer, c_char_p, c_char_p, c_size_t],
    "spell_compiler_add_host": [_status, _pointer, c_char_p, c_char_p, c_size_t],
    "spell_compiler_add_file": [_status, _pointer, c_char_p],
    "spell_compiler_add_folder": [_status, _pointer, c_char_p],
    "spell_compiler_add_contents": [_status, _pointer, c_char_p, c_char_p, c_size_t],
    "spell_compiler_add_reference": [_status, _pointer, c_char_p],
    "spell_compiler_add_reference_contents": [_status, _pointer, c_char_p, c_char_p, c_size_t],
    "spell_compile": [_status, _pointer, _pointer, _pointer],
    "spell_compiler_diagnostic": [POINTER(spell_diagnostic), _pointer, c_uint32],
    "spell_compiler_report": [c_char_p, _pointer],
}


class _Library(ctypes.CDLL):
    """Gives each function its prototype on first use, so that none can be called without one."""

    prototypes: _Prototypes = {}

    def __getitem__(self, name: Any) -> Any:
        function = super().__getitem__(name)
        function.restype, *function.argtypes = self.prototypes[name]
        return function


def _load(name: str, prototypes: _Prototypes) -> ctypes.CDLL:
    file = {"win32": f"lib{name}-1.dll", "darwin": f"lib{name}.1.dylib"}.get(sys.platform, f"lib{name}.so.1")
    folders = [*os.environ.get("SPELLVM_LIBRARY_PATH", "").split(os.pathsep), str(Path(__file__).with_name("native"))]
    paths = (Path(folder, file) for folder in folders if folder)
    try:
        library = _Library(next((str(path.resolve()) for path in paths if path.exists()), file))
    except OSError as error:
        error.add_note(f"Install the package with pip, or put the folder of {file} in SPELLVM_LIBRARY_PATH.")
        raise
    library.prototypes = prototypes
    return library


@functools.cache
def runtime() -> ctypes.CDLL:
    return _load("spellvm", _RUNTIME)


@functools.cache
def compiler() -> ctypes.CDLL:
    """Loaded on first use, so that a game which ships packs does not need it."""
    return _load("spellvm-compiler", _COMPILER)


def text(utf8: bytes | None) -> str:
    return (utf8 or b"").decode(errors="replace")


class Finalized:
    """Calls `_finalize` when it is collected. That must be a C function, or a functools.partial of one.

    No Python code runs on the way, as it would for weakref.finalize: a Ctrl-C that landed there would be ignored.
    """

    _finalize: Callable[[], object] = tuple  # It does nothing until there is something to free.
    __del__ = property(operator.attrgetter("_finalize"))
