#include "vm/state/saved_clocks.h"

#include "vm/support/sort.h"

namespace spellvm {
namespace {

bool read_clock(World& world, Decoder& decoder, uint64_t id) {
  ByteReader& in = decoder.in;
  Cast* cast = world.casts.find(id);
  const uint64_t elapsed = in.number();
  const uint32_t fraction = in.number_up_to(kUsualRate - 1);
  const bool skips_frames = in.flag();
  if (in.failed() || cast == nullptr || cast->has_clock() || elapsed > kLongestElapsed) return in.fail();
  RatedCast* rated = create_clock(world, *cast, {world.scheduler.now(), static_cast<Flicks>(elapsed), fraction});
  if (rated == nullptr) return decoder.out_of_room();
  set_skipping(world, *rated, skips_frames, false);
  return true;
}

bool read_game_rate(World& world, Decoder& decoder) {
  const Entity entity = decoder.in.number();
  const Slot factor{decoder.in.word()};
  if (!is_finite(factor) || factor.number < 0) return decoder.in.fail();
  return set_game_rate(world, entity, factor.number) || decoder.out_of_room();
}

}  // namespace

void write_clocks(World& world, ByteWriter& out) {
  if (world.rates.empty()) return;
  world.casts.for_each([&](const Cast* cast) {
    const RatedCast* rated = world.rates.find(*cast);
    if (rated == nullptr) return;
    const CastTime time = rated->time.at(world.scheduler.now());
    out.number(cast->id());
    out.number(static_cast<uint64_t>(time.elapsed));
    out.number(static_cast<uint64_t>(time.fraction));
    out.number(rated->skips_frames ? 1 : 0);
  });
  out.number(0);

  size_t count = 0;
  world.rates.for_each_entity([&](const RatedEntity* rated) { count += rated->game_factor != 1 ? 1 : 0; });
  const Borrowed<const RatedEntity*> entities(world.scratch, count);
  if (entities.failed()) return out.fail();
  const RatedEntity** next = entities.data();
  world.rates.for_each_entity([&](const RatedEntity* rated) {
    if (rated->game_factor != 1) *next++ = rated;
  });
  sort_compactly(entities.data(), next, [](auto* a, auto* b) { return a->entity < b->entity; });
  out.number(count);
  for (const RatedEntity* rated : entities.span()) {
    out.number(rated->entity);
    out.word(Slot{.number = rated->game_factor}.bits);
  }
}

bool read_clocks(World& world, Decoder& decoder, std::span<SavedRate> rates) {
  if (!decoder.in.at_end()) {
    while (const uint64_t id = decoder.in.number()) {
      if (!read_clock(world, decoder, id)) return false;
    }
    for (uint32_t left = decoder.in.count(); left > 0; --left) {
      if (!read_game_rate(world, decoder)) return false;
    }
  }
  sort_compactly(rates.begin(), rates.end(), [](auto& a, auto& b) { return a.rate->id < b.rate->id; });
  for (const SavedRate& saved : rates) {
    uint64_t uncounted = 0;
    if (!apply_rate(world, *saved.rate, saved.target, uncounted)) return decoder.out_of_room();
  }
  settle_rates(world);
  world.scheduler.forget_put_off_work();
  return !decoder.in.failed();
}

}  // namespace spellvm
