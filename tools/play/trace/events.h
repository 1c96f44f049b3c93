// Tells of each event: its fields, who heard it, and what they changed.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "tools/play/trace/narrator.h"
#include "vm/sim/delivery.h"

namespace spellvm::tools {

class EventTeller {
 public:
  // The world knows events and fields only by their hashes. `names` are those that a spell may not have.
  EventTeller(Narrator& narrator, std::span<const std::string> names);

  // Events nest, as a handler may send another.
  void begin(const Event& event);
  void end();

  // These are about the innermost event.
  void handler_begins(const Cast& cast, const Routine& handler);
  void woken(Strand& strand);

 private:
  struct OpenEvent {
    const Event* event;
    const Cast* sender;
    std::vector<std::string> fields = {};  // Their values, as they were last told.
    bool is_told = false;
    bool is_heard = false;
    Narrator::LineIndex line = {};

    // The latest handler. Its cast may be gone by the time that its changes can be seen.
    TraceLine handler = {};
  };

  std::string name_of(Name name);
  std::vector<std::string> fields_of(const Event& event) const;
  void tell(OpenEvent& open);
  void tell_changes(OpenEvent& open);
  // Returns whether the trace shows this listener.
  bool note_listener(const Cast& cast);

  Narrator& narrator_;
  absl::flat_hash_map<Name, std::string> names_;
  std::vector<OpenEvent> open_;
};

}  // namespace spellvm::tools
