#include "tools/play/timeline/timeline.h"

#include "stdlib/arena/values.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

constexpr size_t kBatchBytes = size_t{64} << 10U;

}  // namespace

void Timeline::hear(const spell_notice& notice) noexcept {
  if (failure_) return;
  try {
    if (notice.kind == SPELL_NOTICE_NAME) {
      units_[notice.value->id] = text_of(notice);
    } else if (notice.kind == SPELL_NOTICE_OP_DONE) {
      finish_op(notice);
    } else if (notice.kind != SPELL_NOTICE_REWIND || has_lines_) {
      add_line(notice);
    }
    if (pending_.size() >= kBatchBytes && open_ops_.empty()) drain();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void Timeline::add_line(const spell_notice& notice) {
  // After a rewind, an id may start a second time.
  if (notice.kind == SPELL_NOTICE_START) casts_[notice.context->cast] = ++cast_count_;
  if (notice.kind == SPELL_NOTICE_ERROR) ++errors_;
  if (notice.kind == SPELL_NOTICE_REFUSED && notice.refusal == SPELL_REFUSED_ERROR) ++failed_attempts_;

  const size_t start = pending_.size();
  write_line(notice, pending_);
  if (notice.kind == SPELL_NOTICE_OP) open_ops_.push_back(pending_.size());
  if (pending_.size() != start) pending_ += line_end();
  has_lines_ = true;
}

// An op's line comes before all that it causes, but holds its result.
void Timeline::finish_op(const spell_notice& done) {
  if (done.made_thing != 0) (done.value->type == SPELL_ENTITY ? objects_ : handles_)[done.value->id] = ++thing_count_;
  result_.clear();
  write_result(done, result_);
  if (!result_.empty()) pending_.insert(open_ops_.back(), result_);
  open_ops_.pop_back();
}

void Timeline::add(const TraceLine& line) {
  write_trace_line(line, pending_);
  if (pending_.size() >= kBatchBytes && open_ops_.empty()) drain();
}

std::string Timeline::words_for(const spell_notice& notice) {
  std::string words;
  if (notice.kind == SPELL_NOTICE_OP_DONE) {
    write_result(notice, words);
  } else {
    write_line(notice, words);
  }
  return words;
}

void Timeline::drain() {
  sink_(pending_);
  pending_.clear();
}

void Timeline::flush() {
  if (failure_) std::rethrow_exception(failure_);
  drain();
}

uint64_t Timeline::number_of(spell_cast_id cast) {
  if (cast == 0) return 0;
  // A recording may begin with casts under way.
  const auto [entry, is_new] = casts_.try_emplace(cast);
  if (is_new) entry->second = ++cast_count_;
  return entry->second;
}

void Timeline::write_cast_value(spell_cast_id cast, std::string& out) const {
  const auto found = casts_.find(cast);
  out += found != casts_.end() ? "cast " : "cast @";
  write_whole(found != casts_.end() ? found->second : cast, out);
}

const std::string* Timeline::unit_name(spell_entity entity) const {
  const auto found = units_.find(entity);
  return found == units_.end() ? nullptr : &found->second;
}

void Timeline::write_thing(const spell_value& value, std::string& out) const {
  const auto& things = value.type == SPELL_ENTITY ? objects_ : handles_;
  const auto found = things.find(value.id);
  out += found != things.end() ? '#' : '@';
  write_whole(found != things.end() ? found->second : value.id, out);
}

std::string Timeline::name_of(spell_entity entity) const {
  if (const std::string* name = unit_name(entity)) return *name;
  std::string name;
  write_thing(arena::entity_value(entity), name);
  return name;
}

}  // namespace spellvm::tools
