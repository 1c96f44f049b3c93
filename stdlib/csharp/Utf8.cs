using System;
using System.Collections.Generic;
using System.Text;

namespace SpellVM {
  /// <summary>Text to and from C.</summary>
  static unsafe class Utf8 {
    const int MostRemembered = 16384;
    const int LongestRemembered = 1024;

    // The VM knows each string by its hash. Remembering them so is what spares a warm tick any garbage.
    [ThreadStatic] static Dictionary<ulong, string> remembered;

    /// <summary>Gives the bytes of a name or a path, and a zero.</summary>
    public static byte[] Encode(string text) {
      if (text == null) throw new ArgumentNullException(nameof(text));
      return Encoding.UTF8.GetBytes(text + "\0");
    }

    /// <summary>Reads a text that is unlikely to come again.</summary>
    public static string Decode(byte* text, uint length) =>
        length == 0 ? "" : Encoding.UTF8.GetString(text, (int)length);

    public static string Decode(IntPtr text) => Decode((byte*)text, LengthOf((byte*)text));

    public static string Read(IntPtr text) =>
        Read((byte*)text, LengthOf((byte*)text), Native.spell_name_of((byte*)text));

    public static string Read(spell_string text) => Read(text.text, text.length, text.hash);

    public static string Read(byte* text, uint length, ulong hash) {
      if (hash == 0 || length > LongestRemembered) return Decode(text, length);
      var known = remembered ?? (remembered = new Dictionary<ulong, string>());
      if (known.TryGetValue(hash, out string found)) return found;
      if (known.Count == MostRemembered) known.Clear();
      return known[hash] = Decode(text, length);
    }

    public static string[] ReadAll(spell_string* texts, uint count) {
      var all = new string[count];
      for (int i = 0; i < count; ++i) all[i] = Read(texts[i]);
      return all;
    }

    static uint LengthOf(byte* text) {
      uint length = 0;
      while (text != null && text[length] != 0) ++length;
      return length;
    }
  }
}
