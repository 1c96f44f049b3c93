// Packs, and what they say of their spells and of the ops that those use.
using System;
using System.Collections.Generic;

namespace SpellVM {
  /// <summary>Compiled spells. Worlds and threads may share one, and it may be disposed of once loaded.</summary>
  public sealed unsafe class Pack : IDisposable {
    internal readonly PackHandle Handle;

    /// <summary>Reads what `spellvm build` or the Compiler wrote. Any bytes are safe to pass.</summary>
    public Pack(byte[] bytes) {
      byte* error = stackalloc byte[Native.MessageSize];
      error[0] = 0;
      Status status = Native.spell_pack_open(bytes, (UIntPtr)bytes.Length, IntPtr.Zero, out Handle, error);
      if (status != Status.Ok) throw new SpellException(status, Utf8.Decode((IntPtr)error));
    }

    public void Dispose() => Handle.Dispose();

    public List<SpellInfo> Spells() {
      var spells = new List<SpellInfo>();
      spell_spell_info* info;
      while ((info = Native.spell_pack_spell(Handle, (uint)spells.Count)) != null) spells.Add(new SpellInfo(info));
      GC.KeepAlive(this);  // The pack holds what was being read.
      return spells;
    }

    /// <summary>The ops and queries that its spells use.</summary>
    public List<Signature> Imports() {
      var imports = new List<Signature>();
      spell_signature* next;
      while ((next = Native.spell_pack_import(Handle, (uint)imports.Count)) != null) {
        imports.Add(new Signature(Utf8.Read(next->name), next->returns, next->flags,
                                  Parameter.ReadAll(next->parameters, next->parameter_count)));
      }
      GC.KeepAlive(this);
      return imports;
    }
  }

  /// <summary>What a compiled spell says of itself.</summary>
  public sealed class SpellInfo {
    internal unsafe SpellInfo(spell_spell_info* info) {
      Name = Utf8.Read(info->name);
      Description = Utf8.Read(info->description);
      Tags = Utf8.ReadAll(info->tags, info->tag_count);
      Owner = info->owner;
      Recast = info->recast;
      PerCaster = info->per_caster != 0;
      Params = Parameter.ReadAll(info->@params, info->param_count, info->param_descriptions);
      Values = Parameter.ReadAll(info->values, info->value_count);
      var meta = new Dictionary<string, Value>();
      foreach (Argument entry in Argument.ReadAll(info->meta, info->meta_count)) meta[entry.Name] = entry.Value;
      Meta = meta;
    }

    public string Name { get; }
    public string Description { get; }

    /// <summary>With its name.</summary>
    public IReadOnlyList<string> Tags { get; }

    public Owner Owner { get; }
    public Recast Recast { get; }
    public bool PerCaster { get; }
    public IReadOnlyList<Parameter> Params { get; }
    public IReadOnlyList<Parameter> Values { get; }
    public IReadOnlyDictionary<string, Value> Meta { get; }
  }

  /// <summary>A parameter of an op or query, or one of a spell's params or values.</summary>
  public sealed class Parameter {
    public Parameter(string name, SpellType type) {
      Name = name;
      Type = type;
    }

    /// <summary>With a default, for packs and saves that were built before the parameter was added.</summary>
    public Parameter(string name, Value defaultValue) : this(name, defaultValue.Type) {
      Default = defaultValue;
    }

    public string Name { get; }
    public SpellType Type { get; }
    public Value? Default { get; private set; }
    public string Description { get; private set; } = "";

    internal static unsafe Parameter[] ReadAll(spell_parameter* given, uint count, spell_string* descriptions = null) {
      var all = new Parameter[count];
      for (int i = 0; i < count; ++i) {
        all[i] = new Parameter(Utf8.Read(given[i].name), given[i].type);
        if (given[i].default_value != null) all[i].Default = Value.Read(given[i].default_value);
        if (descriptions != null) all[i].Description = Utf8.Read(descriptions[i]);
      }
      return all;
    }

    internal unsafe spell_parameter Write(Scratch scratch) {
      var parameter = new spell_parameter { name = scratch.Write(Name), type = Type };
      if (Default.HasValue) {
        parameter.default_value = (spell_value*)scratch.Allocate(1, sizeof(spell_value));
        *parameter.default_value = Default.Value.Write(scratch);
      }
      return parameter;
    }
  }

  /// <summary>An op or query, as its host file declares it.</summary>
  public sealed class Signature {
    public Signature(string name, SpellType returns, OpTraits traits, params Parameter[] parameters) {
      Name = name;
      Returns = returns;
      Traits = traits;
      Parameters = parameters;
    }

    public string Name { get; }
    public SpellType Returns { get; }
    public OpTraits Traits { get; }
    public IReadOnlyList<Parameter> Parameters { get; }

    internal unsafe spell_signature Write(Scratch scratch) {
      uint count = (uint)Parameters.Count;
      var parameters = (spell_parameter*)scratch.Allocate(count, sizeof(spell_parameter));
      for (int i = 0; i < count; ++i) parameters[i] = Parameters[i].Write(scratch);
      return new spell_signature {
        size = (uint)sizeof(spell_signature), name = scratch.Write(Name), parameters = parameters,
        parameter_count = count, returns = Returns, flags = Traits,
      };
    }
  }
}
