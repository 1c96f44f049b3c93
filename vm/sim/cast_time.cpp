#include "vm/sim/cast_time.h"

#include "vm/support/assert.h"

namespace spellvm {

// Time times rate needs more than 64 bits, so each is split into whole seconds and the rest.
CastTime CastTime::at(Flicks now) const {
  SPELLVM_ASSERT(now >= instant);
  const int64_t seconds = (now - instant) / kUsualRate;
  const Flicks rest = (now - instant) % kUsualRate;
  const CastTime stopped{now, kLongestElapsed, 0, rate};
  if (rate > 0 && seconds > (kLongestElapsed - elapsed) / rate) return stopped;
  const int64_t parts = fraction + rest * (rate % kUsualRate);
  const Flicks reading = elapsed + seconds * rate + rest * (rate / kUsualRate) + parts / kUsualRate;
  return reading < kLongestElapsed ? CastTime{now, reading, parts % kUsualRate, rate} : stopped;
}

// It divides the parts that are missing by the rate, rounding up. They do not fit 64 bits, so it is a long division, in
// which the two factors of kUsualRate are brought down in turn.
Flicks CastTime::instant_of(Flicks end) const {
  constexpr int64_t kFactors[] = {26'880, 26'250};
  static_assert(kFactors[0] * kFactors[1] == kUsualRate);
  if (end <= elapsed) return instant;
  if (rate == 0 || end > kLongestElapsed) return kNever;
  int64_t quotient = (end - elapsed) / rate;
  int64_t remainder = (end - elapsed) % rate;
  if (quotient > kEndOfTime / kUsualRate) return kNever;
  for (const int64_t factor : kFactors) {
    quotient = quotient * factor + remainder * factor / rate;
    remainder = remainder * factor % rate;
  }
  remainder -= fraction;
  return instant + quotient + (remainder > 0 ? 1 : remainder / rate);
}

}  // namespace spellvm
