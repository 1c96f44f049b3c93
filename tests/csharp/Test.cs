using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using SpellVM;

// A small game, and a world for it.
abstract class Test : IDisposable {
  protected const ulong Hero = 1, Ogre = 2, Troll = 3, Ghost = 4;
  protected const string SlowBlow =
      "[{'op': 'loop_sfx', 'path': 'hum'}, {'op': 'wait', 'seconds': 1}, {'op': 'deal_damage', 'amount': 5}]";

  protected readonly World World;
  protected readonly List<Notice> Notices = new List<Notice>();
  protected readonly List<ulong> Victims = new List<ulong>();
  protected readonly List<string> Released = new List<string>();
  protected Action<Call, ulong> OnDamage = (call, target) => { };
  protected Action OnRelease = () => { };

  protected Test() {
    World = new World(new Config {
      AllowUnboundCosmetics = true,
      Alive = (call, entity) => entity != Ghost,
      Release = (call, args) => {
        Released.Add($"{args.Op} {args.Handle.HostValue + args.Entity} {args.Reason}");
        OnRelease();
      },
    });
    World.Listen(NoticeKinds.Usual, Notices.Add);
    new Engine {
      LoopSfx = (call, args) => (ulong)args.Path.Length,
      Stat = (call, args) => 15,
      DealDamage = (call, args) => {
        OnDamage(call, args.Target);
        Victims.Add(args.Target);
        return args.Amount;
      },
    }.Bind(World);
  }

  void IDisposable.Dispose() => World.Dispose();

  protected IEnumerable<Notice> Heard(NoticeKinds kind) => Notices.Where(notice => notice.Kind == kind);
  protected IEnumerable<Outcome> Outcomes => Heard(NoticeKinds.End).Select(notice => notice.Outcome);

  // The JSON has single quotes, to spare the escapes.
  protected static byte[] Compile(string name, string json) {
    using (var compiler = new Compiler()) {
      compiler.AddSpell(name + ".json", json.Replace('\'', '"'));
      return compiler.Compile();
    }
  }

  protected static byte[] CompileFiles(string folder, params string[] names) {
    using (var compiler = new Compiler()) {
      foreach (string name in names) compiler.AddFile(Path.Combine(Runner.Checkout, folder, name + ".json"));
      return compiler.Compile();
    }
  }

  protected void Load(string name, string json) => World.LoadPack(Compile(name, json));
  protected ulong Cast(string spell, ulong target = Ogre) => World.Cast(new Request(spell, Hero, target));
}
