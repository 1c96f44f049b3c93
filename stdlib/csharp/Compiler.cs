using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace SpellVM {
  /// <summary>Makes one pack: add files in any order, then compile. It needs libspellvm-compiler.</summary>
  public sealed unsafe class Compiler : IDisposable {
    readonly CompilerHandle handle;

    public Compiler() {
      Check(Native.spell_compiler_create(out handle));
    }

    public void Dispose() => handle.Dispose();

    /// <summary>The diagnostics as one text for people, with source lines and carets.</summary>
    public string Report {
      get {
        string report = Utf8.Decode(Native.spell_compiler_report(handle));
        GC.KeepAlive(this);  // The compiler holds what was being read.
        return report;
      }
    }

    /// <summary>Diagnostics show the file's name, which also names a spell that has no "name".</summary>
    public void AddSpell(string file, string json) {
      byte[] bytes = Encoding.UTF8.GetBytes(json);
      Check(Native.spell_compiler_add_spell(handle, Utf8.Encode(file), bytes, (UIntPtr)bytes.Length));
    }

    public void AddHost(string file, string json) {
      byte[] bytes = Encoding.UTF8.GetBytes(json);
      Check(Native.spell_compiler_add_host(handle, Utf8.Encode(file), bytes, (UIntPtr)bytes.Length));
    }

    /// <summary>A spell, a host file or a tuning table, as its name says.</summary>
    public void AddFile(string path) => Check(Native.spell_compiler_add_file(handle, Utf8.Encode(path)));

    /// <summary>All that `spellvm build` would find in and below a folder.</summary>
    public void AddFolder(string path) => Check(Native.spell_compiler_add_folder(handle, Utf8.Encode(path)));

    /// <summary>A file of an archive. One that AddFolder() would pass over is ignored.</summary>
    public void AddContents(string file, byte[] bytes) =>
        Check(Native.spell_compiler_add_contents(handle, Utf8.Encode(file), bytes, (UIntPtr)bytes.Length));

    /// <summary>A file, folder or pack of spells that yours may extend or cast, and that are not packed.</summary>
    public void AddReference(string path) => Check(Native.spell_compiler_add_reference(handle, Utf8.Encode(path)));

    public void AddReference(string file, byte[] bytes) =>
        Check(Native.spell_compiler_add_reference_contents(handle, Utf8.Encode(file), bytes, (UIntPtr)bytes.Length));

    /// <summary>Gives the bytes of a pack. If there are errors, it throws a SpellException with the report.</summary>
    public byte[] Compile() {
      Status status = Native.spell_compile(handle, out IntPtr pack, out UIntPtr size);
      if (status == Status.Failed) throw new SpellException(status, Report);
      Check(status);
      var bytes = new byte[(long)size];
      Marshal.Copy(pack, bytes, 0, bytes.Length);
      GC.KeepAlive(this);
      return bytes;
    }

    /// <summary>After Compile(): its errors, warnings and notes.</summary>
    public List<Diagnostic> Diagnostics() {
      var all = new List<Diagnostic>();
      spell_diagnostic* next;
      while ((next = Native.spell_compiler_diagnostic(handle, (uint)all.Count)) != null) all.Add(new Diagnostic(next));
      GC.KeepAlive(this);
      return all;
    }

    // A file that cannot be read is one of the errors that Compile() reports.
    static void Check(Status status) {
      if (status == Status.Invalid) throw new SpellException(status, "nothing can be added after Compile()");
      if (status != Status.Ok && status != Status.IOError) throw new SpellException(status, "");
    }
  }

  /// <summary>A finding of the compiler. Lines and columns count from 1, and in characters.</summary>
  public struct Diagnostic {
    public readonly string File, Code, Message, Hint;
    public readonly int Line, Column, Length;
    public readonly Severity Severity;

    internal unsafe Diagnostic(spell_diagnostic* found) {
      File = Utf8.Decode(found->file);
      Code = Utf8.Decode(found->code);
      Message = Utf8.Decode(found->message);
      Hint = Utf8.Decode(found->hint);
      Line = (int)found->line;
      Column = (int)found->column;
      Length = (int)found->length;
      Severity = found->severity;
    }
  }
}
