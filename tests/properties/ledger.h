// Keeps its own account of casts and things from a world's notices, and holds the VM to it.
#pragma once

#include <spellvm/spellvm.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "stdlib/arena/runner.h"

namespace spellvm::tests {

// A plain value: copy it with a snapshot, and assign it with the restore.
class Ledger {
 public:
  struct Cast {
    spell_entity caster = 0;
    spell_entity target = 0;
  };

  enum class Fate : uint8_t { Released, Kept, Either };

  explicit Ledger(const arena::Runner& runner) : runner_(&runner) {}

  // A spell_listener whose user pointer is a Ledger.
  static void listener(void* ledger, const spell_notice* notice) { static_cast<Ledger*>(ledger)->hear(*notice); }

  void hear(const spell_notice& notice);

  // Between steps: throws if a rule was broken, or if the world holds more or less than the account says.
  void audit() const;

  const std::map<spell_cast_id, Cast>& live_casts() const { return casts_; }

 private:
  using ThingId = std::pair<spell_type, uint64_t>;

  struct Thing {
    spell_cast_id cast = 0;
    std::string op;
    Fate fate = Fate::Released;
  };

  void release(const spell_notice& notice);
  void end(spell_cast_id cast);
  bool exists(const ThingId& id, const Thing& thing) const;
  void require(bool rule, const char* fault);

  const arena::Runner* runner_;
  std::map<spell_cast_id, Cast> casts_;
  std::map<ThingId, Thing> things_;
  std::vector<Fate> fates_;      // for each op in progress
  const char* fault_ = nullptr;  // the first, as nothing may be thrown through the VM
};

}  // namespace spellvm::tests
