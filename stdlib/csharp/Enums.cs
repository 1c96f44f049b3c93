// The constants of the C headers, which say what each means.
using System;

namespace SpellVM {
  public enum Status {
    Ok, Invalid, NotFound, Busy, NoMemory, Unbound, Failed, IOError, WrongFile, CutOff, Damaged, NewerFile, OutOfStep,

    // Every status from here on says why a cast was refused.
    RefusedOwner = 100, RefusedRunning, RefusedCooldown, RefusedRequires, RefusedError, RefusedBlocked, RefusedLimit,
    RefusedUnknown, RefusedClosing,
  }

  /// <summary>A list's type is that of its items, with List added: <c>SpellType.List | SpellType.Entity</c>.</summary>
  public enum SpellType { Nothing, Number, Bool, String, Vec3, Entity, Handle, Cast, List }

  [Flags]
  public enum OpTraits { None = 0, Query = 1, Owned = 2, Cosmetic = 4 }

  [Flags]
  public enum NoticeKinds {
    None = 0, Start = 1 << 0, End = 1 << 1, Refused = 1 << 2, Log = 1 << 3, Error = 1 << 4, Pause = 1 << 5,

    // These trace all that the spells do, which slows every op.
    Op = 1 << 6, OpDone = 1 << 7, Release = 1 << 8, Name = 1 << 9, Rewind = 1 << 10,

    Usual = Op - 1, All = (Rewind << 1) - 1,
  }

  public enum Outcome { Finished, Cancelled, Failed }

  public enum ReleaseReason { Finished, Cancelled, Stopped }

  public enum Owner { Caster, Target, None }

  public enum Recast { Stack, Ignore, Restart, Signal, Refresh }

  public enum Severity { Error, Warning, Note }
}
