// The lines that tell what happened in a world. They come from its notices alone, so a replay gives the run's own.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <spellvm/notices.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tools/play/trace/trace.h"

namespace spellvm::tools {

class Timeline {
 public:
  // Takes whole lines, many at a time.
  using Sink = std::function<void(std::string_view lines)>;

  explicit Timeline(Sink sink) : sink_(std::move(sink)) {}
  virtual ~Timeline() = default;
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  // A spell_listener for SPELL_NOTICES_ALL, whose user pointer is a Timeline.
  static void listener(void* timeline, const spell_notice* notice) { static_cast<Timeline*>(timeline)->hear(*notice); }

  void hear(const spell_notice& notice) noexcept;

  // Adds one of a trace's own lines, if this kind of timeline shows them.
  void add(const TraceLine& line);

  // Gives the sink what it has not had yet, and throws what could not be thrown through the VM.
  void flush();

  size_t error_count() const { return errors_; }
  // How many attempts were refused because one of their formulas failed.
  size_t failed_attempt_count() const { return failed_attempts_; }

  // 1, 2, ... in order of starting; 0 outside any cast.
  uint64_t number_of(spell_cast_id cast);
  bool has_numbered(spell_cast_id cast) const { return casts_.contains(cast); }

  // Writes once more what the notice that was just heard added.
  std::string words_for(const spell_notice& notice);

  // A unit's name, or a thing's "#1".
  std::string name_of(spell_entity entity) const;

  // A value as this timeline would write it, with numbers in full.
  virtual std::string describe(const spell_value& value) const = 0;

 protected:
  // Each appends to `out`. The line has no end yet, and may be left out by writing nothing.
  virtual void write_line(const spell_notice& notice, std::string& out) = 0;
  // What an op's line gains once the op is done.
  virtual void write_result(const spell_notice& done, std::string& out) = 0;
  virtual void write_trace_line(const TraceLine& /*line*/, std::string& /*out*/) {}
  virtual std::string_view line_end() const = 0;

  // "cast 3", or "cast @" with the VM's id for one that has had no line.
  void write_cast_value(spell_cast_id cast, std::string& out) const;
  // Null for an entity that was given none.
  const std::string* unit_name(spell_entity entity) const;
  // "#1" for a thing, and "@" with the game's id for any other entity or handle.
  void write_thing(const spell_value& value, std::string& out) const;
  // How many ops are in progress.
  size_t depth() const { return open_ops_.size(); }

 private:
  void add_line(const spell_notice& notice);
  void finish_op(const spell_notice& done);
  void drain();

  Sink sink_;
  std::string pending_;
  std::vector<size_t> open_ops_;  // where in pending_ each one's result goes
  std::string result_;
  std::exception_ptr failure_;
  size_t errors_ = 0;
  size_t failed_attempts_ = 0;
  bool has_lines_ = false;

  absl::flat_hash_map<spell_cast_id, uint64_t> casts_;  // Ended ones stay, since a value may still name them.
  absl::flat_hash_map<spell_entity, std::string> units_;
  absl::flat_hash_map<spell_entity, uint64_t> objects_;
  absl::flat_hash_map<spell_handle_id, uint64_t> handles_;
  uint64_t cast_count_ = 0;
  uint64_t thing_count_ = 0;
};

// One JSON object a line.
std::unique_ptr<Timeline> make_json_timeline(Timeline::Sink sink);

// For people.
std::unique_ptr<Timeline> make_plain_timeline(Timeline::Sink sink, bool colour);

// The same words, without their columns. Its lines go nowhere, and are only for words_for().
std::unique_ptr<Timeline> make_bare_timeline();

}  // namespace spellvm::tools
