using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace SpellVM {
  /// <summary>
  /// Runs spells. Each method does what the C function of a like name does, and throws a SpellException if that fails.
  /// An exception in an op or query fails that one cast; from any other callback it fails nothing. Either way, the
  /// outermost call of the world throws it once its work is done, or an AggregateException if there were several.
  /// A world belongs to one thread at a time.
  /// </summary>
  public sealed unsafe partial class World : IDisposable {
    internal readonly CallbackStack Callbacks = new CallbackStack();
    readonly WorldHandle handle;
    readonly List<Callback> lastingCallbacks = new List<Callback>();  // C points to these, but only weakly.
    readonly Callback release, alive;
    bool aliveAnswer;

    public World(Config config = null) {
      config = config ?? new Config();
      Action<Call, ReleaseArgs> onRelease = config.Release;
      Func<Call, ulong, bool> isAlive = config.Alive;
      release = new Callback(Callbacks, (call, args, _) =>
          onRelease(new Call(this, call), new ReleaseArgs((spell_release_args*)args)));
      alive = new Callback(Callbacks, (call, args, _) => aliveAnswer = isAlive(new Call(this, call), *(ulong*)args));
      var engine = new spell_engine {
        size = (uint)sizeof(spell_engine),
        release = onRelease == null ? IntPtr.Zero : Entries.Release,
        alive = isAlive == null ? IntPtr.Zero : Entries.Alive,
      };
      handle = Create(config.Fields, engine, GCHandle.Alloc(this, GCHandleType.Weak));
    }

    /// <summary>
    /// Cancels every cast, with its clean-up, and frees the world. One that is only collected releases nothing.
    /// </summary>
    public void Dispose() {
      if (handle.IsClosed) return;
      if (!Callbacks.IsEmpty) throw new SpellException(Status.Busy, "a callback cannot dispose of its own world");
      Native.spell_world_close(handle);  // This comes first, so that the clean-up can still call the world.
      handle.Dispose();
      Callbacks.ThrowKept();
      GC.KeepAlive(this);
    }

    /// <summary>Cancels every cast, and refuses new ones, but leaves the world there to be looked at.</summary>
    public void Close() => Check(Native.spell_world_close(handle));

    /// <summary>Supplies an op or query for the packs and saves that are loaded from now on.</summary>
    public void Bind(Signature signature, OpCallback callback) {
      if (callback == null) throw new ArgumentNullException(nameof(callback));
      IntPtr user = Lasting((call, args, count) =>
          callback(new Call(this, call), new ValueList(Callbacks, Callbacks.Innermost, (spell_value*)args, count)));
      using (var scratch = Scratch.Begin()) {
        spell_signature written = signature.Write(scratch);
        Check(Native.spell_bind(handle, &written, Entries.Op, user));
      }
    }

    /// <summary>Sets the world's one listener; null removes it. Spells' errors go there, and nowhere else.</summary>
    public void Listen(NoticeKinds kinds, Action<Notice> listener) {
      IntPtr user = Lasting((call, notice, _) => listener(new Notice((spell_notice*)notice)));
      Check(Native.spell_listen(handle, kinds, listener == null ? IntPtr.Zero : Entries.Visit, user));
    }

    /// <summary>Adds the pack's spells, and replaces those with the same names: all of them or none.</summary>
    public void LoadPack(Pack pack) => Check(Native.spell_load_pack(handle, pack.Handle));

    public void LoadPack(byte[] bytes) {
      using (var pack = new Pack(bytes)) LoadPack(pack);
    }

    /// <summary>New casts of it are refused. False if there was nothing to take away or cancel.</summary>
    public bool Unload(Name spell, bool cancelRunning = false) =>
        CheckFound(Native.spell_unload(handle, spell.Hash, cancelRunning ? 1U : 0U));

    /// <summary>A hash of what the loaded spells do, for peers to compare.</summary>
    public ulong ContentHash() {
      Check(Native.spell_content_hash(handle, out ulong hash));
      return hash;
    }

    public void Tick(double seconds) {
      handle.FreeDroppedSnapshots();
      Check(Native.spell_tick(handle, seconds));
    }

    internal void OnRelease(IntPtr call, IntPtr args) => release.Run(call, args, 0);
    internal bool OnAlive(IntPtr call, IntPtr args) => alive.Run(call, args, 0) && aliveAnswer;

    internal void Check(Status status) {
      Callbacks.ThrowKept();
      if (status != Status.Ok) throw new SpellException(status, Utf8.Decode(Native.spell_last_error(handle)));
      GC.KeepAlive(this);  // Otherwise the world's callbacks could be collected in the middle of its last call.
    }

    /// <summary>The same, but NotFound gives false.</summary>
    bool CheckFound(Status status) {
      Check(status == Status.NotFound ? Status.Ok : status);
      return status == Status.Ok;
    }

    /// <summary>The same, but a refusal is given back.</summary>
    Status CheckAttempt(Status status) {
      Check(status.IsRefusal() ? Status.Ok : status);
      return status;
    }

    /// <summary>Gives a user pointer that is good for as long as the world.</summary>
    IntPtr Lasting(Callback.Body body) {
      if (handle.IsClosed) throw new ObjectDisposedException(nameof(World));
      var callback = new Callback(Callbacks, body);
      lastingCallbacks.Add(callback);
      return handle.Adopt(GCHandle.Alloc(callback, GCHandleType.Weak));
    }

    static WorldHandle Create(spell_config config, spell_engine engine, GCHandle user) {
      config.engine = &engine;
      config.user = GCHandle.ToIntPtr(user);
      byte* error = stackalloc byte[Native.MessageSize];
      error[0] = 0;
      Status status = Native.spell_world_create(&config, out WorldHandle created, error);
      if (status != Status.Ok) {
        user.Free();
        throw new SpellException(status, Utf8.Decode((IntPtr)error));
      }
      created.Adopt(user);
      return created;
    }
  }
}
