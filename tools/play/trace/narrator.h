// Writes a trace's lines, in the timeline's words, and keeps the trace within its limits.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "tools/play/timeline/timeline.h"
#include "tools/play/trace/tracer.h"
#include "vm/sim/world.h"

namespace spellvm::tools {

// A line stays *open* until the next line or notice. Until then it can be added to, as a step's is with its result.
class Narrator {
 public:
  using LineIndex = std::optional<size_t>;  // It is empty for a line that was left out.

  Narrator(Trace& trace, const TraceOptions& options);

  void attach(World& world) { world_ = &world; }
  World& world() const { return *world_; }
  Trace& trace() const { return trace_; }

  bool is_cut() const { return trace_.is_cut; }
  // Whether the options let the trace show this spell.
  bool follows(Name spell) const { return only_spell_ == 0 || spell == only_spell_; }
  bool follows_all() const { return only_spell_ == 0; }

  // It gives the line the present time, and its cast's number.
  LineIndex add(TraceLine line);
  LineIndex add(TraceLine::Kind kind, const Cast* cast, std::string text, TracePlace place = {}, uint32_t depth = 0);
  // The line stands beside the one that the timeline has for the notice.
  LineIndex add(TraceLine::Kind kind, const spell_context& context, std::string text, TracePlace place = {});
  bool is_open(LineIndex line) const { return line && *line + 1 == trace_.lines.size() && *line >= closed_; }
  void extend(size_t line, std::string_view text);

  // Takes back the lines from this one on, unless any of them has been shown.
  void retract(size_t first);

  // Shows the lines that have not been shown yet.
  void close();
  void hear(const spell_notice& notice);

  // Counts memory that the trace keeps beside its lines.
  void charge(size_t bytes) { bytes_ += bytes; }

  bool has_met(const Cast& cast) const { return words_->has_numbered(cast.id()); }
  uint64_t number_of(const Cast& cast) const { return words_->number_of(cast.id()); }
  uint64_t number_of(spell_cast_id cast) const { return words_->number_of(cast); }
  std::string words_for(Type type, const Slot* slots) const;
  std::string words_for(const spell_value& value) const { return words_->describe(value); }
  TracePlace place_of(const Code& code, const SourcePosition& position) const;
  TracePlace place_of(const spell_notice& notice) const;

 private:
  Trace& trace_;
  const TraceOptions& options_;
  Name only_spell_;
  World* world_ = nullptr;
  std::unique_ptr<Timeline> words_;
  std::vector<LineIndex> open_ops_;
  size_t closed_ = 0;
  size_t bytes_ = 0;
};

bool tells_of_error(const spell_notice& notice);

// Such as "0.25 s".
std::string duration_in_words(Flicks length);

}  // namespace spellvm::tools
