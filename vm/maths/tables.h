// Written by make_tables.py; change that, not this.
#pragma once

#include <cstdint>

#include "vm/maths/exact.h"

// clang-format off
namespace spellvm::maths {

// The high part times any exponent is exact.
inline constexpr Pair kLn2 = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

// ln(2) / 32. The high part times a count of 16 bits is exact.
inline constexpr Pair kExpStep = {0x1.62e42fefap-6, 0x1.cf79abc9e3b3ap-45};

// 2^(i / 32).
inline constexpr Pair kPowersOfTwo[32] = {
    {0x1p+0, 0x0p+0}, {0x1.059b0d3158574p+0, 0x1.d73e2a475b465p-55},
    {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54}, {0x1.11301d0125b51p+0, -0x1.6c51039449b3ap-54},
    {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55}, {0x1.1d4873168b9aap+0, 0x1.e016e00a2643cp-54},
    {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54}, {0x1.29e9df51fdee1p+0, 0x1.612e8afad1255p-55},
    {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55}, {0x1.371a7373aa9cbp+0, -0x1.63aeabf42eae2p-54},
    {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55}, {0x1.44e086061892dp+0, 0x1.89b7a04ef80dp-59},
    {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56}, {0x1.5342b569d4f82p+0, -0x1.07abe1db13cadp-55},
    {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54}, {0x1.6247eb03a5585p+0, -0x1.383c17e40b497p-54},
    {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54}, {0x1.71f75e8ec5f74p+0, -0x1.16e4786887a99p-55},
    {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55}, {0x1.82589994cce13p+0, -0x1.d4c1dd41532d8p-54},
    {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54}, {0x1.93737b0cdc5e5p+0, -0x1.75fc781b57ebcp-57},
    {0x1.9c49182a3f09p+0, 0x1.c7c46b071f2bep-56}, {0x1.a5503b23e255dp+0, -0x1.d2f6edb8d41e1p-54},
    {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54}, {0x1.b7f76f2fb5e47p+0, -0x1.5584f7e54ac3bp-56},
    {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55}, {0x1.cb720dcef9069p+0, 0x1.503cbd1e949dbp-56},
    {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55}, {0x1.dfc97337b9b5fp+0, -0x1.1a5cd4f184b5cp-54},
    {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54}, {0x1.f50765b6e454p+0, 0x1.9d3e12dd8a18bp-54},
};

struct LogCell {
  double inverse;
  double log_high;
  double log_low;
};

// For each cell of [0.707, 1.414): an 8-bit inverse of its centre, and -log(inverse).
inline constexpr LogCell kLogCells[64] = {
    {0x1.68p+0, -0x1.5d1bdbf581p-2, 0x1.8d6bdc9c7c238p-44}, {0x1.64p+0, -0x1.51aad872ep-2, 0x1.f4bd8db0a7cc1p-44},
    {0x1.6p+0, -0x1.4618bc21c6p-2, 0x1.3d82f484c84ccp-46}, {0x1.5cp+0, -0x1.3a64c55694p-2, -0x1.7a71cbcd735dp-44},
    {0x1.58p+0, -0x1.2e8e2bae12p-2, 0x1.67b1e99b72bd8p-45}, {0x1.54p+0, -0x1.22941fbcf8p-2, 0x1.a6976f5eb0963p-44},
    {0x1.5p+0, -0x1.1675cababap-2, -0x1.8380e731f55c4p-44}, {0x1.5p+0, -0x1.1675cababap-2, -0x1.8380e731f55c4p-44},
    {0x1.4cp+0, -0x1.0a324e2739p-2, -0x1.c6bee7ef4030ep-47}, {0x1.48p+0, -0x1.fb9186d5e4p-3, 0x1.d572aab993c87p-47},
    {0x1.44p+0, -0x1.e27076e2bp-3, 0x1.a342c2af0003cp-44}, {0x1.4p+0, -0x1.c8ff7c79aap-3, 0x1.7794f689f8434p-45},
    {0x1.4p+0, -0x1.c8ff7c79aap-3, 0x1.7794f689f8434p-45}, {0x1.3cp+0, -0x1.af3c94e80cp-3, 0x1.a4e633fcd9066p-52},
    {0x1.38p+0, -0x1.9525a9cf46p-3, 0x1.297137d9f158fp-44}, {0x1.34p+0, -0x1.7ab890210ep-3, 0x1.bdb9072534a58p-45},
    {0x1.34p+0, -0x1.7ab890210ep-3, 0x1.bdb9072534a58p-45}, {0x1.3p+0, -0x1.5ff3070a7ap-3, 0x1.8586f183bebf2p-44},
    {0x1.2cp+0, -0x1.44d2b6ccb8p-3, 0x1.70cc16135783cp-46}, {0x1.28p+0, -0x1.29552f82p-3, 0x1.5b967f4471dfcp-44},
    {0x1.28p+0, -0x1.29552f82p-3, 0x1.5b967f4471dfcp-44}, {0x1.24p+0, -0x1.0d77e7cd08p-3, -0x1.cb2cd2ee2f482p-44},
    {0x1.2p+0, -0x1.e27076e2bp-4, 0x1.a342c2af0003cp-45}, {0x1.2p+0, -0x1.e27076e2bp-4, 0x1.a342c2af0003cp-45},
    {0x1.1cp+0, -0x1.a926d3a4acp-4, -0x1.563650bd22a9cp-44}, {0x1.1cp+0, -0x1.a926d3a4acp-4, -0x1.563650bd22a9cp-44},
    {0x1.18p+0, -0x1.6f0d28ae58p-4, 0x1.4b4641b664613p-44}, {0x1.14p+0, -0x1.341d7961bcp-4, -0x1.1d0929983761p-44},
    {0x1.14p+0, -0x1.341d7961bcp-4, -0x1.1d0929983761p-44}, {0x1.1p+0, -0x1.f0a30c0118p-5, 0x1.d599e83368e91p-45},
    {0x1.1p+0, -0x1.f0a30c0118p-5, 0x1.d599e83368e91p-45}, {0x1.0cp+0, -0x1.77458f633p-5, 0x1.181dce586af09p-44},
    {0x1.0cp+0, -0x1.77458f633p-5, 0x1.181dce586af09p-44}, {0x1.08p+0, -0x1.f829b0e78p-6, -0x1.980267c7e09e4p-45},
    {0x1.08p+0, -0x1.f829b0e78p-6, -0x1.980267c7e09e4p-45}, {0x1.04p+0, -0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a69cp-50},
    {0x1p+0, 0x0p+0, 0x0p+0}, {0x1p+0, 0x0p+0, 0x0p+0},
    {0x1.f8p-1, 0x1.020565893p-6, 0x1.611d27c8e8417p-44}, {0x1.fp-1, 0x1.0415d89e78p-5, -0x1.dddc7f461c516p-44},
    {0x1.e8p-1, 0x1.894aa149f8p-5, 0x1.9a19a8be97661p-44}, {0x1.ep-1, 0x1.08598b59e4p-4, -0x1.7e5dd7009902cp-46},
    {0x1.dcp-1, 0x1.2aa04a447p-4, 0x1.7a48ba8b1cb41p-44}, {0x1.d4p-1, 0x1.700d30aeacp-4, 0x1.c1e8da99ded32p-49},
    {0x1.ccp-1, 0x1.b6ac88dad4p-4, 0x1.b1bdff50225c7p-44}, {0x1.c8p-1, 0x1.da72763844p-4, 0x1.a89401fa71733p-46},
    {0x1.cp-1, 0x1.1178e8227ep-3, 0x1.1ef78ce2d07f2p-45}, {0x1.bcp-1, 0x1.23d712a49cp-3, 0x1.00d238fd3df5cp-46},
    {0x1.b4p-1, 0x1.4913d8333cp-3, -0x1.53e43558124c4p-44}, {0x1.bp-1, 0x1.5bf406b544p-3, -0x1.27023eb68981cp-46},
    {0x1.a8p-1, 0x1.823c16551ap-3, 0x1.e0ddb9a631e83p-46}, {0x1.a4p-1, 0x1.95a5adcf7p-3, 0x1.7f22858a0ff6fp-47},
    {0x1.ap-1, 0x1.a93ed3c8aep-3, -0x1.8724350562169p-45}, {0x1.98p-1, 0x1.d1037f2656p-3, -0x1.84a7e75b6f6e4p-47},
    {0x1.94p-1, 0x1.e530effe72p-3, -0x1.fdbdbb13f7c18p-44}, {0x1.9p-1, 0x1.f991c6cb3cp-3, -0x1.90d04cd7cc834p-44},
    {0x1.8cp-1, 0x1.07138604d6p-2, -0x1.e76324e912b17p-44}, {0x1.88p-1, 0x1.1178e8227ep-2, 0x1.1ef78ce2d07f2p-44},
    {0x1.8p-1, 0x1.269621134ep-2, -0x1.1b61f10522625p-44}, {0x1.7cp-1, 0x1.314f1e1d36p-2, -0x1.8e27ad3213cb8p-45},
    {0x1.78p-1, 0x1.3c25277333p-2, 0x1.83b54b606bd5cp-46}, {0x1.74p-1, 0x1.4718dc271cp-2, 0x1.06c18fb4c14c5p-44},
    {0x1.7p-1, 0x1.522ae0738ap-2, 0x1.ebe708164c759p-45}, {0x1.6cp-1, 0x1.5d5bddf596p-2, -0x1.a0b2a08a465dcp-47},
};

// The high part, or half of it, adds exactly to that of an arctangent.
inline constexpr Pair kWidePi = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};

