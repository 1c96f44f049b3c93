using System;
using System.Collections.Generic;
using System.Globalization;

namespace SpellVM {
  /// <summary>A value of any type. It is a copy, so it may be kept. Reading it as another type throws.</summary>
  public struct Value {
    readonly Vec3 vector;  // A number is its X.
    readonly Handle ids;  // A bool, an entity or a cast is its Id.
    readonly object contents;  // This is a string's text, or a list's items.

    Value(SpellType type, Vec3 vector = default(Vec3), Handle ids = default(Handle), object contents = null) {
      Type = type;
      this.vector = vector;
      this.ids = ids;
      this.contents = contents;
    }

    public SpellType Type { get; }
    public bool IsList => (Type & SpellType.List) != 0;

    public static Value Number(double number) => new Value(SpellType.Number, new Vec3(number, 0, 0));
    public static Value Bool(bool truth) => new Value(SpellType.Bool, ids: new Handle(truth ? 1UL : 0UL));
    public static Value String(string text) => new Value(SpellType.String, contents: text ?? "");
    public static Value Vec3(Vec3 vector) => new Value(SpellType.Vec3, vector);
    public static Value Entity(ulong entity) => new Value(SpellType.Entity, ids: new Handle(entity));
    public static Value Handle(Handle handle) => new Value(SpellType.Handle, ids: handle);
    public static Value Cast(ulong cast) => new Value(SpellType.Cast, ids: new Handle(cast));

    /// <summary>The items are not copied, so a game can use one list again and again. Null is empty.</summary>
    public static Value List(SpellType itemType, IReadOnlyList<Value> items) =>
        new Value(SpellType.List | itemType, contents: items ?? Array.Empty<Value>());

    // An entity has no conversion, since its id would be taken for a number.
    public static implicit operator Value(double number) => Number(number);
    public static implicit operator Value(bool truth) => Bool(truth);
    public static implicit operator Value(string text) => String(text);
    public static implicit operator Value(Vec3 vector) => Vec3(vector);

    public double AsNumber() => As(SpellType.Number).vector.X;
    public bool AsBool() => As(SpellType.Bool).ids.Id != 0;
    public string AsString() => (string)As(SpellType.String).contents;
    public Vec3 AsVec3() => As(SpellType.Vec3).vector;
    public ulong AsEntity() => As(SpellType.Entity).ids.Id;
    public Handle AsHandle() => As(SpellType.Handle).ids;
    public ulong AsCast() => As(SpellType.Cast).ids.Id;
    public IReadOnlyList<Value> AsList() => (IReadOnlyList<Value>)As(IsList ? Type : SpellType.List).contents;

    public override string ToString() {
      if (IsList) return "[" + string.Join(", ", AsList()) + "]";
      if (Type == SpellType.Nothing) return "";
      if (Type == SpellType.Number) return AsNumber().ToString(CultureInfo.InvariantCulture);
      if (Type == SpellType.Bool) return AsBool() ? "true" : "false";
      if (Type == SpellType.String) return AsString();
      if (Type == SpellType.Vec3) return vector.ToString();
      return Type.ToString().ToLowerInvariant() + " " + ids.Id;
    }

    Value As(SpellType wanted) => Type == wanted ? this : throw WrongType(Type, wanted);

    internal static Exception WrongType(SpellType type, SpellType wanted) {
      string name = type > SpellType.List ? "List of " + (type & ~SpellType.List) : type.ToString();
      return new InvalidCastException($"the value's type is {name}, not {wanted}");
    }

    internal static unsafe Value Read(spell_value* value) {
      if ((value->type & SpellType.List) != 0) {
        var items = value->count == 0 ? Array.Empty<Value>() : new Value[value->count];
        for (int i = 0; i < items.Length; ++i) items[i] = Read(value->items + i);
        return new Value(value->type, contents: items);
      }
      if (value->type == SpellType.Number) return Number(value->number);
      if (value->type == SpellType.String) return String(Utf8.Read(value->text, value->count, value->id));
      return new Value(value->type, value->vector, new Handle(value->id, value->host_value));
    }

    /// <summary>Gives the form that C takes, which is valid as long as the scratch memory.</summary>
    internal unsafe spell_value Write(Scratch scratch) {
      var value = new spell_value { type = Type, id = ids.Id, host_value = ids.HostValue };
      if (Type == SpellType.Number) value.number = vector.X;
      if (Type == SpellType.Vec3) value.vector = vector;
      if (Type == SpellType.String) value.text = scratch.Write(AsString(), out value.count);
      if (!IsList) return value;

      var items = AsList();
      value.count = (uint)items.Count;
      value.items = (spell_value*)scratch.Allocate(value.count, sizeof(spell_value));
      for (int i = 0; i < value.count; ++i) {
        if (items[i].IsList) throw new ArgumentException("a list cannot hold lists");
        value.items[i] = items[i].Write(scratch);
      }
      return value;
    }
  }

  /// <summary>A param of a cast, a field of an event or an argument of an op.</summary>
  public struct Field {
    public Name Name;
    public Value Value;

    public Field(Name name, Value value) {
      Name = name;
      Value = value;
    }

    internal static unsafe spell_field* WriteAll(Field[] fields, int count, Scratch scratch) {
      if (count < 0 || count > (fields?.Length ?? 0)) throw new ArgumentOutOfRangeException(nameof(count));
      var all = (spell_field*)scratch.Allocate((uint)count, sizeof(spell_field));
      for (int i = 0; i < count; ++i) {
        all[i] = new spell_field { name = fields[i].Name.Hash, value = fields[i].Value.Write(scratch) };
      }
      return all;
    }
  }

  /// <summary>A value with the text of its name.</summary>
  public struct Argument {
    public string Name;
    public Value Value;

    internal static unsafe Argument[] ReadAll(spell_argument* arguments, uint count) {
      var all = count == 0 ? Array.Empty<Argument>() : new Argument[count];
      for (int i = 0; i < count; ++i) {
        all[i] = new Argument { Name = Utf8.Read(arguments[i].name), Value = Value.Read(&arguments[i].value) };
      }
      return all;
    }
  }
}
