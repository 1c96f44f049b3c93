// Runs each public method of the classes that derive from Test, on a new object, with .NET or with Mono.
//
//   Runner CHECKOUT    runs the tests
//   Runner --layouts   prints C that asserts the layouts of the library's structs
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

static class Runner {
  public static string Checkout;

  static int Main(string[] args) {
    if (args[0] == "--layouts") return PrintLayouts();
    Checkout = args[0];
    const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
    var tests = typeof(Test).Assembly.GetTypes().Where(type => type.IsSubclassOf(typeof(Test)))
        .SelectMany(type => type.GetMethods(Own)).ToList();
    int failed = tests.Count(test => !Passes(test));
    Console.WriteLine($"{tests.Count - failed} of {tests.Count} tests passed");
    return failed == 0 && tests.Count > 0 ? 0 : 1;
  }

  static bool Passes(MethodInfo method) {
    try {
      using (var test = (Test)Activator.CreateInstance(method.DeclaringType)) method.Invoke(test, null);
      return true;
    } catch (TargetInvocationException failure) {
      Console.WriteLine($"{method.Name}: {failure.InnerException}");
      return false;
    }
  }

  static int PrintLayouts() {
    var structs = typeof(SpellVM.World).Assembly.GetTypes().Where(type => type.Name.StartsWith("spell_")).ToList();
    Console.WriteLine("#include <spellvm/spellvm.h>\n#include <spellvm/compiler.h>");
    foreach (Type type in structs) {
      Console.WriteLine($"_Static_assert(sizeof({type.Name}) == {Marshal.SizeOf(type)}, \"{type.Name}\");");
      foreach (string field in type.GetFields().Select(field => field.Name)) {
        long offset = (long)Marshal.OffsetOf(type, field);
        Console.WriteLine($"_Static_assert(offsetof({type.Name}, {field}) == {offset}, \"{field}\");");
      }
    }
    return structs.Count > 0 ? 0 : 1;
  }
}

static class Expect {
  public static void Equal<T>(T actual, T expected) {
    if (!EqualityComparer<T>.Default.Equals(actual, expected)) throw new Exception($"got {actual}, not {expected}");
  }

  public static void True(bool truth) => Equal(truth, true);

  public static void Items<T>(IEnumerable<T> actual, params T[] expected) =>
      Equal(string.Join(" | ", actual), string.Join(" | ", expected));

  public static TException Throws<TException>(Action action) where TException : Exception {
    try {
      action();
    } catch (TException thrown) {
      return thrown;
    }
    throw new Exception($"no {typeof(TException).Name} was thrown");
  }
}
