using System;
using System.Collections.Generic;
using System.Linq;
using SpellVM;

// Runs spells against the class that `spellvm bindings --csharp` wrote for tests/bindings/every_type.host.json.
class GeneratedTests : Test {
  readonly List<string> lines = new List<string>();
  readonly GameHost host;

  public GeneratedTests() {
    var pets = new List<ulong> { 3, 4 };
    var words = new Value[2];
    host = new GameHost {
      TakeAll = TakeAll,
      Mark = (call, args) => 77,
      Summon = (call, args) => (ulong)args.Power,
      Delete = (call, args) => lines.Add($"delete {args.Class} {args.Class_}"),
      Weight = (call, args) => 10 * args.Entity,
      IsOdd = (call, args) => args.Entity % 2 == 1,
      Title = (call, args) => "Ogre",
      Facing = (call, args) => new Vec3(0, 0, -1),
      Mount = (call, args) => args.Entity + 1,
      Pets = (call, args) => pets,
      SameHandle = (call, args) => args.Thing,
      SameCast = (call, args) => args.Which,
      Reversed = (call, args) => {
        words[0] = args.Words[1];
        words[1] = args.Words[0];
        return words;
      },
    };
  }

  void TakeAll(Call call, GameHost.TakeAllArgs args) {
    ulong second = args.Things.Count == 0 ? 0 : args.Things.AsHandle(1).HostValue;
    lines.Add($"{args.Flag} {args.Text} {args.Numbers[args.Numbers.Count - 1]} {Value.Number(args.Amount)} " +
              $"{args.Thing.HostValue} {second} {args.At} {args.Who}");
  }

  static byte[] Build(string name) => CompileFiles("tests/bindings", name, name + ".host");

  void Play(string name) {
    host.Bind(World);
    World.LoadPack(Build(name));
    Cast(name);
  }

  public void EveryTypeReachesACallbackAndComesBack() {
    Play("every_type");
    new GameHost.RangEvent().Send(World, Hero);
    Expect.Items(lines, "False given 7 8 77 77 [4, 5, 6] 2", "delete 1 2");
    Expect.Items(Heard(NoticeKinds.Log).Select(notice => notice.Value.ToString()),
                 "20", "true", "Ogre", "-1", "100", "40", "b", "true");
    Expect.Items(Released, "summon 9 Finished", "mark 77 Finished");
  }

  public void AnOlderPackGetsTheConstantDefaults() {
    Play("older");
    Expect.Items(lines, "True naïve \"1\" \\ ??/ \U0001F525 2.5 -0.1 0 0 [1, 2, 3] 2");
  }

  public void ASenderWritesBackWhatTheHandlersChanged() {
    Play("every_type");
    var haggled = GameHost.HaggledEvent.Defaults;
    haggled.At.X = 5;
    haggled.Seller = Ogre;
    haggled.Send(World, Hero);
    Expect.Equal($"{haggled.Price} {haggled.Word} {string.Join(" ", haggled.Extras)}", "15 thanks 4 15");
  }

  public void AListThatWasKeptCannotBeRead() {
    var kept = new ValueList();
    host.TakeAll = (call, args) => kept = args.Numbers;
    Play("older");
    Expect.Throws<InvalidOperationException>(() => kept.AsNumber(0));
  }

  public void AWarmTickMakesNoGarbage() {
    ulong calls = 0;
    using (var world = new World(new Config { Release = (call, args) => ++calls, Alive = (call, entity) => true })) {
      host.TakeAll = (call, args) => calls += (ulong)(args.Text.Length + args.Numbers.AsNumber(0));
      host.Shake = (call, args) => new Engine.IncomingDamageEvent { Kind = call.Context.Spell }.Send(world, Hero);
      host.Delete = (call, args) => ++calls;
      host.Bind(world);
      world.Listen(NoticeKinds.Start | NoticeKinds.End | NoticeKinds.Refused, notice => ++calls);
      world.LoadPack(Build("every_type"));
      Snapshot snapshot = world.TakeSnapshot();
      long garbage = 0;
      for (int tick = 0; tick < 200; ++tick) {
        long before = GC.GetAllocatedBytesForCurrentThread();
        world.Cast(new Request("every_type", Hero, Ogre));
        world.TryCast(new Request("absent"), out ulong none);
        new GameHost.RangEvent().Queue(world, Hero);
        world.Tick(1.0 / 60);
        world.TakeSnapshot(snapshot);
        if (tick >= 100) garbage += GC.GetAllocatedBytesForCurrentThread() - before;
      }
      Expect.Equal(garbage, 0);
      Expect.Equal(calls, 200UL * 18);
    }
  }
}