// pi / 32 as a sum. All but the last part have 23 bits, so they multiply exactly by a count of 30 bits.
inline constexpr double kAngleStep[4] = {
    0x1.921fb4p-4, 0x1.4442dp-28, 0x1.84699p-52, -0x1.9cceba3f91f19p-74,
};

// sin(i pi / 32). The high part has 26 bits.
inline constexpr Pair kSines[64] = {
    {0x0p+0, 0x0p+0}, {0x1.917a6cp-4, -0x1.eb25ea0f138c7p-31},
    {0x1.8f8b84p-3, -0x1.cb2cfaa4da337p-30}, {0x1.294063p-2, -0x1.2a60fa574a369p-30},
    {0x1.87de2ap-2, 0x1.abaa58b469891p-28}, {0x1.e2b5d4p-2, -0x1.fe4271387c9dcp-28},
    {0x1.1c73b38p-1, 0x1.ae68c86c9774ap-29}, {0x1.44cf328p-1, -0x1.7b7114f3fc4afp-28},
    {0x1.6a09e68p-1, -0x1.80c4336f74d05p-29}, {0x1.8bc8068p-1, 0x1.8a8ba05a743dap-28},
    {0x1.a9b6628p-1, 0x1.0ea1a3033ec62p-29}, {0x1.c38b2fp-1, 0x1.80bdb0d23e9d1p-29},
    {0x1.d906bdp-1, -0x1.9ae573aea067cp-30}, {0x1.e9f4158p-1, -0x1.39d225a27d387p-29},
    {0x1.f6297dp-1, -0x1.1469faa77a357p-34}, {0x1.fd88dap-1, 0x1.e89292cf04139p-28},
    {0x1p+0, 0x0p+0}, {0x1.fd88dap-1, 0x1.e89292cf04139p-28},
    {0x1.f6297dp-1, -0x1.1469faa77a357p-34}, {0x1.e9f4158p-1, -0x1.39d225a27d387p-29},
    {0x1.d906bdp-1, -0x1.9ae573aea067cp-30}, {0x1.c38b2fp-1, 0x1.80bdb0d23e9d1p-29},
    {0x1.a9b6628p-1, 0x1.0ea1a3033ec62p-29}, {0x1.8bc8068p-1, 0x1.8a8ba05a743dap-28},
    {0x1.6a09e68p-1, -0x1.80c4336f74d05p-29}, {0x1.44cf328p-1, -0x1.7b7114f3fc4afp-28},
    {0x1.1c73b38p-1, 0x1.ae68c86c9774ap-29}, {0x1.e2b5d4p-2, -0x1.fe4271387c9dcp-28},
    {0x1.87de2ap-2, 0x1.abaa58b469891p-28}, {0x1.294063p-2, -0x1.2a60fa574a369p-30},
    {0x1.8f8b84p-3, -0x1.cb2cfaa4da337p-30}, {0x1.917a6cp-4, -0x1.eb25ea0f138c7p-31},
    {0x0p+0, 0x0p+0}, {-0x1.917a6cp-4, 0x1.eb25ea0f138c7p-31},
    {-0x1.8f8b84p-3, 0x1.cb2cfaa4da337p-30}, {-0x1.294063p-2, 0x1.2a60fa574a369p-30},
    {-0x1.87de2ap-2, -0x1.abaa58b469891p-28}, {-0x1.e2b5d4p-2, 0x1.fe4271387c9dcp-28},
    {-0x1.1c73b38p-1, -0x1.ae68c86c9774ap-29}, {-0x1.44cf328p-1, 0x1.7b7114f3fc4afp-28},
    {-0x1.6a09e68p-1, 0x1.80c4336f74d05p-29}, {-0x1.8bc8068p-1, -0x1.8a8ba05a743dap-28},
    {-0x1.a9b6628p-1, -0x1.0ea1a3033ec62p-29}, {-0x1.c38b2fp-1, -0x1.80bdb0d23e9d1p-29},
    {-0x1.d906bdp-1, 0x1.9ae573aea067cp-30}, {-0x1.e9f4158p-1, 0x1.39d225a27d387p-29},
    {-0x1.f6297dp-1, 0x1.1469faa77a357p-34}, {-0x1.fd88dap-1, -0x1.e89292cf04139p-28},
    {-0x1p+0, 0x0p+0}, {-0x1.fd88dap-1, -0x1.e89292cf04139p-28},
    {-0x1.f6297dp-1, 0x1.1469faa77a357p-34}, {-0x1.e9f4158p-1, 0x1.39d225a27d387p-29},
    {-0x1.d906bdp-1, 0x1.9ae573aea067cp-30}, {-0x1.c38b2fp-1, -0x1.80bdb0d23e9d1p-29},
    {-0x1.a9b6628p-1, -0x1.0ea1a3033ec62p-29}, {-0x1.8bc8068p-1, -0x1.8a8ba05a743dap-28},
    {-0x1.6a09e68p-1, 0x1.80c4336f74d05p-29}, {-0x1.44cf328p-1, 0x1.7b7114f3fc4afp-28},
    {-0x1.1c73b38p-1, -0x1.ae68c86c9774ap-29}, {-0x1.e2b5d4p-2, 0x1.fe4271387c9dcp-28},
    {-0x1.87de2ap-2, -0x1.abaa58b469891p-28}, {-0x1.294063p-2, 0x1.2a60fa574a369p-30},
    {-0x1.8f8b84p-3, 0x1.cb2cfaa4da337p-30}, {-0x1.917a6cp-4, 0x1.eb25ea0f138c7p-31},
};

