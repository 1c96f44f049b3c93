// How C calls the game. Every function that C points to is static, as IL2CPP demands, and finds its way by the user
// pointer. No exception leaves one.
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace SpellVM {
  /// <summary>IL2CPP looks for an attribute of this name, in any namespace.</summary>
  [AttributeUsage(AttributeTargets.Method)]
  sealed class MonoPInvokeCallbackAttribute : Attribute {
    public MonoPInvokeCallbackAttribute(Type delegateType) { }
  }

  /// <summary>The callbacks of one world that are in progress, and the exceptions that they have thrown.</summary>
  sealed class CallbackStack {
    readonly List<long> serials = new List<long>();  // Each callback gets a new number, so that a stale Call is known.
    readonly List<Exception> exceptions = new List<Exception>();
    long lastSerial;

    public bool IsEmpty => serials.Count == 0;
    public long Innermost => IsEmpty ? 0 : serials[serials.Count - 1];

    public bool IsRunning(long serial) => serial == Innermost || serials.Contains(serial);
    public void Enter() => serials.Add(++lastSerial);
    public void Leave() => serials.RemoveAt(serials.Count - 1);
    public void Keep(Exception exception) => exceptions.Add(exception);

    /// <summary>It waits for the outermost call, since an exception from one cast must not fail another.</summary>
    public void ThrowKept() {
      if (exceptions.Count == 0 || !IsEmpty) return;
      Exception[] all = exceptions.ToArray();
      exceptions.Clear();
      if (all.Length == 1) ExceptionDispatchInfo.Capture(all[0]).Throw();
      throw new AggregateException("several callbacks threw exceptions", all);
    }
  }

  /// <summary>What a user pointer leads to.</summary>
  sealed class Callback {
    /// <summary>It gets whichever of these the C function has: a spell_call, a pointer, and a count or size.</summary>
    public delegate void Body(IntPtr call, IntPtr data, int count);

    readonly CallbackStack stack;
    readonly Body body;

    public Callback(CallbackStack stack, Body body) {
      this.stack = stack;
      this.body = body;
    }

    /// <summary>Gives false if the body threw.</summary>
    public bool Run(IntPtr call, IntPtr data, long count) {
      stack.Enter();
      try {
        body(call, data, checked((int)count));
        return true;
      } catch (Exception exception) {
        stack.Keep(exception);
        string message = $"{exception.GetType().Name}: {exception.Message}";
        if (call != IntPtr.Zero) Native.spell_fail(call, Utf8.Encode(message));
        return false;
      } finally {
        stack.Leave();
      }
    }
  }

  /// <summary>A user pointer for the length of one call.</summary>
  struct TemporaryCallback : IDisposable {
    GCHandle handle;

    public TemporaryCallback(CallbackStack stack, Callback.Body body) {
      handle = GCHandle.Alloc(new Callback(stack, body));
    }

    public IntPtr User => GCHandle.ToIntPtr(handle);

    public void Dispose() => handle.Free();
  }

  /// <summary>The functions that C points to.</summary>
  static class Entries {
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void OpEntry(IntPtr user, IntPtr call, IntPtr args, uint count);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void ReleaseEntry(IntPtr user, IntPtr call, IntPtr args);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate int AliveEntry(IntPtr user, IntPtr call, IntPtr args);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void VisitEntry(IntPtr user, IntPtr info);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate int WriteEntry(IntPtr user, IntPtr bytes, UIntPtr size);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void UndoEntry(IntPtr user, IntPtr bytes, UIntPtr size);

    // A function pointer lasts only as long as its delegate.
    static readonly List<object> delegates = new List<object>();

    public static readonly IntPtr Op = PointerTo<OpEntry>(OnOp);
    public static readonly IntPtr Release = PointerTo<ReleaseEntry>(OnRelease);
    public static readonly IntPtr Alive = PointerTo<AliveEntry>(OnAlive);
    public static readonly IntPtr Visit = PointerTo<VisitEntry>(OnVisit);  // The listener has this form too.
    public static readonly IntPtr Write = PointerTo<WriteEntry>(OnWrite);
    public static readonly IntPtr Undo = PointerTo<UndoEntry>(OnUndo);

    static IntPtr PointerTo<TEntry>(TEntry entry) {
      delegates.Add(entry);
      return Marshal.GetFunctionPointerForDelegate(entry);
    }

    // A world's lasting user pointers are weak. So a world that nobody disposed of can be collected, and the game's
    // code is then not run on the finalizer's thread: this gives null.
    static object Target(IntPtr user) => GCHandle.FromIntPtr(user).Target;

    static bool Run(IntPtr user, IntPtr call, IntPtr data, long count) =>
        Target(user) is Callback callback && callback.Run(call, data, count);

    [MonoPInvokeCallback(typeof(OpEntry))]
    static void OnOp(IntPtr user, IntPtr call, IntPtr args, uint count) => Run(user, call, args, count);

    [MonoPInvokeCallback(typeof(ReleaseEntry))]
    static void OnRelease(IntPtr user, IntPtr call, IntPtr args) => (Target(user) as World)?.OnRelease(call, args);

    [MonoPInvokeCallback(typeof(AliveEntry))]
    static int OnAlive(IntPtr user, IntPtr call, IntPtr args) =>
        Target(user) is World world && world.OnAlive(call, args) ? 1 : 0;

    [MonoPInvokeCallback(typeof(VisitEntry))]
    static void OnVisit(IntPtr user, IntPtr info) => Run(user, IntPtr.Zero, info, 0);

    [MonoPInvokeCallback(typeof(WriteEntry))]
    static int OnWrite(IntPtr user, IntPtr bytes, UIntPtr size) => Run(user, IntPtr.Zero, bytes, (long)size) ? 1 : 0;

    [MonoPInvokeCallback(typeof(UndoEntry))]
    static void OnUndo(IntPtr user, IntPtr bytes, UIntPtr size) => Run(user, IntPtr.Zero, bytes, (long)size);
  }
}
