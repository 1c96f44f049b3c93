// What the spellvm program's tracer needs of a world, beyond its notices. No game can set an observer.
#pragma once

#include "vm/sim/delivery.h"

namespace spellvm {

// An observer only looks. To see each instruction, it puts a function of its own in World::interpreter.
class Observer {
 public:
  // A replay calls these once it has made its world, and before it destroys that.
  virtual void attach(World& world) = 0;
  virtual void detach() = 0;

  // An event's handlers run between the first and the last of these.
  virtual void event_begins(const Event& event) = 0;
  virtual void event_wakes(Strand& strand) = 0;
  virtual void event_ends() = 0;

  virtual void rate_changes(const Cast& cast, int64_t rate) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace spellvm
