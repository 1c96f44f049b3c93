// What an ability bar, a buff bar, an AI or a debugger asks of a world. None of it changes the world.
using System;
using System.Collections.Generic;

namespace SpellVM {
  public sealed unsafe partial class World {
    public bool HasSpell(string spell) => CheckFound(Native.spell_find(handle, Utf8.Encode(spell), out ulong id));

    /// <summary>SpellType.Nothing if there is no such spell or param.</summary>
    public SpellType ParamType(Name spell, string param) {
      Status status = Native.spell_find_param(handle, spell.Hash, Utf8.Encode(param), out ulong id, out SpellType type);
      return CheckFound(status) ? type : SpellType.Nothing;
    }

    /// <summary>Null if no spell of that name is loaded.</summary>
    public SpellInfo Spell(Name spell) {
      spell_spell_info* found = Native.spell_loaded_spell(handle, spell.Hash);
      SpellInfo info = found == null ? null : new SpellInfo(found);
      GC.KeepAlive(this);
      return info;
    }

    public List<SpellInfo> Spells() {
      var all = new List<SpellInfo>();
      using (var visit = Temporary((call, info, _) => all.Add(new SpellInfo((spell_spell_info*)info)))) {
        Check(Native.spell_visit_spells(handle, Entries.Visit, visit.User));
      }
      return all;
    }

    /// <summary>Gives Status.Ok, or why the cast would be refused now.</summary>
    public Status CanCast(Request request) {
      using (var scratch = Scratch.Begin()) {
        spell_request written = request.Write(scratch);
        return CheckAttempt(Native.spell_can_cast(handle, &written));
      }
    }

    /// <summary>The same, with the reasons.</summary>
    public Refusal Explain(Request request) {
      using (var scratch = Scratch.Begin()) {
        spell_request written = request.Write(scratch);
        spell_refusal* reasons = null;
        Status status = Native.spell_explain(handle, &written, &reasons);
        var refusal = new Refusal(status, reasons);
        CheckAttempt(status);
        return refusal;
      }
    }

    /// <summary>One of the values or params that the cast would have, allowed or not; null if there is none.</summary>
    public Value? PreviewValue(Request request, Name name) {
      using (var scratch = Scratch.Begin()) {
        spell_request written = request.Write(scratch);
        var value = new spell_value();
        bool isFound = CheckFound(Native.spell_preview_value(handle, &written, name.Hash, &value));
        return isFound ? Copy(&value) : (Value?)null;
      }
    }

    /// <summary>The seconds of the cooldown that the cast would start, and how many charges it has.</summary>
    public double PreviewCooldown(Request request, out int charges) {
      using (var scratch = Scratch.Begin()) {
        spell_request written = request.Write(scratch);
        Check(Native.spell_preview_cooldown(handle, &written, out double seconds, out uint count));
        charges = (int)Math.Min(count, int.MaxValue);
        return seconds;
      }
    }

    /// <summary>The seconds until the caster's next charge of the spell is back.</summary>
    public double GetCooldown(ulong caster, Name spell) {
      Check(Native.spell_get_cooldown(handle, caster, spell.Hash, out double seconds));
      return seconds;
    }

    public Recharge GetRecharge(ulong caster, Name spell) {
      var recharge = new spell_recharge();
      Check(Native.spell_get_recharge(handle, caster, spell.Hash, &recharge));
      return new Recharge(recharge);
    }

    public bool IsLive(ulong cast) => CheckFound(Native.spell_cast_status(handle, cast));

    /// <summary>A var or param of a live cast, or of the one whose End notice is being heard.</summary>
    public Value GetVar(ulong cast, Name name) {
      var value = new spell_value();
      Check(Native.spell_get_var(handle, cast, name.Hash, &value));
      return Copy(&value);
    }

    /// <summary>One of a live cast's values, vars or params; null if there is no such cast or name.</summary>
    public Value? GetValue(ulong cast, Name name) {
      var value = new spell_value();
      return CheckFound(Native.spell_get_value(handle, cast, name.Hash, &value)) ? Copy(&value) : (Value?)null;
    }

    public int CountTagged(ulong owner, Name tag) {
      Check(Native.spell_count_tagged(handle, owner, tag.Hash, out uint count));
      return (int)count;
    }

    /// <summary>Null if the cast has ended.</summary>
    public CastInfo CastInfo(ulong cast) {
      List<CastInfo> found = CollectCasts(user => Native.spell_visit_cast(handle, cast, Entries.Visit, user));
      return found.Count == 0 ? null : found[0];
    }

    /// <summary>Every live cast, the oldest first.</summary>
    public List<CastInfo> Casts() => CollectCasts(user => Native.spell_visit_casts(handle, Entries.Visit, user));

    /// <summary>The live casts that an entity owns, the oldest first: all, or those with the tag.</summary>
    public List<CastInfo> CastsOf(ulong owner, Name tag = default(Name)) =>
        CollectCasts(user => Native.spell_visit_owned(handle, owner, tag.Hash, Entries.Visit, user));

    public WorldInfo Inspect() {
      var info = new WorldInfo(Native.spell_inspect(handle));
      GC.KeepAlive(this);
      return info;
    }

    public ulong InstructionsSpent(Name spell) {
      Check(Native.spell_instructions_spent(handle, spell.Hash, out ulong instructions));
      return instructions;
    }

    TemporaryCallback Temporary(Callback.Body body) => new TemporaryCallback(Callbacks, body);

    List<CastInfo> CollectCasts(Func<IntPtr, Status> visitWith) {
      var all = new List<CastInfo>();
      using (var visit = Temporary((call, info, _) => all.Add(new CastInfo((spell_cast_info*)info)))) {
        CheckFound(visitWith(visit.User));
      }
      return all;
    }
  }
}
