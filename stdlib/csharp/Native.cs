// The functions of the C headers, under their own names. A test compares the two.
using System;
using System.Runtime.InteropServices;

namespace SpellVM {
  static unsafe class Native {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
    const string Runtime = "__Internal";
#else
    const string Runtime = "spellvm";
#endif
    const string CompilerLibrary = "spellvm-compiler";
    const CallingConvention Cdecl = CallingConvention.Cdecl;

    /// <summary>The size of a spell_message.</summary>
    public const int MessageSize = 1024;

    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern IntPtr spell_status_name(Status status);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern IntPtr spell_version();
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern uint spell_simulation_version();
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern ulong spell_name_of(byte* text);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern spell_context* spell_call_context(IntPtr call);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_return(IntPtr call, spell_value* result);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_return_entities(IntPtr call, ulong* entities, uint count);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_decline(IntPtr call);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_fail(IntPtr call, byte[] message);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_bind(WorldHandle world, spell_signature* signature, IntPtr callback, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_listen(WorldHandle world, NoticeKinds kinds, IntPtr listener, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_pack_open(
        byte[] bytes, UIntPtr size, IntPtr allocator, out PackHandle pack, byte* error);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern void spell_pack_close(IntPtr pack);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern spell_spell_info* spell_pack_spell(PackHandle pack, uint index);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern spell_signature* spell_pack_import(PackHandle pack, uint index);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_config_init(out spell_config config, UIntPtr size);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_world_create(spell_config* config, out WorldHandle world, byte* error);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_world_close(WorldHandle world);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_world_destroy(IntPtr world);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern IntPtr spell_last_error(WorldHandle world);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_load_pack(WorldHandle world, PackHandle pack);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_unload(WorldHandle world, ulong spell, uint cancelRunning);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_content_hash(WorldHandle world, out ulong hash);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_tick(WorldHandle world, double seconds);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_find(WorldHandle world, byte[] name, out ulong spell);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_find_param(
        WorldHandle world, ulong spell, byte[] name, out ulong param, out SpellType type);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_request_init(out spell_request request, UIntPtr size);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_cast(WorldHandle world, spell_request* request, out ulong cast);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_can_cast(WorldHandle world, spell_request* request);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_cancel(WorldHandle world, ulong cast);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_cancel_tagged(WorldHandle world, ulong owner, ulong tag);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_count_tagged(WorldHandle world, ulong owner, ulong tag, out uint count);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_get_cooldown(WorldHandle world, ulong caster, ulong spell, out double seconds);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_set_cooldown(WorldHandle world, ulong caster, ulong spell, double seconds);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_set_time_rate(WorldHandle world, ulong entity, double rate);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_send(WorldHandle world, ulong name, ulong from, spell_field* fields, uint count);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_entity_removed(WorldHandle world, ulong entity);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_handle_ended(WorldHandle world, ulong handle);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_queue_cast(WorldHandle world, spell_request* request);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_queue_cancel(WorldHandle world, ulong cast);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_queue_cancel_tagged(WorldHandle world, ulong owner, ulong tag);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_queue_send(
        WorldHandle world, ulong name, ulong from, spell_field* fields, uint count);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_queue_entity_removed(WorldHandle world, ulong entity);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_queue_set_time_rate(WorldHandle world, ulong entity, double rate);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_define_native(WorldHandle world, byte[] name);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_perform(
        WorldHandle world, ulong cast, ulong op, spell_field* args, uint count, spell_value* result);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_stop(WorldHandle world, ulong cast, spell_value* thing);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_finish(WorldHandle world, ulong cast);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern spell_world_info* spell_inspect(WorldHandle world);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_cast_status(WorldHandle world, ulong cast);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_visit_cast(WorldHandle world, ulong cast, IntPtr visit, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_visit_casts(WorldHandle world, IntPtr visit, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_get_var(WorldHandle world, ulong cast, ulong name, spell_value* value);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_instructions_spent(WorldHandle world, ulong spell, out ulong instructions);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern spell_spell_info* spell_loaded_spell(WorldHandle world, ulong spell);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_visit_spells(WorldHandle world, IntPtr visit, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_explain(WorldHandle world, spell_request* request, spell_refusal** refusal);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_preview_value(
        WorldHandle world, spell_request* request, ulong name, spell_value* value);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_preview_cooldown(
        WorldHandle world, spell_request* request, out double seconds, out uint charges);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_get_recharge(
        WorldHandle world, ulong caster, ulong spell, spell_recharge* recharge);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_get_value(WorldHandle world, ulong cast, ulong name, spell_value* value);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_visit_owned(WorldHandle world, ulong owner, ulong tag, IntPtr visit, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_snapshot_create(WorldHandle world, out SnapshotHandle snapshot);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern void spell_snapshot_destroy(IntPtr snapshot);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_snapshot_take(WorldHandle world, SnapshotHandle snapshot);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_snapshot_restore(WorldHandle world, SnapshotHandle snapshot);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_checksum(WorldHandle world, out ulong checksum);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_visit_things(WorldHandle world, IntPtr visit, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_save(WorldHandle world, IntPtr write, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_save_lean(WorldHandle world, IntPtr write, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_load(WorldHandle world, byte[] bytes, UIntPtr size);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_mark(WorldHandle world);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_remember(IntPtr call, byte[] bytes, UIntPtr size);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_undo(WorldHandle world, IntPtr undo, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_record_start(WorldHandle world, uint checksumTicks, IntPtr write, IntPtr user);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_record_stop(WorldHandle world);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_name_entity(WorldHandle world, ulong entity, byte[] name);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_replay_config_init(out spell_replay_config config, UIntPtr size);
    [DllImport(Runtime, CallingConvention = Cdecl)]
    public static extern Status spell_replay(
        byte[] bytes, UIntPtr size, spell_replay_config* config, out ulong tick, byte* error);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_create(out CompilerHandle compiler);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern void spell_compiler_destroy(IntPtr compiler);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_add_spell(
        CompilerHandle compiler, byte[] file, byte[] json, UIntPtr size);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_add_host(
        CompilerHandle compiler, byte[] file, byte[] json, UIntPtr size);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_add_file(CompilerHandle compiler, byte[] path);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_add_folder(CompilerHandle compiler, byte[] path);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_add_contents(
        CompilerHandle compiler, byte[] file, byte[] bytes, UIntPtr size);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_add_reference(CompilerHandle compiler, byte[] path);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compiler_add_reference_contents(
        CompilerHandle compiler, byte[] file, byte[] bytes, UIntPtr size);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern Status spell_compile(CompilerHandle compiler, out IntPtr pack, out UIntPtr size);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern spell_diagnostic* spell_compiler_diagnostic(CompilerHandle compiler, uint index);
    [DllImport(CompilerLibrary, CallingConvention = Cdecl)]
    public static extern IntPtr spell_compiler_report(CompilerHandle compiler);
  }
}
