// Copies of what a world tells about itself. world.h and questions.h explain the fields.
using System.Collections.Generic;

namespace SpellVM {
  /// <summary>A caster's cooldown for one spell. All of it is 0 if no charge is spent.</summary>
  public struct Recharge {
    /// <summary>The seconds until the next charge is back, and the seconds that this wait began with.</summary>
    public readonly double Left, Length;
    public readonly uint ChargesSpent;

    internal Recharge(spell_recharge recharge) {
      Left = recharge.left;
      Length = recharge.length;
      ChargesSpent = recharge.charges_spent;
    }
  }

  /// <summary>A live cast.</summary>
  public sealed class CastInfo {
    internal unsafe CastInfo(spell_cast_info* info) {
      Cast = info->cast;
      Spell = Utf8.Read(info->spell);
      Caster = info->caster;
      Target = info->target;
      Owner = info->owner;
      HostValue = info->host_value;
      Started = info->started;
      Tags = Utf8.ReadAll(info->tags, info->tag_count);
      Rate = info->rate;
      Elapsed = info->elapsed;
      Strands = Location.ReadAll(info->strands, info->strand_count);
      var ends = new long?[info->strand_count];
      for (int i = 0; i < ends.Length; ++i) ends[i] = info->wait_ends[i] < 0 ? (long?)null : info->wait_ends[i];
      WaitEnds = ends;
      IsStale = info->is_stale != 0;
    }

    public ulong Cast { get; }
    public string Spell { get; }
    public ulong Caster { get; }
    public ulong Target { get; }
    public ulong Owner { get; }
    public ulong HostValue { get; }

    /// <summary>In flicks.</summary>
    public long Started { get; }

    public IReadOnlyList<string> Tags { get; }
    public double Rate { get; }

    /// <summary>In seconds, by its own clock.</summary>
    public double Elapsed { get; }

    /// <summary>Where each strand waits, the oldest first.</summary>
    public IReadOnlyList<Location> Strands { get; }

    /// <summary>For each strand, the instant in flicks at which its wait ends, if that is known.</summary>
    public IReadOnlyList<long?> WaitEnds { get; }

    /// <summary>Whether its spell is not loaded, or is loaded in a version that does something else.</summary>
    public bool IsStale { get; }
  }

  /// <summary>Something that a live cast owns: a handle or an entity, whichever its op returns.</summary>
  public sealed class Thing {
    internal unsafe Thing(spell_thing_info* info) {
      Cast = info->cast;
      Op = Utf8.Read(info->op);
      Arguments = Argument.ReadAll(info->arguments, info->argument_count);
      Key = info->key;
      Age = info->age;
      HandleId = info->handle.Id;
      HostValue = info->handle.HostValue;
      Entity = info->entity;
      var latestOps = new LatestOp[info->latest_op_count];
      for (int i = 0; i < latestOps.Length; ++i) latestOps[i] = new LatestOp(info->latest_ops + i);
      LatestOps = latestOps;
    }

    public ulong Cast { get; }
    public string Op { get; }
    public IReadOnlyList<Argument> Arguments { get; }
    public ulong Key { get; }

    /// <summary>In flicks.</summary>
    public long Age { get; }

    public ulong HandleId { get; }

    /// <summary>A visitor may change it, once it has started the sound or effect again.</summary>
    public ulong HostValue { get; set; }

    public ulong Entity { get; }

    /// <summary>With Config.KeepLatestOps: one call of each op, the oldest first.</summary>
    public IReadOnlyList<LatestOp> LatestOps { get; }
  }

  /// <summary>A call of a cosmetic op that was given a thing's handle.</summary>
  public struct LatestOp {
    public readonly string Op;
    public readonly Argument[] Arguments;

    /// <summary>In flicks.</summary>
    public readonly long Age;

    internal unsafe LatestOp(spell_latest_op* latest) {
      Op = Utf8.Read(latest->op);
      Arguments = Argument.ReadAll(latest->arguments, latest->argument_count);
      Age = latest->age;
    }
  }

  public struct WorldInfo {
    /// <summary>In flicks.</summary>
    public readonly long Time;
    public readonly ulong Tick, Casts, Strands, Things, Listeners, Commands, Memory, StateBytes, Instructions;

    internal unsafe WorldInfo(spell_world_info* info) {
      Time = info->time;
      Tick = info->tick;
      Casts = info->casts;
      Strands = info->strands;
      Things = info->things;
      Listeners = info->listeners;
      Commands = info->commands;
      Memory = info->memory;
      StateBytes = info->state_bytes;
      Instructions = info->instructions;
    }
  }
}
