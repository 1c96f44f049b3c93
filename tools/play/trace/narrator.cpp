#include "tools/play/trace/narrator.h"

#include <absl/strings/str_cat.h>

#include "stdlib/arena/values.h"
#include "tools/play/timeline/words.h"
#include "vm/sim/execution.h"

namespace spellvm::tools {
namespace {

constexpr uint32_t kMostItemsShown = 32;

}  // namespace

bool tells_of_error(const spell_notice& notice) {
  return notice.kind == SPELL_NOTICE_ERROR ||
         (notice.kind == SPELL_NOTICE_REFUSED && notice.refusal == SPELL_REFUSED_ERROR);
}

std::string duration_in_words(Flicks length) {
  std::string words;
  write_rounded(to_seconds(length), words);
  return words + " s";
}

Narrator::Narrator(Trace& trace, const TraceOptions& options)
    : trace_(trace), options_(options), only_spell_(hash_name(options.only_spell)), words_(make_bare_timeline()) {}

Narrator::LineIndex Narrator::add(TraceLine line) {
  if (trace_.is_cut) return std::nullopt;
  line.time = world_->scheduler.now();
  line.tick = world_->scheduler.tick();
  line.cast = number_of(line.cast_id);
  bytes_ += sizeof line + line.text.size();
  trace_.is_cut = trace_.lines.size() >= kMostTraceLines || bytes_ > kMostTraceBytes;
  if (!trace_.is_cut) {
    trace_.lines.push_back(std::move(line));
    return trace_.lines.size() - 1;
  }
  const std::string limit =
      bytes_ > kMostTraceBytes ? absl::StrCat(kMostTraceBytes >> 20U, " MiB") : absl::StrCat(kMostTraceLines, " lines");
  trace_.lines.push_back(
      {.kind = TraceLine::Kind::Note,
       .time = line.time,
       .tick = line.tick,
       .text = "the trace is cut here, at its limit of " + limit + "; trace one spell, or fewer seconds"});
  return std::nullopt;
}

Narrator::LineIndex Narrator::add(TraceLine::Kind kind, const Cast* cast, std::string text, TracePlace place,
                                  uint32_t depth) {
  TraceLine line{.kind = kind, .depth = depth, .text = std::move(text), .place = place};
  if (cast != nullptr) {
    line.cast_id = cast->id();
    line.spell = trace_.keep(cast->code().name.view());
  }
  return add(std::move(line));
}

Narrator::LineIndex Narrator::add(TraceLine::Kind kind, const spell_context& context, std::string text,
                                  TracePlace place) {
  return add({.kind = kind,
              .cast_id = context.cast,
              .spell = trace_.keep(text_of(context.spell)),
              .text = std::move(text),
              .place = place});
}

void Narrator::extend(size_t line, std::string_view text) {
  bytes_ += text.size();
  trace_.lines[line].text += text;
}

void Narrator::retract(size_t first) {
  if (first < closed_ || trace_.is_cut) return;
  for (; trace_.lines.size() > first; trace_.lines.pop_back()) {
    bytes_ -= sizeof(TraceLine) + trace_.lines.back().text.size();
  }
}

void Narrator::close() {
  for (; closed_ < trace_.lines.size(); ++closed_) {
    const TraceLine& line = trace_.lines[closed_];
    const bool is_new = line.kind != TraceLine::Kind::Timeline && line.kind != TraceLine::Kind::Error;
    if (is_new && options_.show) options_.show(line);
  }
}

void Narrator::hear(const spell_notice& notice) {
  close();
  if (trace_.is_cut) return;
  words_->hear(notice);
  if (notice.kind == SPELL_NOTICE_OP_DONE) {
    if (open_ops_.back()) extend(*open_ops_.back(), words_->words_for(notice));
    open_ops_.pop_back();
  } else if (notice.kind != SPELL_NOTICE_NAME) {
    const Execution* running = world_->in_progress.execution;
    TracePlace place = place_of(notice);
    if (notice.kind == SPELL_NOTICE_OP && running != nullptr && running->cast().id() == notice.context->cast) {
      place = place_of(running->cast().code(), running->decoded().position);
    }
    const LineIndex line = add(tells_of_error(notice) ? TraceLine::Kind::Error : TraceLine::Kind::Timeline,
                               *notice.context, words_->words_for(notice), place);
    if (notice.kind == SPELL_NOTICE_OP) open_ops_.push_back(line);
  }
  close();
}

std::string Narrator::words_for(Type type, const Slot* slots) const {
  // The world would keep for good any text that it handed out.
  if (type == Type::String) return words_for(arena::string_value(world_->texts.find(slots->bits).view()));
  if (type == Type::Nothing) return "?";
  if (!is_list(type)) {
    spell_value value;
    world_->exporter().write(value, type, slots);
    return words_for(value);
  }
  const uint32_t length = length_of(slots->list, item_of(type));
  std::string words = "[";
  for (uint32_t index = 0; index < std::min(length, kMostItemsShown); ++index) {
    Slot item[3];
    load_item(item, slots->list->bytes() + index * item_size(item_of(type)), item_of(type));
    words += (index > 0 ? ", " : "") + words_for(item_of(type), item);
  }
  return words + (length > kMostItemsShown ? absl::StrCat(", ... (", length, " in all)]") : "]");
}

TracePlace Narrator::place_of(const Code& code, const SourcePosition& position) const {
  return {trace_.keep(code.files[position.file].view()), position.line, position.column};
}

TracePlace Narrator::place_of(const spell_notice& notice) const {
  spell_location location = notice.stack_count > 0 ? notice.stack[0] : spell_location{};
  if (notice.kind == SPELL_NOTICE_REFUSED) location = notice.reasons->place;
  if (location.file == nullptr) return {};
  return {trace_.keep(location.file), location.line, location.column};
}

}  // namespace spellvm::tools