// The bits of 1 / (2 pi), from 64 places before the point.
inline constexpr uint32_t kTurnsPerRadian[40] = {
    0x00000000, 0x00000000, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410,
    0x7f9458ea, 0xf7aef158, 0x6dc91b8e, 0x909374b8, 0x01924bba, 0x82746487, 0x3f877ac7, 0x2c4a69cf,
    0xba208d7d, 0x4baed121, 0x3a671c09, 0xad17df90, 0x4e64758e, 0x60d4ce7d, 0x272117e2, 0xef7e4a0e,
    0xc7fe25ff, 0xf7816603, 0xfbcbc462, 0xd6829b47, 0xdb4d9fb3, 0xc9f2c26d, 0xd3d18fd9, 0xa797fa8b,
    0x5d49eeb1, 0xfaf97c5e, 0xcf41ce7d, 0xe294a4ba, 0x9afed7ec, 0x47e35742, 0x1580cc11, 0xbf1edaea,
};

// atan(i / 32).
inline constexpr Pair kArctangents[33] = {
    {0x0p+0, 0x0p+0}, {0x1.ffd55bba976p-6, 0x1.2542779d776dep-53},
    {0x1.ff55bb72cfep-5, -0x1.639269b0da47ep-53}, {0x1.7ee182602f1p-4, 0x1.d1824d59f9e13p-53},
    {0x1.fd5ba9aac2f8p-4, -0x1.239a6ed0cec18p-52}, {0x1.3d6eee8c6626p-3, 0x1.8b0d1d8674941p-52},
    {0x1.7b97b4bce5bp-3, 0x1.1347b0b4f881dp-54}, {0x1.b90d7529260ap-3, 0x1.022f621a5c1cbp-54},
    {0x1.f5b75f92c80ep-3, -0x1.4ea9238610a08p-54}, {0x1.18bf5a30bf18p-2, -0x1.f679adc5ba72p-52},
    {0x1.362773707ebdp-2, -0x1.0cb1d2a25b397p-52}, {0x1.530ad9951cd5p-2, -0x1.892b324044204p-52},
    {0x1.6f61941e4defp-2, 0x1.1ce2a8c848b74p-55}, {0x1.8b24d394a1b2p-2, 0x1.5b6d0ba3748fbp-52},
    {0x1.a64eec3cc24p-2, -0x1.a49bd836a17p-53}, {0x1.c0db4c94ec9fp-2, -0x1.cc1ce70934c34p-56},
    {0x1.dac670561bb5p-2, -0x1.2ea406ee84d0fp-55}, {0x1.f40dd0b54141p-2, 0x1.f2e33691e3eafp-52},
    {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56}, {0x1.1255d9bfbd2a8p-1, 0x1.ed42511e3f11dp-54},
    {0x1.1e00babdefebp-1, 0x1.f9b5c835e1666p-52}, {0x1.2958e59308e3p-1, 0x1.bd86313ce4fdep-54},
    {0x1.345f01cce37b8p-1, 0x1.a204226f8e22p-52}, {0x1.3f13fb89e96f8p-1, -0x1.e13074b6d9bb1p-52},
    {0x1.4978fa3269eep-1, 0x1.2483350fe548bp-53}, {0x1.538f57b89062p-1, -0x1.46edd2af69483p-53},
    {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57}, {0x1.66d663923e088p-1, -0x1.2dd4dfd7d1777p-53},
    {0x1.700a7c578463p-1, 0x1.e73cb2da55211p-52}, {0x1.78f6bbd5d316p-1, -0x1.afe57dd9ff23p-53},
    {0x1.819d0b7158a5p-1, -0x1.9bf76229d3b91p-52}, {0x1.89ff5ff57f1f8p-1, -0x1.55b9a5e177a1bp-55},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

// P in asin(x) = x + x^3 P(x^2) for |x| <= 1/2, the constant term first.
inline constexpr double kAsinCoefficients[13] = {
    0x1.5555555555556p-3, 0x1.3333333332ecap-4, 0x1.6db6db6e31f13p-5, 0x1.f1c71c1db0623p-6,
    0x1.6e8bb1c8209a2p-6, 0x1.1c4d35cf95421p-6, 0x1.c9cf07674736ap-7, 0x1.782651caa6547p-7,
    0x1.52420b04b37bep-7, 0x1.65a9c4dfcf8b2p-8, 0x1.1d189408314eep-6, -0x1.e6aaa8a0a04ccp-7,
    0x1.d72b2bc8155f8p-6,
};

}  // namespace spellvm::maths
// clang-format on
