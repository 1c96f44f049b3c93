// The owners of the C objects. Each frees its object when it is disposed of or collected, and never during a call.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace SpellVM {
  abstract class OwnedHandle : SafeHandle {
    protected OwnedHandle() : base(IntPtr.Zero, true) { }

    public override bool IsInvalid => handle == IntPtr.Zero;

    protected abstract void Free();

    protected override bool ReleaseHandle() {
      Free();
      return true;
    }
  }

  sealed class PackHandle : OwnedHandle {
    public PackHandle() { }

    protected override void Free() => Native.spell_pack_close(handle);
  }

  sealed class CompilerHandle : OwnedHandle {
    public CompilerHandle() { }

    protected override void Free() => Native.spell_compiler_destroy(handle);
  }

  sealed class SnapshotHandle : OwnedHandle {
    public WorldHandle World;

    public SnapshotHandle() { }

    protected override void Free() => World.DropSnapshot(handle);
  }

  sealed class WorldHandle : OwnedHandle {
    readonly List<GCHandle> userPointers = new List<GCHandle>();
    readonly List<IntPtr> droppedSnapshots = new List<IntPtr>();  // It is also the lock for itself and isDestroyed.
    bool isDestroyed;

    public WorldHandle() { }

    /// <summary>Frees the GCHandle once C has finished with it.</summary>
    public IntPtr Adopt(GCHandle user) {
      userPointers.Add(user);
      return GCHandle.ToIntPtr(user);
    }

    /// <summary>A finalizer runs on another thread than the world's, so the world frees the snapshot later.</summary>
    public void DropSnapshot(IntPtr snapshot) {
      lock (droppedSnapshots) {
        droppedSnapshots.Add(snapshot);
        if (isDestroyed) FreeDroppedSnapshots();
      }
    }

    public void FreeDroppedSnapshots() {
      lock (droppedSnapshots) {
        foreach (IntPtr snapshot in droppedSnapshots) Native.spell_snapshot_destroy(snapshot);
        droppedSnapshots.Clear();
      }
    }

    protected override void Free() {
      Native.spell_world_destroy(handle);
      foreach (GCHandle user in userPointers) user.Free();
      lock (droppedSnapshots) {
        isDestroyed = true;
        FreeDroppedSnapshots();
      }
    }
  }
}
