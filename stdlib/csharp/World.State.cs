// Snapshots, checksums, saves, undo, recording and replay, as in state.h.
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace SpellVM {
  /// <summary>A copy of one world's state. Take it again and again: that makes no garbage.</summary>
  public sealed class Snapshot : IDisposable {
    internal readonly SnapshotHandle Handle;

    internal Snapshot(SnapshotHandle handle) {
      Handle = handle;
    }

    public void Dispose() => Handle.Dispose();
  }

  public sealed unsafe partial class World {
    public Snapshot TakeSnapshot(Snapshot reuse = null) {
      handle.FreeDroppedSnapshots();
      if (reuse == null) {
        Status status = Native.spell_snapshot_create(handle, out SnapshotHandle created);
        created.World = handle;
        Check(status);
        reuse = new Snapshot(created);
      }
      Check(Native.spell_snapshot_take(handle, reuse.Handle));
      return reuse;
    }

    public void Restore(Snapshot snapshot) => Check(Native.spell_snapshot_restore(handle, snapshot.Handle));

    public ulong Checksum() {
      Check(Native.spell_checksum(handle, out ulong checksum));
      return checksum;
    }

    /// <summary>Visits all that the live casts own, to see which sounds and effects should be playing.</summary>
    public void VisitThings(Action<Thing> visitor) {
      Callback.Body body = (call, data, _) => {
        var info = (spell_thing_info*)data;
        var thing = new Thing(info);
        visitor(thing);
        info->handle = new Handle(thing.HandleId, thing.HostValue);
      };
      using (var visit = Temporary(body)) Check(Native.spell_visit_things(handle, Entries.Visit, visit.User));
    }

    /// <summary>A lean save only names the loaded spells, so it is for a peer that has the same ones.</summary>
    public byte[] Save(bool lean = false) {
      byte[] save = null;
      using (var write = Temporary((call, bytes, size) => save = CopyBytes(bytes, size))) {
        Check(lean ? Native.spell_save_lean(handle, Entries.Write, write.User)
                   : Native.spell_save(handle, Entries.Write, write.User));
      }
      return save;
    }

    /// <summary>Replaces the whole state, or changes nothing. Bind the ops first.</summary>
    public void Load(byte[] save) => Check(Native.spell_load(handle, save, (UIntPtr)save.Length));

    public void Mark() => Check(Native.spell_mark(handle));

    /// <summary>
    /// Gives back each note that was remembered since the latest mark, the newest first, and restores the VM to that
    /// mark. False if there is none.
    /// </summary>
    public bool Undo(Action<byte[]> takeBack = null) {
      using (var undo = Temporary((call, bytes, size) => takeBack?.Invoke(CopyBytes(bytes, size)))) {
        return CheckFound(Native.spell_undo(handle, Entries.Undo, undo.User));
      }
    }

    /// <summary>The stream is flushed at each tick, and never closed. If it throws, the recording stops.</summary>
    public void RecordStart(Stream stream, uint checksumTicks = 60) {
      var buffer = new byte[4096];
      IntPtr user = Lasting((call, bytes, size) => {
        for (int done = 0; done < size; done += buffer.Length) {
          int count = Math.Min(size - done, buffer.Length);
          Marshal.Copy(bytes + done, buffer, 0, count);
          stream.Write(buffer, 0, count);
        }
        stream.Flush();
      });
      Check(Native.spell_record_start(handle, checksumTicks, Entries.Write, user));
    }

    public void RecordStop() => Check(Native.spell_record_stop(handle));

    /// <summary>Gives an entity a name for the timeline of a recording.</summary>
    public void NameEntity(ulong entity, string name) =>
        Check(Native.spell_name_entity(handle, entity, Utf8.Encode(name)));

    /// <summary>
    /// Runs a recording again, with no game, and gives the tick at which it ended. It throws if the replay differs.
    /// Set the two limits for a stranger's recording, which could otherwise lift its own guards.
    /// </summary>
    public static ulong Replay(byte[] recording, Action<Notice> listener = null, NoticeKinds kinds = NoticeKinds.All,
                               ulong mostWorldInstructions = 0, ulong mostWorldMemory = 0) {
      Native.spell_replay_config_init(out spell_replay_config config, (UIntPtr)sizeof(spell_replay_config));
      config.listener = listener == null ? IntPtr.Zero : Entries.Visit;
      config.kinds = kinds;
      config.most_world_instructions = mostWorldInstructions;
      config.most_world_memory = mostWorldMemory;
      byte* error = stackalloc byte[Native.MessageSize];
      error[0] = 0;
      var stack = new CallbackStack();
      Callback.Body body = (call, notice, _) => listener(new Notice((spell_notice*)notice));
      using (var listen = new TemporaryCallback(stack, body)) {
        config.user = listen.User;
        Status status = Native.spell_replay(recording, (UIntPtr)recording.Length, &config, out ulong tick, error);
        stack.ThrowKept();
        return status == Status.Ok ? tick : throw new SpellException(status, Utf8.Decode((IntPtr)error));
      }
    }

    static byte[] CopyBytes(IntPtr bytes, int size) {
      var copy = new byte[size];
      if (size > 0) Marshal.Copy(bytes, copy, 0, size);
      return copy;
    }
  }
}
