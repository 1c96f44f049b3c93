// The structs of the C headers, under their own names. A test compares the layouts.
using System;

#pragma warning disable 649  // C fills in many of the fields.

namespace SpellVM {
  unsafe struct spell_string {
    public byte* text;
    public uint length;
    public ulong hash;
  }

  unsafe struct spell_value {
    public SpellType type;
    public uint count;
    public double number;
    public ulong id, host_value;
    public Vec3 vector;
    public byte* text;
    public spell_value* items;
  }

  struct spell_field {
    public ulong name;
    public spell_value value;
  }

  struct spell_argument {
    public IntPtr name;
    public spell_value value;
  }

  struct spell_allocator {
    public IntPtr allocate, free, user;
  }

  struct spell_context {
    public IntPtr world;
    public ulong cast;
    public spell_string spell;
    public ulong caster, target, host_value;
    public long time;
    public ulong tick;
    public spell_string op;
    public ulong key, handle;
  }

  struct spell_release_args {
    public spell_string op;
    public Handle handle;
    public ulong entity;
    public ReleaseReason reason;
  }

  // The standard ops stay null, since Engine binds them by name.
  struct spell_engine {
    public uint size;
    public IntPtr release, alive;
    public IntPtr play_sfx, loop_sfx, spawn_fx, move_fx, attach_fx, deal_damage, heal, spawn, move, set_velocity;
    public IntPtr add_stat, modify_stat, position, health, max_health, stat, is_enemy, enemies_near, allies_near;
  }

  unsafe struct spell_parameter {
    public IntPtr name;
    public SpellType type;
    public spell_value* default_value;
  }

  unsafe struct spell_signature {
    public uint size;
    public IntPtr name;
    public spell_parameter* parameters;
    public uint parameter_count;
    public SpellType returns;
    public OpTraits flags;
  }

  struct spell_location {
    public IntPtr file, function;
    public uint line, column;
  }

  struct spell_refusal {
    public Status status;
    public spell_string why, blocked_by;
    public spell_location place;
  }

  unsafe struct spell_notice {
    public NoticeKinds kind;
    public spell_context* context;
    public Outcome outcome;
    public Status refusal;
    public ReleaseReason reason;
    public uint made_thing;
    public byte* text;
    public uint text_length;
    public spell_value* value;
    public spell_argument* arguments;
    public uint argument_count;
    public spell_location* stack;
    public uint stack_count;
    public spell_refusal* reasons;
  }

  unsafe struct spell_spell_info {
    public spell_string name;
    public spell_parameter* @params;
    public uint param_count;
    public spell_string* tags;
    public uint tag_count;
    public spell_string description;
    public spell_string* param_descriptions;
    public Owner owner;
    public Recast recast;
    public uint per_caster;
    public spell_argument* meta;
    public uint meta_count;
    public spell_parameter* values;
    public uint value_count;
  }

  unsafe struct spell_config {
    public uint size;
    public spell_engine* engine;
    public IntPtr user;
    public spell_allocator allocator;
    public ulong seed;
    public uint allow_unbound_cosmetics, undo_depth;
    public ulong family_instructions, world_instructions, cast_memory, world_memory;
    public uint runaway_ticks, call_depth, nesting, strands, things, family_casts;
    public uint strict, keep_latest_ops;
  }

  unsafe struct spell_request {
    public uint size;
    public ulong spell, caster, target;
    public Vec3 point;
    public spell_field* @params;
    public uint param_count;
    public ulong host_value;
    public uint ignore_cooldown, unmodified;
  }

  struct spell_recharge {
    public double left, length;
    public uint charges_spent;
  }

  struct spell_world_info {
    public long time;
    public ulong tick, casts, strands, things, listeners, commands, memory, state_bytes, instructions;
  }

  unsafe struct spell_cast_info {
    public ulong cast;
    public spell_string spell;
    public ulong caster, target, owner, host_value;
    public long started;
    public spell_location* strands;
    public uint strand_count;
    public spell_string* tags;
    public uint tag_count;
    public double rate, elapsed;
    public long* wait_ends;
    public uint is_stale;
  }

  unsafe struct spell_latest_op {
    public spell_string op;
    public spell_argument* arguments;
    public uint argument_count;
    public long age;
  }

  unsafe struct spell_thing_info {
    public ulong cast;
    public spell_string op;
    public spell_argument* arguments;
    public uint argument_count;
    public ulong key;
    public long age;
    public Handle handle;
    public ulong entity;
    public spell_latest_op* latest_ops;
    public uint latest_op_count;
  }

  struct spell_replay_config {
    public uint size;
    public spell_allocator allocator;
    public IntPtr listener;
    public NoticeKinds kinds;
    public IntPtr user;
    public ulong most_world_instructions, most_world_memory;
  }

  struct spell_diagnostic {
    public IntPtr file;
    public uint line, column, length;
    public Severity severity;
    public IntPtr code, message, hint;
  }
}
