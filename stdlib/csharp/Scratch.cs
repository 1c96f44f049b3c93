using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace SpellVM {
  /// <summary>
  /// Native memory for the arguments of one call, which Dispose() gives back. Calls nest, so each thread has a stack of
  /// it, in blocks that are used again and never move.
  /// </summary>
  unsafe struct Scratch : IDisposable {
    const int LeastBlockSize = 16384;

    sealed class Block : OwnedHandle {
      public readonly int Size;

      public Block(int size) {
        SetHandle(Marshal.AllocHGlobal(size));
        Size = size;
      }

      protected override void Free() => Marshal.FreeHGlobal(handle);
    }

    sealed class Stack {
      public readonly List<Block> Blocks = new List<Block> { new Block(LeastBlockSize) };
      public int Current;  // The blocks after this one are unused.
      public int Used;  // This is how many bytes of the current block are taken.
    }

    [ThreadStatic] static Stack threadStack;

    Stack stack;
    int firstBlock, firstByte;

    public static Scratch Begin() {
      var stack = threadStack ?? (threadStack = new Stack());
      return new Scratch { stack = stack, firstBlock = stack.Current, firstByte = stack.Used };
    }

    public void Dispose() {
      stack.Current = firstBlock;
      stack.Used = firstByte;
    }

    public void* Allocate(uint count, int itemSize) {
      int size = checked((int)((count * itemSize + 7) & ~7L));
      while (size > stack.Blocks[stack.Current].Size - stack.Used) {
        if (stack.Current + 1 == stack.Blocks.Count) {
          int doubled = (int)Math.Min(2L * stack.Blocks[stack.Current].Size, int.MaxValue);
          stack.Blocks.Add(new Block(Math.Max(size, doubled)));
        }
        ++stack.Current;
        stack.Used = 0;
      }
      stack.Used += size;
      return (byte*)stack.Blocks[stack.Current].DangerousGetHandle() + (stack.Used - size);
    }

    /// <summary>Gives the text as UTF-8, followed by a zero.</summary>
    public byte* Write(string text, out uint length) {
      length = (uint)Encoding.UTF8.GetByteCount(text);
      var bytes = (byte*)Allocate(length + 1, 1);
      fixed (char* characters = text) Encoding.UTF8.GetBytes(characters, text.Length, bytes, (int)length);
      bytes[length] = 0;
      return bytes;
    }

    public IntPtr Write(string text) => (IntPtr)Write(text ?? "", out uint length);
  }
}
