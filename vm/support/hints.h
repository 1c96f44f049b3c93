// Advice to the compiler. None of it changes what the code does.
#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define SPELLVM_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SPELLVM_ADDRESS_SANITIZER
#endif
#endif

// Forced inlining is no use where the code is unoptimised, built for size or instrumented.
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(SPELLVM_ADDRESS_SANITIZER)
#define SPELLVM_INLINE inline __attribute__((always_inline))
#define SPELLVM_INLINE_LAMBDA __attribute__((always_inline))
#else
#define SPELLVM_INLINE inline
#define SPELLVM_INLINE_LAMBDA
#endif

// For a function that calls one whose pointer parameters have other types than it thinks, which every ABI allows.
#if defined(__clang__)
#define SPELLVM_CALLS_LOOSELY __attribute__((no_sanitize("function", "cfi-icall")))
#else
#define SPELLVM_CALLS_LOOSELY
#endif

#if defined(__GNUC__)
#define SPELLVM_COLD __attribute__((noinline, cold))
#define SPELLVM_NOINLINE __attribute__((noinline))
#define SPELLVM_RARELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define SPELLVM_UNROLL _Pragma("GCC unroll 4")
#define SPELLVM_PREFETCH(address) __builtin_prefetch(address)
#define SPELLVM_ASSUME(condition) ((condition) ? static_cast<void>(0) : __builtin_unreachable())
#else
#define SPELLVM_COLD
#define SPELLVM_NOINLINE
#define SPELLVM_RARELY(condition) (condition)
#define SPELLVM_UNROLL
#define SPELLVM_PREFETCH(address) static_cast<void>(address)
#define SPELLVM_ASSUME(condition) static_cast<void>(0)
#endif
