// Casts the fireball from C#, through P/Invoke.
//
//   mcs Fireball.cs && mono Fireball.exe fireball.pack
//
// In Unity, put the library in Assets/Plugins, call spell_tick from Update(), and mark each callback
// [MonoPInvokeCallback] for IL2CPP.
using System;
using System.IO;
using System.Runtime.InteropServices;

// The parts of <spellvm/spellvm.h> that this example uses.
static class Native {
  const string Library = "spellvm";

  [StructLayout(LayoutKind.Sequential)]
  public struct Vec3 { public double X, Y, Z; }

  [StructLayout(LayoutKind.Sequential)]
  public struct Text {
    public IntPtr Bytes;
    public uint Length;
    public ulong Hash;
    public override string ToString() => Marshal.PtrToStringUTF8(Bytes, (int)Length);
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct SpawnFxArgs { public Text Model; public Vec3 At; }

  [StructLayout(LayoutKind.Sequential)]
  public struct DealDamageArgs { public double Amount; public ulong Target; public Text Kind; }

  public delegate ulong PlaySfx(IntPtr user, IntPtr call, ref Text path);
  public delegate ulong SpawnFx(IntPtr user, IntPtr call, ref SpawnFxArgs args);
  public delegate double DealDamage(IntPtr user, IntPtr call, ref DealDamageArgs args);
  public delegate void Position(IntPtr user, IntPtr call, ref ulong entity, out Vec3 result);

  [StructLayout(LayoutKind.Sequential)]
  public struct Engine {
    public uint Size;
    public IntPtr Release, Alive;
    public PlaySfx PlaySfx, LoopSfx;
    public SpawnFx SpawnFx;
    public IntPtr MoveFx, AttachFx;
    public DealDamage DealDamage;
    public IntPtr Heal, Spawn, Move, SetVelocity, AddStat, ModifyStat;
    public Position Position;
    public IntPtr Health, MaxHealth, Stat, IsEnemy, EnemiesNear, AlliesNear;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Config {
    public uint Size;
    public IntPtr Engine, User, Allocate, Free, AllocatorUser;
    public ulong Seed;
    public uint AllowUnboundCosmetics, UndoDepth;
    public ulong FamilyInstructions, WorldInstructions, CastMemory, WorldMemory;
    public uint RunawayTicks, CallDepth, Nesting, Strands, Things, FamilyCasts;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Request {
    public uint Size;
    public ulong Spell, Caster, Target;
    public Vec3 Point;
    public IntPtr Params;
    public uint ParamCount;
    public ulong HostValue;
  }

  [DllImport(Library)] public static extern int spell_config_init(out Config config, UIntPtr size);
  [DllImport(Library)] public static extern int spell_world_create(ref Config config, out IntPtr world,
                                                                   byte[] error);
  [DllImport(Library)] public static extern int spell_world_destroy(IntPtr world);
  [DllImport(Library)] public static extern IntPtr spell_last_error(IntPtr world);
  [DllImport(Library)] public static extern int spell_pack_open(byte[] bytes, UIntPtr size, IntPtr allocator,
                                                                out IntPtr pack, [Out] byte[] error);
  [DllImport(Library)] public static extern void spell_pack_close(IntPtr pack);
  [DllImport(Library)] public static extern int spell_load_pack(IntPtr world, IntPtr pack);
  [DllImport(Library)] public static extern ulong spell_name_of([MarshalAs(UnmanagedType.LPUTF8Str)] string text);
  [DllImport(Library)] public static extern int spell_request_init(out Request request, UIntPtr size);
  [DllImport(Library)] public static extern int spell_cast(IntPtr world, ref Request request, out ulong cast);
  [DllImport(Library)] public static extern int spell_cast_status(IntPtr world, ulong cast);
  [DllImport(Library)] public static extern int spell_tick(IntPtr world, double seconds);
}

static class Fireball {
  static int tick;

  // The VM keeps pointers to these delegates, so a static field keeps them from the garbage collector. No exception may
  // leave one: catch it and call spell_fail.
  static readonly Native.Engine engine = new Native.Engine {
    Size = (uint)Marshal.SizeOf<Native.Engine>(),
    PlaySfx = PlaySfx, SpawnFx = SpawnFx, DealDamage = DealDamage, Position = Position,
  };

  static ulong PlaySfx(IntPtr user, IntPtr call, ref Native.Text path) {
    Console.WriteLine($"tick {tick}: play {path}");
    return 0;
  }

  static ulong SpawnFx(IntPtr user, IntPtr call, ref Native.SpawnFxArgs args) {
    Console.WriteLine($"tick {tick}: show {args.Model}");
    return 0;
  }

  static double DealDamage(IntPtr user, IntPtr call, ref Native.DealDamageArgs args) {
    Console.WriteLine($"tick {tick}: entity {args.Target} takes {args.Amount} damage");
    return args.Amount;
  }

  static void Position(IntPtr user, IntPtr call, ref ulong entity, out Native.Vec3 result) {
    result = new Native.Vec3();
  }

  static void Check(IntPtr world, int status) {
    if (status != 0) throw new Exception($"{status}: {Marshal.PtrToStringUTF8(Native.spell_last_error(world))}");
  }

  static IntPtr CreateWorld() {
    Native.spell_config_init(out var config, (UIntPtr)Marshal.SizeOf<Native.Config>());
    config.Engine = Marshal.AllocHGlobal((int)engine.Size);
    Marshal.StructureToPtr(engine, config.Engine, false);
    int status = Native.spell_world_create(ref config, out var world, null);
    Marshal.FreeHGlobal(config.Engine);
    Check(IntPtr.Zero, status);
    return world;
  }

  static void LoadPack(IntPtr world, byte[] bytes) {
    var error = new byte[1024];
    if (Native.spell_pack_open(bytes, (UIntPtr)bytes.Length, IntPtr.Zero, out var pack, error) != 0) {
      throw new InvalidDataException(System.Text.Encoding.UTF8.GetString(error, 0, Array.IndexOf(error, (byte)0)));
    }
    int status = Native.spell_load_pack(world, pack);
    Native.spell_pack_close(pack);
    Check(world, status);
  }

  static void Main(string[] args) {
    IntPtr world = CreateWorld();
    LoadPack(world, File.ReadAllBytes(args[0]));

    Native.spell_request_init(out var request, (UIntPtr)Marshal.SizeOf<Native.Request>());
    request.Spell = Native.spell_name_of("fireball");
    request.Caster = 1;
    request.Target = 2;
    Check(world, Native.spell_cast(world, ref request, out ulong cast));
    for (tick = 1; Native.spell_cast_status(world, cast) == 0; ++tick) Check(world, Native.spell_tick(world, 1.0 / 60));
    Native.spell_world_destroy(world);
  }
}
