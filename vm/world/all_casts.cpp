#include "vm/world/all_casts.h"

#include <algorithm>

#include "vm/world/lifetime.h"

namespace spellvm {

bool list_casts(const World& world, Vector<Cast*>& casts) {
  if (!casts.resize(world.casts.size())) return false;
  Cast** next = casts.begin();
  world.casts.for_each([&](Cast* cast) { *next++ = cast; });
  std::sort(casts.begin(), casts.end(), [](const Cast* a, const Cast* b) { return a->id() < b->id(); });
  return true;
}

// It must work without memory, so it takes the oldest casts a handful at a time if there is no room to list them all.
void close_world(World& world) {
  world.is_closed = true;
  uint64_t handful[64];
  const Borrowed<uint64_t> all(world.scratch, world.casts.size());
  const std::span<uint64_t> room = all.span().empty() ? std::span<uint64_t>(handful) : all.span();
  for (size_t count = room.size(); count == room.size();) {
    count = 0;
    world.casts.for_each([&](const Cast* cast) {
      if (cast->has_ended() || (count == room.size() && cast->id() > room[0])) return;
      if (count == room.size()) std::pop_heap(room.data(), room.data() + count--);
      room[count++] = cast->id();
      std::push_heap(room.data(), room.data() + count);
    });
    std::sort_heap(room.data(), room.data() + count);
    for (const uint64_t id : room.first(count)) {
      if (Cast* cast = world.find_live_cast(id)) end_cast(world, *cast, Outcome::Cancelled);
    }
  }
}

}  // namespace spellvm
