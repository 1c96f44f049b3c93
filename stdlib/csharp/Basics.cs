// The small types. Entities and casts have none: their ids are plain ulongs, and 0 is `none`.
using System;

namespace SpellVM {
  public static class Library {
    /// <summary>Exact time is a count of flicks.</summary>
    public const long FlicksPerSecond = 705600000;

    /// <summary>The release of the native library.</summary>
    public static string Version => Utf8.Decode(Native.spell_version());

    /// <summary>Peers with the same one, and the same packs, have the same checksums.</summary>
    public static uint SimulationVersion => Native.spell_simulation_version();

    /// <summary>A short, fixed word such as "busy" or, for a refusal, "cooldown".</summary>
    public static string Word(this Status status) => Utf8.Read(Native.spell_status_name(status));

    public static bool IsRefusal(this Status status) => status >= Status.RefusedOwner;
  }

  /// <summary>A call failed, or Cast() was refused.</summary>
  public class SpellException : Exception {
    public SpellException(Status status, string message) : base(message == "" ? status.Word() : message) {
      Status = status;
    }

    public Status Status { get; }
  }

  /// <summary>The id of a spell, param, tag, event, field or op. A string converts to one by hashing.</summary>
  public struct Name : IEquatable<Name> {
    public readonly ulong Hash;

    public Name(ulong hash) {
      Hash = hash;
    }

    public static unsafe implicit operator Name(string text) {
      using (var scratch = Scratch.Begin()) return new Name(Native.spell_name_of((byte*)scratch.Write(text)));
    }

    public bool Equals(Name other) => Hash == other.Hash;
    public override bool Equals(object other) => other is Name && Equals((Name)other);
    public override int GetHashCode() => Hash.GetHashCode();
  }

  public struct Vec3 {
    public double X, Y, Z;

    public Vec3(double x, double y, double z) {
      X = x;
      Y = y;
      Z = z;
    }

    public override string ToString() => FormattableString.Invariant($"[{X}, {Y}, {Z}]");
  }

  /// <summary>A sound, effect or modifier. HostValue is what its op returned, or 0 once it has ended.</summary>
  public struct Handle {
    public readonly ulong Id, HostValue;

    public Handle(ulong id, ulong hostValue = 0) {
      Id = id;
      HostValue = hostValue;
    }
  }

  /// <summary>A place in a spell's source. File is empty if there is none.</summary>
  public struct Location {
    public readonly string File, Function;
    public readonly int Line, Column;

    internal Location(spell_location place) {
      File = Utf8.Read(place.file);
      Function = Utf8.Read(place.function);
      Line = (int)place.line;
      Column = (int)place.column;
    }

    internal static unsafe Location[] ReadAll(spell_location* places, uint count) {
      var all = count == 0 ? Array.Empty<Location>() : new Location[count];
      for (int i = 0; i < count; ++i) all[i] = new Location(places[i]);
      return all;
    }

    public override string ToString() => $"{File}:{Line}:{Column}";
  }
}
