// What a game tells a world: casts, cancels, events and removals, at once or queued for the next tick.
using System;

namespace SpellVM {
  /// <summary>A cast that the game wants, or asks about.</summary>
  public struct Request {
    public Name Spell;
    public ulong Caster, Target;
    public Vec3 Point;

    /// <summary>Those that differ from the spell's defaults, or null.</summary>
    public Field[] Params;

    /// <summary>Yours: every callback of this cast and its descendants can read it.</summary>
    public ulong HostValue;

    public bool IgnoreCooldown;

    /// <summary>For a question: whether other spells' handlers have no say.</summary>
    public bool Unmodified;

    public Request(Name spell, ulong caster = 0, ulong target = 0) : this() {
      Spell = spell;
      Caster = caster;
      Target = target;
    }

    internal unsafe spell_request Write(Scratch scratch) {
      Native.spell_request_init(out spell_request request, (UIntPtr)sizeof(spell_request));
      request.spell = Spell.Hash;
      request.caster = Caster;
      request.target = Target;
      request.point = Point;
      request.param_count = (uint)(Params?.Length ?? 0);
      request.@params = Field.WriteAll(Params, (int)request.param_count, scratch);
      request.host_value = HostValue;
      request.ignore_cooldown = IgnoreCooldown ? 1U : 0U;
      request.unmodified = Unmodified ? 1U : 0U;
      return request;
    }
  }

  public sealed unsafe partial class World {
    /// <summary>Gives the cast's id, and throws if it is refused.</summary>
    public ulong Cast(Request request) {
      Check(TryCast(request, out ulong cast));
      return cast;
    }

    /// <summary>Gives Status.Ok, or why the cast was refused.</summary>
    public Status TryCast(Request request, out ulong cast) {
      using (var scratch = Scratch.Begin()) {
        spell_request written = request.Write(scratch);
        return CheckAttempt(Native.spell_cast(handle, &written, out cast));
      }
    }

    /// <summary>The listener hears if it is refused.</summary>
    public void QueueCast(Request request) {
      using (var scratch = Scratch.Begin()) {
        spell_request written = request.Write(scratch);
        Check(Native.spell_queue_cast(handle, &written));
      }
    }

    /// <summary>False if the cast had ended.</summary>
    public bool Cancel(ulong cast) => CheckFound(Native.spell_cancel(handle, cast));
    public void QueueCancel(ulong cast) => Check(Native.spell_queue_cancel(handle, cast));

    public void CancelTagged(ulong owner, Name tag) => Check(Native.spell_cancel_tagged(handle, owner, tag.Hash));
    public void QueueCancelTagged(ulong owner, Name tag) =>
        Check(Native.spell_queue_cancel_tagged(handle, owner, tag.Hash));

    public void SetCooldown(ulong caster, Name spell, double seconds) =>
        Check(Native.spell_set_cooldown(handle, caster, spell.Hash, seconds));

    /// <summary>The game's own rate for the clocks of the casts that an entity owns: 0 freezes them.</summary>
    public void SetTimeRate(ulong entity, double rate) => Check(Native.spell_set_time_rate(handle, entity, rate));
    public void QueueSetTimeRate(ulong entity, double rate) =>
        Check(Native.spell_queue_set_time_rate(handle, entity, rate));

    /// <summary>Runs the event's handlers, and writes what they changed back to the fields.</summary>
    public void Send(Name name, ulong from, params Field[] fields) => Send(name, from, fields, fields?.Length ?? 0);

    /// <summary>The same, with the first fields of an array.</summary>
    public void Send(Name name, ulong from, Field[] fields, int count) {
      using (var scratch = Scratch.Begin()) {
        spell_field* before = Field.WriteAll(fields, count, scratch);
        var after = (spell_field*)scratch.Allocate((uint)count, sizeof(spell_field));
        for (int i = 0; i < count; ++i) after[i] = before[i];
        Status status = Native.spell_send(handle, name.Hash, from, after, (uint)count);
        for (int i = 0; i < count; ++i) {
          spell_value* value = &after[i].value;
          // Reading a string or a list that has not changed would only make garbage.
          bool hasContents = value->text != null || value->items != null;
          bool isSame = hasContents && value->text == before[i].value.text && value->items == before[i].value.items;
          if (!isSame) fields[i].Value = Value.Read(value);
        }
        Check(status);
      }
    }

    public void QueueSend(Name name, ulong from, params Field[] fields) =>
        QueueSend(name, from, fields, fields?.Length ?? 0);

    public void QueueSend(Name name, ulong from, Field[] fields, int count) {
      using (var scratch = Scratch.Begin()) {
        Check(Native.spell_queue_send(handle, name.Hash, from, Field.WriteAll(fields, count, scratch), (uint)count));
      }
    }

    public void EntityRemoved(ulong entity) => Check(Native.spell_entity_removed(handle, entity));
    public void QueueEntityRemoved(ulong entity) => Check(Native.spell_queue_entity_removed(handle, entity));

    /// <summary>Reports that a sound, effect or modifier has ended by itself, so it will not be released.</summary>
    public void HandleEnded(ulong id) => Check(Native.spell_handle_ended(handle, id));

    /// <summary>Adds a spell that only waits. Cast it, then act in its name with Perform() and Finish().</summary>
    public void DefineNative(string spell) => Check(Native.spell_define_native(handle, Utf8.Encode(spell)));

    /// <summary>Calls a bound op or query as a step of the cast would, so the cast owns what it makes.</summary>
    public Value Perform(ulong cast, Name op, params Field[] args) {
      using (var scratch = Scratch.Begin()) {
        var result = new spell_value();
        spell_field* written = Field.WriteAll(args, args.Length, scratch);
        Check(Native.spell_perform(handle, cast, op.Hash, written, (uint)args.Length, &result));
        return Copy(&result);
      }
    }

    /// <summary>Releases one of the cast's things, a handle or an entity, now.</summary>
    public void Stop(ulong cast, Value thing) {
      using (var scratch = Scratch.Begin()) {
        spell_value written = thing.Write(scratch);
        Check(Native.spell_stop(handle, cast, &written));
      }
    }

    /// <summary>False if the cast had ended.</summary>
    public bool Finish(ulong cast) => CheckFound(Native.spell_finish(handle, cast));

    /// <summary>Reads a value whose text or items lie in the world.</summary>
    Value Copy(spell_value* value) {
      Value copy = Value.Read(value);
      GC.KeepAlive(this);
      return copy;
    }
  }
}
