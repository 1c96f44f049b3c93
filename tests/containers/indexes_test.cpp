// The containers that find items by key, by id and by time. Their models are the standard library's.
#include <doctest/doctest.h>

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "tests/containers/support.h"
#include "vm/sim/deadlines.h"
#include "vm/support/serial_index.h"
#include "vm/support/table.h"

namespace spellvm::test {
namespace {

constexpr size_t kTurns = 4000;

struct Item {
  uint64_t id;
  Item* chain = nullptr;
  ListLinks<Item> links = {};

  uint64_t key() const { return id; }
};

using Items = std::vector<Item*>;

// What one seed's trial works with.
struct Trial {
  explicit Trial(uint64_t seed) : dice(seed) {}

  // At times this is a heap with nothing to give. A container that gets no new block frees none either.
  Heap& heap() { return dice.one_in(3) ? dry_heap : usual_heap; }
  Item* new_item(uint64_t id) { return &items.emplace_back(Item{id}); }

  Dice dice;
  Supply dry{.is_dry = true};
  Heap dry_heap{dry.allocator()};
  Heap usual_heap{Allocator()};
  std::deque<Item> items;
};

TEST_CASE("a Table finds all the items with a key, and no others") {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    Table<Item> table;
    std::map<uint64_t, std::set<Item*>> model;
    size_t size = 0;
    for (size_t turn = 0; turn < kTurns; ++turn) {
      const uint64_t key = trial.dice.below(200) << (seed * 7);
      std::set<Item*>& expected = model[key];
      if (trial.dice.adds_at(turn)) {
        table.add(trial.heap(), *expected.insert(trial.new_item(key)).first);
        ++size;
      } else if (!expected.empty()) {
        Item* item = expected.extract(trial.dice.any_of(expected)).value();
        if (trial.dice.one_in(8)) {
          table.replace(item, *expected.insert(trial.new_item(key)).first);
        } else {
          table.remove(item);
          --size;
        }
      }
      if (trial.dice.one_in(200)) table.shrink(trial.usual_heap);

      std::set<Item*> found;
      for (Item* item = table.find(key); item != nullptr; item = Table<Item>::find_next(item)) found.insert(item);
      REQUIRE((found == expected));
      REQUIRE(table.size() == size);
    }
    table.for_each([&](Item* item) {
      REQUIRE(model[item->id].erase(item) == 1);
      table.remove(item);
    });
    CHECK(table.empty());
  }
}

TEST_CASE("a ListTable keeps each key's list in order") {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    ListTable<Item> table;
    std::map<uint64_t, Items> model;
    for (size_t turn = 0; turn < kTurns; ++turn) {
      const uint64_t key = trial.dice.below(100);
      Items& expected = model[key];
      if (trial.dice.adds_at(turn)) {
        const auto place = expected.begin() + static_cast<ptrdiff_t>(trial.dice.below(expected.size() + 1));
        Item* previous = place == expected.begin() ? nullptr : place[-1];
        Item* item = *expected.insert(place, trial.new_item(key));
        table.insert_after(trial.heap(), table.find(key), previous, item);
      } else if (!expected.empty()) {
        const auto place = trial.dice.any_of(expected);
        table.remove(table.find(key), *place);
        expected.erase(place);
      }
      if (trial.dice.one_in(200)) table.shrink(trial.usual_heap);

      const LinkedList<Item> list(table.find(key));
      Items found;
      for (Item* item : list) found.push_back(item);
      REQUIRE((found == expected));
      REQUIRE(list.last() == (expected.empty() ? nullptr : expected.back()));
    }
  }
}

void check_look_ups(const SerialIndex<Item>& index, const std::map<uint64_t, Item*>& model, uint64_t id) {
  const auto next = model.lower_bound(id);
  Item* first = next != model.end() ? next->second : nullptr;
  REQUIRE(index.first_from(id) == first);
  REQUIRE(index.find(id) == (model.contains(id) ? first : nullptr));
  REQUIRE(index.size() == model.size());
}

TEST_CASE("a SerialIndex finds items by id and visits them in order, however long each lives") {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    Dice& dice = trial.dice;
    SerialIndex<Item> index(seed % 2 == 0 ? 4 : 8);
    std::map<uint64_t, Item*> model;
    uint64_t latest = 0;
    for (size_t turn = 0; turn < kTurns; ++turn) {
      if (dice.adds_at(turn)) {
        latest += dice.one_in(50) ? 1 + dice.below(5000) : 1;
        Item* item = trial.new_item(latest);
        if (index.add(trial.heap(), latest, item)) model[latest] = item;
      } else if (!model.empty()) {
        index.remove(model.extract(dice.one_in(2) ? std::prev(model.end()) : dice.any_of(model)).key());
      }
      if (dice.one_in(200)) index.shrink(trial.heap());

      check_look_ups(index, model, dice.below(latest + 10));
      if (!trial.items.empty()) check_look_ups(index, model, dice.any_of(trial.items)->id);
      if (turn % 100 != 0) continue;
      auto expected = model.begin();
      index.for_each([&](Item* item) { REQUIRE((expected != model.end() && item == (expected++)->second)); });
      REQUIRE((expected == model.end()));
    }
  }
}

TEST_CASE("Deadlines gives the earliest, and of those the first in order") {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Deadlines deadlines;
    std::deque<Deadline> all;
    std::map<std::pair<int64_t, uint64_t>, Deadline*> model;
    int64_t now = 0;
    for (size_t turn = 0; turn < kTurns; ++turn) {
      if (dice.adds_at(turn)) {
        // Many have the same length, and so share a lane.
        const auto length = static_cast<int64_t>(dice.one_in(2) ? 100 * dice.below(3) : dice.below(1000));
        Deadline& deadline = all.emplace_back();
        deadline.due = now + length;
        deadline.order = dice.below(3) * kTurns + turn;
        deadlines.add(&deadline, Deadlines::lane_for(length));
        model[{deadline.due, deadline.order}] = &deadline;
      } else if (!model.empty()) {
        const auto chosen = dice.one_in(2) ? model.begin() : dice.any_of(model);
        if (chosen == model.begin()) now = chosen->second->due;
        deadlines.remove(chosen->second);
        if (dice.one_in(8)) {
          deadlines.put_back(chosen->second);
        } else {
          model.erase(chosen);
        }
      }
      REQUIRE(deadlines.first() == (model.empty() ? nullptr : model.begin()->second));
    }
  }
}

}  // namespace
}  // namespace spellvm::test
