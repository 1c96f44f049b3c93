// No compiler may fuse a multiply and an add in the code that follows this header. A fused one rounds once, not twice,
// so results would depend on the processor. The build says the same with -ffp-contract=off, but a game's own build may
// not.
//
// Only clang's -ffp-contract=fast, which is never its default, overrules these.
#pragma once

#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif
