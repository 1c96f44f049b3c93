// The timeline for people:
//
//     time   tick  cast
//    0.000      0  1 fireball  start caster=hero target=dummy1
//    0.000      0  1 fireball  play_sfx path="sfx/fireball_cast.ogg" -> #1
//    0.400     24  1 fireball  deal_damage amount=50 target=dummy1 -> 50
#include <absl/strings/str_format.h>

#include <algorithm>
#include <span>

#include "stdlib/arena/runner.h"
#include "stdlib/arena/values.h"
#include "tools/play/palette.h"
#include "tools/play/timeline/timeline.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

constexpr std::string_view kHeading = "    time   tick  cast";
constexpr size_t kMomentWidth = kHeading.find("cast");
constexpr size_t kWidestCastColumn = 32;
constexpr uint32_t kMostCallsShown = 8;

using NumberWriter = void (*)(double, std::string&);

class PlainTimeline : public Timeline {
 public:
  PlainTimeline(Sink sink, bool colour, bool has_columns)
      : Timeline(std::move(sink)), palette_(colour), has_columns_(has_columns) {}

  std::string describe(const spell_value& value) const override {
    std::string text;
    write_value(value, write_exact, text);
    return text;
  }

 private:
  std::string_view line_end() const override { return "\n"; }

  void write_line(const spell_notice& notice, std::string& out) override {
    if (has_columns_) {
      const spell_context& context = *notice.context;
      write_moment(context.time, context.tick, out);
      cast_width_ =
          write_cast(notice.kind == SPELL_NOTICE_REFUSED ? 0 : number_of(context.cast), text_of(context.spell), out);
    }
    switch (notice.kind) {
      case SPELL_NOTICE_START: write_start(*notice.context, out); break;
      case SPELL_NOTICE_OP: write_op(notice, out); break;
      case SPELL_NOTICE_RELEASE: write_release(notice, out); break;
      case SPELL_NOTICE_LOG: write_log(notice, out); break;
      case SPELL_NOTICE_ERROR: write_error(notice, out); break;
      case SPELL_NOTICE_END: write_end(notice.outcome, out); break;
      case SPELL_NOTICE_REFUSED: write_refusal(notice, out); break;
      case SPELL_NOTICE_PAUSE: write_pause(notice, out); break;
      default: paint(palette_.yellow, "the game went back to an earlier state", out);
    }
  }

  // It leaves the width of the columns alone, so that the other lines are the same with a trace and without.
  void write_trace_line(const TraceLine& line, std::string& out) override {
    write_moment(line.time, line.tick, out);
    write_cast(number_of(line.cast_id), line.spell, out);
    paint(palette_.dim, "| ", out);
    out.append(2 * std::min(line.depth, kMostCallsShown), ' ');
    std::string text;
    write_harmless(line.text, text);
    paint(line.kind == TraceLine::Kind::Note ? palette_.yellow : "", text, out);
    if (!line.place.file.empty()) {
      out.append(palette_.dim).append("  at ");
      write_harmless(line.place.file, out);
      out.append(":").append(std::to_string(line.place.line)).append(palette_.plain);
    }
    out += '\n';
  }

  void paint(std::string_view colour, std::string_view text, std::string& out) const {
    if (colour.empty()) {
      out += text;
    } else {
      out.append(colour).append(text).append(palette_.plain);
    }
  }

  // Many lines in a row share this part.
  void write_moment(int64_t time, uint64_t tick, std::string& out) {
    if (moment_.empty()) {
      paint(palette_.dim, kHeading, out);
      out += '\n';
    }
    if (time != moment_time_ || tick != moment_tick_) {
      moment_time_ = time;
      moment_tick_ = tick;
      moment_.clear();
      paint(palette_.dim, absl::StrFormat("%8.3f %6d  ", arena::seconds_of(time), tick), moment_);
    }
    out += moment_;
  }

  // The lines are not kept, so the column can only grow with the longest name so far. It gives the new width.
  size_t write_cast(uint64_t number, std::string_view spell, std::string& out) const {
    const size_t start = out.size();
    if (number == 0) {
      out += '-';
    } else {
      write_whole(number, out);
    }
    out += ' ';
    write_harmless(spell, out);
    const size_t width = characters_in(std::string_view(out).substr(start));
    const size_t column = std::max(cast_width_, width);
    // What an op causes stands under it, indented.
    out.append(column - width + 2 + 2 * depth(), ' ');
    return std::min(column, kWidestCastColumn);
  }

  void write_start(const spell_context& context, std::string& out) const {
    paint(palette_.green, "start", out);
    out += " caster=";
    write_value(arena::entity_value(context.caster), write_exact, out);
    out += " target=";
    write_value(arena::entity_value(context.target), write_exact, out);
  }

  void write_op(const spell_notice& notice, std::string& out) const {
    out += palette_.bold;
    write_harmless(text_of(notice.context->op), out);
    out += palette_.plain;
    for (const spell_argument& argument : std::span(notice.arguments, notice.argument_count)) {
      if (argument.value.type == SPELL_STRING && argument.value.count == 0) continue;
      out += ' ';
      write_harmless(argument.name, out);
      out += '=';
      write_value(argument.value, write_rounded, out);
    }
  }

