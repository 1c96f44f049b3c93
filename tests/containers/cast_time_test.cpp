// A cast's clock agrees with arithmetic in 128 bits, which not every compiler has.
#include "vm/sim/cast_time.h"

#include <doctest/doctest.h>

#include <random>

namespace spellvm::test {
namespace {

#ifdef __SIZEOF_INT128__

using Wide = __int128;

// Small and large numbers are equally likely.
int64_t up_to(std::mt19937_64& random, int64_t most) {
  return static_cast<int64_t>((random() >> random() % 64) % (static_cast<uint64_t>(most) + 1));
}

TEST_CASE("a clock reads what it has counted, and a wait ends at the first flick that reaches its end") {
  std::mt19937_64 random(1);  // NOLINT(cert-msc51-cpp, cert-msc32-c): the test must be the same each time.
  for (int i = 0; i < 20'000; ++i) {
    const CastTime time{up_to(random, kEndOfTime / 2), up_to(random, kLongestElapsed - 1),
                        up_to(random, kUsualRate - 1), up_to(random, 1000 * kUsualRate)};
    const auto parts_at = [&](Flicks now) {
      const Wide parts = Wide{time.elapsed} * kUsualRate + time.fraction + Wide{now - time.instant} * time.rate;
      return std::min(parts, Wide{kLongestElapsed} * kUsualRate);
    };
    const Flicks now = time.instant + up_to(random, kEndOfTime / 2);
    REQUIRE((Wide{time.at(now).elapsed} * kUsualRate + time.at(now).fraction == parts_at(now)));

    const Flicks end = time.elapsed + 1 + up_to(random, kLongestWait - 1);
    const Flicks due = time.instant_of(end);
    const Wide needed = Wide{end} * kUsualRate;
    if (due == kNever) {
      REQUIRE((parts_at(kEndOfTime) < needed));
    } else {
      REQUIRE((parts_at(due) >= needed && parts_at(due - 1) < needed));
    }
  }
}

#endif

}  // namespace
}  // namespace spellvm::test
