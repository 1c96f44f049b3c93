using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using SpellVM;

class WorldTests : Test {
  public WorldTests() {
    Load("blow", SlowBlow);
  }

  public void ACastRunsAndReleasesItsThings() {
    ulong cancelled = Cast("blow", Troll);
    Cast("blow");
    Expect.Items(new[] { World.Cancel(cancelled), World.Cancel(cancelled) }, true, false);
    World.Tick(1);
    Expect.Items(Victims, Ogre);
    Expect.Items(Released, "loop_sfx 3 Cancelled", "loop_sfx 3 Finished");
    Expect.Equal(World.CanCast(new Request("blow", Ghost)), Status.RefusedOwner);
  }

  public void AnExceptionFailsOneCastAndIsThrownAfterTheTick() {
    OnDamage = (call, target) => Expect.True(target != Ogre);
    Cast("blow");
    Cast("blow", Troll);
    Exception thrown = Expect.Throws<Exception>(() => World.Tick(1));
    Expect.True(thrown.StackTrace.Contains("Expect.Equal"));
    Expect.Items(Outcomes, Outcome.Failed, Outcome.Finished);
    Expect.Equal(Released.Count, 2);
    Notice error = Heard(NoticeKinds.Error).Single();
    Expect.True(error.Text.Contains(thrown.Message) && error.Stack[0].File == "blow.json");
    World.Tick(1);
  }

  public void AnExceptionInANestedCastSparesTheOuterOne() {
    Load("jab", "[{'op': 'deal_damage', 'amount': 1}]");
    OnDamage = (call, target) => Cast(target == Ogre ? "jab" : throw new IOException(), Troll);
    Expect.Throws<IOException>(() => Cast("jab"));
    Expect.Items(Outcomes, Outcome.Failed, Outcome.Finished);
  }

  public void DisposingReleasesAllAndLosesNoException() {
    OnRelease = () => throw new IOException(World.Inspect().Casts.ToString());
    Cast("blow");
    Cast("blow");
    Expect.Equal(Expect.Throws<AggregateException>(World.Dispose).InnerExceptions.OfType<IOException>().Count(), 2);
    Expect.Throws<ObjectDisposedException>(() => World.Tick(1));
  }

  public void MisuseIsAnException() {
    Expect.Equal(Expect.Throws<SpellException>(() => World.LoadPack(new byte[] { 1, 2 })).Status, Status.WrongFile);
    Exception unbound = Expect.Throws<SpellException>(() => Load("mend", "[{'op': 'heal', 'amount': 1}]"));
    Expect.True(unbound.Message.Contains("heal"));
    Expect.Equal(Expect.Throws<SpellException>(() => Cast("glow")).Status.Word(), "unknown");
    Expect.Throws<SpellException>(() => new World(new Config { Nesting = 0 }));
    Expect.Throws<InvalidCastException>(() => Value.Entity(1).AsNumber());

    var kept = new Call();
    OnDamage = (call, target) => (kept = call).World.Dispose();
    Cast("blow");
    Expect.Equal(Expect.Throws<SpellException>(() => World.Tick(1)).Status, Status.Busy);
    Expect.Throws<InvalidOperationException>(() => kept.Fail("too late"));
  }

  public void AForgottenWorldIsCollectedWithoutCallingTheGame() {
    int releases = 0;
    WeakReference forgotten = null;
    // Mono looks for references in every word of a stack, so the world is made on a thread that then ends.
    var thread = new Thread(() => {
      var world = new World(new Config { Release = (call, args) => ++releases });
      new Engine { LoopSfx = (call, args) => world.Inspect().Tick, DealDamage = (call, args) => 0 }.Bind(world);
      world.LoadPack(Compile("blow", SlowBlow));
      world.Cast(new Request("blow", Hero));
      world.TakeSnapshot();
      forgotten = new WeakReference(world);
    });
    thread.Start();
    thread.Join();
    Cast("blow");
    for (int tries = 0; tries < 100 && forgotten.IsAlive; ++tries) {
      Thread.Sleep(tries);
      GC.Collect();
      GC.WaitForPendingFinalizers();
    }
    World.Tick(1);
    Expect.True(!forgotten.IsAlive && releases == 0);
    Expect.Items(Victims, Ogre);
  }

  public void SnapshotsSavesAndUndoTurnTimeBack() {
    ulong cast = Cast("blow"), checksum = World.Checksum();
    byte[] save = World.Save();
    OnDamage = (call, target) => call.Remember(new byte[] { 7 });
    var notes = new List<byte>();
    using (Snapshot snapshot = World.TakeSnapshot()) {
      Action[] ways = { () => World.Restore(snapshot), () => World.Load(save), () => World.Undo(notes.AddRange) };
      foreach (Action turnBack in ways) {
        World.Mark();
        World.Tick(1);
        Expect.True(!World.IsLive(cast));
        turnBack();
        Expect.True(World.IsLive(cast) && World.Checksum() == checksum);
      }
    }
    Expect.Items(notes, (byte)7);
    Expect.True(!World.Undo());
  }

