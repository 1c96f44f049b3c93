using System;

namespace SpellVM {
  /// <summary>How to make a World. It begins with the defaults of spell_config, and the world copies it.</summary>
  public sealed class Config {
    internal spell_config Fields;

    public unsafe Config() {
      Native.spell_config_init(out Fields, (UIntPtr)sizeof(spell_config));
    }

    /// <summary>Ends a thing that an `owned` op made: exactly once, unless you have reported it gone.</summary>
    public Action<Call, ReleaseArgs> Release { get; set; }

    /// <summary>Answers the `alive` query and the VM's own checks. Without it, every entity is alive.</summary>
    public Func<Call, ulong, bool> Alive { get; set; }

    /// <summary>Whether cosmetic ops without a callback do nothing, as on a server.</summary>
    public bool AllowUnboundCosmetics {
      get => Fields.allow_unbound_cosmetics != 0;
      set => Fields.allow_unbound_cosmetics = value ? 1U : 0U;
    }

    /// <summary>Whether the world looks for mistakes of the game, at some cost in speed.</summary>
    public bool Strict {
      get => Fields.strict != 0;
      set => Fields.strict = value ? 1U : 0U;
    }

    /// <summary>Whether things have their LatestOps.</summary>
    public bool KeepLatestOps {
      get => Fields.keep_latest_ops != 0;
      set => Fields.keep_latest_ops = value ? 1U : 0U;
    }

    public ulong Seed { get => Fields.seed; set => Fields.seed = value; }
    public uint UndoDepth { get => Fields.undo_depth; set => Fields.undo_depth = value; }

    // These are the guards. Every peer needs the same ones.
    public ulong FamilyInstructions { get => Fields.family_instructions; set => Fields.family_instructions = value; }
    public ulong WorldInstructions { get => Fields.world_instructions; set => Fields.world_instructions = value; }
    public ulong CastMemory { get => Fields.cast_memory; set => Fields.cast_memory = value; }
    public ulong WorldMemory { get => Fields.world_memory; set => Fields.world_memory = value; }
    public uint RunawayTicks { get => Fields.runaway_ticks; set => Fields.runaway_ticks = value; }
    public uint CallDepth { get => Fields.call_depth; set => Fields.call_depth = value; }
    public uint Nesting { get => Fields.nesting; set => Fields.nesting = value; }
    public uint Strands { get => Fields.strands; set => Fields.strands = value; }
    public uint Things { get => Fields.things; set => Fields.things = value; }
    public uint FamilyCasts { get => Fields.family_casts; set => Fields.family_casts = value; }
  }
}
