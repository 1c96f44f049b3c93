// Casts the fireball from C#. Its one argument is the pack that `spellvm build fireball.json` wrote.
using System;
using System.IO;
using SpellVM;

static class Fireball {
  static ulong PlaySfx(Call call, Engine.PlaySfxArgs args) {
    Console.WriteLine($"tick {call.Context.Tick}: play {args.Path}");
    return 0;
  }

  static ulong SpawnFx(Call call, Engine.SpawnFxArgs args) {
    Console.WriteLine($"tick {call.Context.Tick}: show {args.Model}");
    return 0;
  }

  static double DealDamage(Call call, Engine.DealDamageArgs args) {
    var blow = new Engine.IncomingDamageEvent { Amount = args.Amount, Source = call.Caster, Kind = args.Kind };
    blow.Send(call.World, args.Target);
    Console.WriteLine($"tick {call.Context.Tick}: entity {args.Target} takes {blow.Amount} damage");
    return blow.Amount;
  }

  static Vec3 Position(Call call, Engine.PositionArgs args) => new Vec3(0, 0, 0);

  static void Main(string[] args) {
    using (var world = new World()) {
      world.Listen(NoticeKinds.Error, notice => Console.Error.WriteLine(notice.Text));
      new Engine { PlaySfx = PlaySfx, SpawnFx = SpawnFx, DealDamage = DealDamage, Position = Position }.Bind(world);
      world.LoadPack(File.ReadAllBytes(args[0]));

      ulong cast = world.Cast(new Request("fireball", caster: 1, target: 2));
      while (world.IsLive(cast)) world.Tick(1.0 / 60);
    }
  }
}