  public void AVisitorGivesAThingANewHostValue() {
    ulong cast = Cast("blow");
    World.VisitThings(thing => thing.HostValue = thing.Arguments[0].Value.AsString() == "hum" ? 9UL : 0UL);
    World.Cancel(cast);
    Expect.Items(Released, "loop_sfx 9 Cancelled");
  }

  public void ARecordingReplays() {
    var recording = new MemoryStream();
    World.RecordStart(recording);
    World.NameEntity(Ogre, "ögre");
    Cast("blow");
    World.Tick(1);
    World.RecordStop();
    var heard = new List<string>();
    Action<Notice> listener = notice => heard.Add(notice.Text + notice.Context.Op);
    Expect.Equal(World.Replay(recording.ToArray(), listener, NoticeKinds.Name | NoticeKinds.Op), 1UL);
    Expect.Items(heard, "ögre", "loop_sfx", "deal_damage");
    Expect.Throws<NotSupportedException>(() => World.RecordStart(new MemoryStream(new byte[0], writable: false)));
  }

  public void QueuedCommandsWaitForTheTick() {
    Load("wait", "[{'op': 'wait_for', 'event': 'interrupted'}]");
    ulong[] casts = new ulong[] { 5, 6, 7, 8 }.Select(caster => World.Cast(new Request("wait", caster))).ToArray();
    World.QueueCancel(casts[0]);
    World.QueueCancelTagged(6, "wait");
    World.QueueEntityRemoved(7);
    World.QueueSend("interrupted", 8);
    World.QueueCast(new Request("blow", Hero));
    Expect.Items(World.Casts().Select(info => info.Cast), casts);
    World.Tick(0);
    Expect.Items(Outcomes, Outcome.Cancelled, Outcome.Cancelled, Outcome.Cancelled, Outcome.Finished);
    Expect.Equal(World.CountTagged(Hero, "blow"), 1);
  }

  public void ANativeAbilityOwnsWhatItMakes() {
    World.DefineNative("ray");
    ulong cast = Cast("ray");
    World.Perform(cast, "loop_sfx", new Field("path", "hum"));
    World.Stop(cast, World.Perform(cast, "loop_sfx", new Field("path", new string('z', 100000))));
    World.HandleEnded(World.Perform(cast, "loop_sfx", new Field("path", "")).AsHandle().Id);
    Expect.True(World.Finish(cast));
    Expect.Items(Released, "loop_sfx 100000 Stopped", "loop_sfx 3 Finished");
  }

  public void UnloadingLeavesAStaleCastOrCancelsIt() {
    ulong cast = Cast("blow"), hash = World.ContentHash();
    byte[] lean = World.Save(lean: true);
    World.Load(lean);
    Expect.True(World.Unload("blow") && World.CastInfo(cast).IsStale && World.ContentHash() != hash);
    Expect.True(World.Unload("blow", cancelRunning: true) && !World.IsLive(cast) && !World.Unload("blow"));
    Expect.Equal(Expect.Throws<SpellException>(() => World.Load(lean)).Status, Status.NotFound);
  }

  public void AStrictWorldThatKeepsTheLatestOps() {
    using (var world = new World(new Config { Strict = true, KeepLatestOps = true, Release = (call, args) => { } })) {
      new Engine { SpawnFx = (call, args) => 0, MoveFx = (call, args) => { } }.Bind(world);
      world.LoadPack(Compile("orb", @"[{'op': 'spawn_fx', 'model': 'orb', 'at': [0, 0, 0], 'as': 'fx'},
                                       {'op': 'move_fx', 'fx': 'fx', 'to': [1, 2, 3]}, {'op': 'wait', 'seconds': 9}]"));
      world.Cast(new Request("orb", Hero));
      var latest = new List<LatestOp>();
      world.VisitThings(thing => latest.AddRange(thing.LatestOps));
      Expect.Items(latest.Select(each => $"{each.Op} {each.Arguments[1].Value}"), "move_fx [1, 2, 3]");
      new Engine.DamagedEvent().Send(world, Hero);
      Expect.Throws<SpellException>(() => world.Send("dammaged", Hero));
    }
  }

  public void TheCompilerGivesPlacesAndTakesReferences() {
    byte[] mod = System.Text.Encoding.UTF8.GetBytes("[\n{\"op\": \"cast\", \"spell\": \"stun\"}]");
    using (var compiler = new Compiler()) {
      compiler.AddContents("daze.json", mod);
      Expect.True(Expect.Throws<SpellException>(() => compiler.Compile()).Message.Contains("^"));
      Expect.Equal(compiler.Diagnostics().Single().Line, 2);
    }
    using (var compiler = new Compiler()) {
      compiler.AddContents("daze.json", mod);
      compiler.AddReference(Path.Combine(Runner.Checkout, "stdlib/spells"));
      using (var pack = new Pack(compiler.Compile())) Expect.Items(pack.Spells().Select(spell => spell.Name), "daze");
    }
  }
}
