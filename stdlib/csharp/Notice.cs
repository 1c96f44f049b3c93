namespace SpellVM {
  /// <summary>What the listener hears. It is a copy; notices.h says which fields each kind fills.</summary>
  public struct Notice {
    public readonly NoticeKinds Kind;
    public readonly Context Context;
    public readonly Outcome Outcome;
    public readonly Refusal Refusal;
    public readonly ReleaseReason Reason;
    public readonly bool MadeThing;
    public readonly string Text;
    public readonly Value Value;
    public readonly Argument[] Arguments;

    /// <summary>The innermost first.</summary>
    public readonly Location[] Stack;

    internal unsafe Notice(spell_notice* notice) {
      Kind = notice->kind;
      Context = new Context(notice->context);
      Outcome = notice->outcome;
      Refusal = new Refusal(notice->refusal, notice->reasons);
      Reason = notice->reason;
      MadeThing = notice->made_thing != 0;
      Text = Utf8.Decode(notice->text, notice->text_length);
      Value = notice->value == null ? default(Value) : Value.Read(notice->value);
      Arguments = Argument.ReadAll(notice->arguments, notice->argument_count);
      Stack = Location.ReadAll(notice->stack, notice->stack_count);
    }
  }

  /// <summary>Why a cast was refused, or Status.Ok if it was not.</summary>
  public struct Refusal {
    public readonly Status Status;

    /// <summary>The `reason` that `requires` or a handler gave. It may be empty.</summary>
    public readonly string Why;

    /// <summary>The spell whose handler refused it, or empty.</summary>
    public readonly string BlockedBy;

    /// <summary>That handler, the entry of `requires`, or the error.</summary>
    public readonly Location Place;

    internal unsafe Refusal(Status status, spell_refusal* reasons) {
      spell_refusal given = reasons == null ? default(spell_refusal) : *reasons;
      Status = status;
      Why = Utf8.Read(given.why);
      BlockedBy = Utf8.Read(given.blocked_by);
      Place = new Location(given.place);
    }
  }
}