  void write_result(const spell_notice& done, std::string& out) override {
    if (done.value == nullptr || done.value->type == SPELL_NOTHING) return;
    out += " -> ";
    write_value(*done.value, write_rounded, out);
  }

  void write_release(const spell_notice& notice, std::string& out) const {
    out.append(palette_.dim).append("release ");
    write_value(*notice.value, write_exact, out);
    out += " (";
    write_harmless(text_of(notice.context->op), out);
    out.append("): ").append(reason_name(notice.reason)).append(palette_.plain);
  }

  void write_log(const spell_notice& notice, std::string& out) const {
    paint(palette_.cyan, "log", out);
    if (notice.text != nullptr) {
      out += ' ';
      write_harmless(text_of(notice), out);
    }
    if (notice.value != nullptr) {
      out += notice.text != nullptr ? ": " : " ";
      write_value(*notice.value, write_exact, out);
    }
  }

  // Goes on with a line's words on the next line.
  std::string next_line() const {
    return '\n' + std::string(has_columns_ ? kMomentWidth + cast_width_ + 4 + 2 * depth() : 2, ' ');
  }

  void write_error(const spell_notice& notice, std::string& out) const {
    paint(palette_.red, "error: ", out);
    write_harmless(text_of(notice), out);
    const std::string new_line = next_line();
    for (const spell_location& call : std::span(notice.stack, std::min(notice.stack_count, kMostCallsShown))) {
      out += new_line;
      write_location(call, out);
    }
    if (notice.stack_count > kMostCallsShown) out += new_line + "...";
  }

  static void write_location(const spell_location& location, std::string& out) {
    out += "at ";
    write_harmless(location.file, out);
    absl::StrAppendFormat(&out, ":%d:%d", location.line, location.column);
    if (*location.function == '\0') return;
    out += " in ";
    write_harmless(location.function, out);
  }

  void write_end(spell_outcome outcome, std::string& out) const {
    const std::string_view unfinished = outcome == SPELL_OUTCOME_FAILED ? palette_.red : palette_.yellow;
    out.append(outcome == SPELL_OUTCOME_FINISHED ? palette_.green : unfinished).append("end: ");
    out.append(outcome_name(outcome)).append(palette_.plain);
  }

  void write_refusal(const spell_notice& notice, std::string& out) const {
    paint(palette_.yellow, "refused: ", out);
    out += spell_status_name(notice.refusal);
    const std::string_view why = notice.text != nullptr ? text_of(notice) : text_of(notice.reasons->why);
    if (why.empty()) return;
    out += ": ";
    write_harmless(why, out);
    if (notice.refusal != SPELL_REFUSED_ERROR || notice.reasons->place.file == nullptr) return;
    out += next_line();
    write_location(notice.reasons->place, out);
  }

  void write_pause(const spell_notice& notice, std::string& out) const {
    paint(palette_.yellow, "paused by the instruction budget", out);
    if (notice.stack_count == 0) return;
    out += ' ';
    write_location(notice.stack[0], out);
  }

  void write_value(const spell_value& value, NumberWriter write_number, std::string& out) const {
    switch (value.type) {
      case SPELL_NUMBER: write_number(value.number, out); break;
      case SPELL_BOOL: out += value.id != 0 ? "true" : "false"; break;
      case SPELL_STRING: write_quoted(text_of(value), out); break;
      case SPELL_ENTITY:
      case SPELL_CAST:
      case SPELL_HANDLE: write_name(value, out); break;
      case SPELL_VEC3:
        out += '(';
        write_number(value.vector.x, out);
        out += ", ";
        write_number(value.vector.y, out);
        out += ", ";
        write_number(value.vector.z, out);
        out += ')';
        break;
      default:
        out += '[';
        for (const spell_value& item : std::span(value.items, value.count)) {
          if (&item != value.items) out += ", ";
          write_value(item, write_number, out);
        }
        out += ']';
    }
  }

  void write_name(const spell_value& value, std::string& out) const {
    if (value.id == 0) {
      out += "none";
    } else if (const std::string* name = value.type == SPELL_ENTITY ? unit_name(value.id) : nullptr) {
      write_harmless(*name, out);
    } else if (value.type == SPELL_CAST) {
      write_cast_value(value.id, out);
    } else {
      write_thing(value, out);
    }
  }

  Palette palette_;
  bool has_columns_;
  size_t cast_width_ = 0;
  std::string moment_;
  int64_t moment_time_ = -1;
  uint64_t moment_tick_ = 0;
};

}  // namespace

std::unique_ptr<Timeline> make_plain_timeline(Timeline::Sink sink, bool colour) {
  return std::make_unique<PlainTimeline>(std::move(sink), colour, true);
}

std::unique_ptr<Timeline> make_bare_timeline() {
  return std::make_unique<PlainTimeline>([](std::string_view /*lines*/) {}, false, false);
}

}  // namespace spellvm::tools
