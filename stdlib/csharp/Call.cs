// What a callback is given.
using System;
using System.Collections.Generic;

namespace SpellVM {
  /// <summary>An op or query. Its arguments come in the order of the signature that was bound.</summary>
  public delegate void OpCallback(Call call, ValueList args);

  /// <summary>The callback in progress. Using it after that has returned throws.</summary>
  public unsafe struct Call {
    readonly IntPtr call;
    readonly long serial;

    internal Call(World world, IntPtr call) {
      World = world;
      this.call = call;
      serial = world.Callbacks.Innermost;
    }

    public World World { get; }
    public Context Context => new Context(Native.spell_call_context(Pointer));

    /// <summary>The same as Context.Caster, but quicker.</summary>
    public ulong Caster => Native.spell_call_context(Pointer)->caster;

    IntPtr Pointer => World != null && World.Callbacks.Innermost == serial
        ? call : throw new InvalidOperationException("a Call can only be used by its own callback, until that returns");

    /// <summary>Gives the result. One of the wrong type fails the cast, and the listener hears why.</summary>
    public void Return(Value result) {
      using (var scratch = Scratch.Begin()) {
        spell_value value = result.Write(scratch);
        Native.spell_return(Pointer, &value);
      }
    }

    /// <summary>For an op that makes a handle: any value of yours, which comes back as its HostValue.</summary>
    public void ReturnHandle(ulong hostValue) => Return(Value.Handle(new Handle(0, hostValue)));

    public void ReturnEntities(IReadOnlyList<ulong> entities) {
      using (var scratch = Scratch.Begin()) {
        uint count = (uint)(entities?.Count ?? 0);
        var ids = (ulong*)scratch.Allocate(count, sizeof(ulong));
        for (int i = 0; i < count; ++i) ids[i] = entities[i];
        Native.spell_return_entities(Pointer, ids, count);
      }
    }

    /// <summary>Says that an op which returns a handle made nothing, so there is nothing to release.</summary>
    public void Decline() {
      if (Native.spell_decline(Pointer) != Status.Ok) throw new InvalidOperationException("this op makes no handle");
    }

    /// <summary>Fails the cast once the callback returns, without an exception.</summary>
    public void Fail(string message) => Native.spell_fail(Pointer, Utf8.Encode(message));

    /// <summary>Keeps a few bytes with the latest undo mark, if there is one.</summary>
    public void Remember(byte[] note) => World.Check(Native.spell_remember(Pointer, note, (UIntPtr)note.Length));
  }

  /// <summary>A callback's arguments, or a list among them. Using it after the callback has returned throws.</summary>
  public unsafe struct ValueList {
    readonly CallbackStack stack;
    readonly long serial;
    readonly spell_value* items;

    internal ValueList(CallbackStack stack, long serial, spell_value* items, int count) {
      this.stack = stack;
      this.serial = serial;
      this.items = items;
      Count = count;
    }

    public int Count { get; }

    /// <summary>A copy, which may be kept. Copying a list makes garbage, and AsList() does not.</summary>
    public Value this[int index] => Value.Read(At(index));

    public double AsNumber(int index) => At(index, SpellType.Number)->number;
    public bool AsBool(int index) => At(index, SpellType.Bool)->id != 0;
    public Vec3 AsVec3(int index) => At(index, SpellType.Vec3)->vector;
    public ulong AsEntity(int index) => At(index, SpellType.Entity)->id;
    public ulong AsCast(int index) => At(index, SpellType.Cast)->id;
    public Handle AsHandle(int index) => this[index].AsHandle();

    public string AsString(int index) {
      spell_value* value = At(index, SpellType.String);
      return Utf8.Read(value->text, value->count, value->id);
    }

    public ValueList AsList(int index) {
      spell_value* list = At(index);
      if ((list->type & SpellType.List) == 0) throw Value.WrongType(list->type, SpellType.List);
      return new ValueList(stack, serial, list->items, (int)list->count);
    }

    spell_value* At(int index) {
      if (index < 0 || index >= Count) throw new ArgumentOutOfRangeException(nameof(index));
      if (!stack.IsRunning(serial)) throw new InvalidOperationException("the callback that got these has returned");
      return items + index;
    }

    spell_value* At(int index, SpellType wanted) {
      spell_value* value = At(index);
      if (value->type != wanted) throw Value.WrongType(value->type, wanted);
      return value;
    }
  }

  /// <summary>On whose behalf a callback runs: a copy of spell_context.</summary>
  public struct Context {
    public readonly ulong Cast, Caster, Target, HostValue, Tick;
    public readonly string Spell, Op;

    /// <summary>The exact instant, in flicks.</summary>
    public readonly long Time;

    /// <summary>Names this call of an op, and is the same when a rollback simulates it again.</summary>
    public readonly ulong Key;

    /// <summary>For an op that returns a handle: its id, for World.HandleEnded().</summary>
    public readonly ulong Handle;

    internal unsafe Context(spell_context* context) {
      Cast = context->cast;
      Caster = context->caster;
      Target = context->target;
      HostValue = context->host_value;
      Tick = context->tick;
      Spell = Utf8.Read(context->spell);
      Op = Utf8.Read(context->op);
      Time = context->time;
      Key = context->key;
      Handle = context->handle;
    }
  }

  /// <summary>A thing to end: the Handle or the Entity, whichever its op returns.</summary>
  public struct ReleaseArgs {
    public readonly string Op;
    public readonly Handle Handle;
    public readonly ulong Entity;
    public readonly ReleaseReason Reason;

    internal unsafe ReleaseArgs(spell_release_args* args) {
      Op = Utf8.Read(args->op);
      Handle = args->handle;
      Entity = args->entity;
      Reason = args->reason;
    }
  }
}
