// The timeline as JSON. docs/cli.md lists the keys.
#include <span>

#include "stdlib/arena/runner.h"
#include "tools/play/timeline/timeline.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

// Empty for a notice that has no line.
std::string_view type_of(uint32_t kind) {
  switch (kind) {
    case SPELL_NOTICE_START: return "start";
    case SPELL_NOTICE_OP: return "op";
    case SPELL_NOTICE_RELEASE: return "release";
    case SPELL_NOTICE_LOG: return "log";
    case SPELL_NOTICE_ERROR: return "error";
    case SPELL_NOTICE_END: return "end";
    case SPELL_NOTICE_REFUSED: return "refused";
    case SPELL_NOTICE_REWIND: return "rewind";
    default: return "";
  }
}

// `key` has its comma, quotes and colon.
void write_member(std::string_view key, std::string_view text, std::string& out) {
  out += key;
  write_quoted(text, out);
}

void write_error(const spell_notice& notice, const spell_location& place, std::string& out) {
  write_member(R"(, "message": )", text_of(notice), out);
  write_member(R"(, "file": )", place.file != nullptr ? place.file : "", out);
  out += R"(, "line": )";
  write_whole(place.line, out);
}

class JsonTimeline : public Timeline {
 public:
  using Timeline::Timeline;

  std::string describe(const spell_value& value) const override {
    std::string text;
    write_value(value, text);
    return text;
  }

 private:
  std::string_view line_end() const override { return "}\n"; }

  void write_line(const spell_notice& notice, std::string& out) override {
    const std::string_view type = type_of(notice.kind);
    if (type.empty()) return;
    const spell_context& context = *notice.context;
    out += R"({"type": ")";
    out += type;
    out += moment_of(context);
    write_quoted(text_of(context.spell), out);
    if (notice.kind != SPELL_NOTICE_REFUSED && notice.kind != SPELL_NOTICE_REWIND) {
      out += R"(, "cast": )";
      write_whole(number_of(context.cast), out);
    }
    write_details(notice, out);
  }

  // Many lines in a row share this part.
  const std::string& moment_of(const spell_context& context) {
    if (context.time == moment_time_ && context.tick == moment_tick_) return moment_;
    moment_time_ = context.time;
    moment_tick_ = context.tick;
    moment_ = R"(", "tick": )";
    write_whole(context.tick, moment_);
    moment_ += R"(, "time": )";
    write_exact(arena::seconds_of(context.time), moment_);
    moment_ += R"(, "spell": )";
    return moment_;
  }

  void write_details(const spell_notice& notice, std::string& out) const {
    switch (notice.kind) {
      case SPELL_NOTICE_OP: write_op(notice, out); break;
      case SPELL_NOTICE_RELEASE:
        write_member(R"(, "op": )", text_of(notice.context->op), out);
        out += R"(, "thing": )";
        write_value(*notice.value, out);
        write_member(R"(, "reason": )", reason_name(notice.reason), out);
        break;
      case SPELL_NOTICE_LOG:
        if (notice.text != nullptr) write_member(R"(, "text": )", text_of(notice), out);
        if (notice.value == nullptr) break;
        out += R"(, "value": )";
        write_value(*notice.value, out);
        break;
      case SPELL_NOTICE_ERROR:
        write_error(notice, notice.stack_count > 0 ? notice.stack[0] : spell_location{}, out);
        break;
      case SPELL_NOTICE_END: write_member(R"(, "outcome": )", outcome_name(notice.outcome), out); break;
      case SPELL_NOTICE_REFUSED:
        write_member(R"(, "reason": )", spell_status_name(notice.refusal), out);
        if (notice.refusal == SPELL_REFUSED_ERROR) write_error(notice, notice.reasons->place, out);
        if (notice.reasons->why.length != 0) write_member(R"(, "why": )", text_of(notice.reasons->why), out);
        break;
      default: break;
    }
  }

  void write_op(const spell_notice& notice, std::string& out) const {
    write_member(R"(, "op": )", text_of(notice.context->op), out);
    out += R"(, "args": {)";
    for (const spell_argument& argument : std::span(notice.arguments, notice.argument_count)) {
      if (&argument != notice.arguments) out += ", ";
      write_quoted(argument.name, out);
      out += ": ";
      write_value(argument.value, out);
    }
    out += '}';
  }

  void write_result(const spell_notice& done, std::string& out) override {
    if (done.value == nullptr || done.value->type == SPELL_NOTHING) return;
    if (done.made_thing == 0 && done.value->type == SPELL_HANDLE) return;
    out += done.made_thing != 0 ? R"(, "thing": )" : R"(, "result": )";
    write_value(*done.value, out);
  }

  void write_value(const spell_value& value, std::string& out) const {
    switch (value.type) {
      case SPELL_NUMBER: write_json_number(value.number, out); break;
      case SPELL_BOOL: out += value.id != 0 ? "true" : "false"; break;
      case SPELL_STRING: write_quoted(text_of(value), out); break;
      case SPELL_ENTITY:
      case SPELL_CAST:
      case SPELL_HANDLE: write_name(value, out); break;
      case SPELL_VEC3:
        out += '[';
        write_json_number(value.vector.x, out);
        out += ", ";
        write_json_number(value.vector.y, out);
        out += ", ";
        write_json_number(value.vector.z, out);
        out += ']';
        break;
      default:
        out += '[';
        for (const spell_value& item : std::span(value.items, value.count)) {
          if (&item != value.items) out += ", ";
          write_value(item, out);
        }
        out += ']';
    }
  }

  void write_name(const spell_value& value, std::string& out) const {
    if (value.id == 0) {
      out += "null";
    } else if (const std::string* name = value.type == SPELL_ENTITY ? unit_name(value.id) : nullptr) {
      write_quoted(*name, out);
    } else {
      out += '"';
      if (value.type == SPELL_CAST) {
        write_cast_value(value.id, out);
      } else {
        write_thing(value, out);
      }
      out += '"';
    }
  }

  std::string moment_;
  int64_t moment_time_ = -1;
  uint64_t moment_tick_ = 0;
};

}  // namespace

std::unique_ptr<Timeline> make_json_timeline(Timeline::Sink sink) {
  return std::make_unique<JsonTimeline>(std::move(sink));
}

}  // namespace spellvm::tools
