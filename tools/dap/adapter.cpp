#include "tools/dap/adapter.h"

#include <absl/strings/str_format.h>

#include <filesystem>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "tools/dap/breakpoints.h"
#include "tools/dap/views.h"
#include "tools/files/failure.h"
#include "tools/files/messages.h"

namespace spellvm::tools::dap {
namespace {

using compiler::in_quotes;
using compiler::Json;
using compiler::json_bool;

const std::map<std::string_view, Move> kMoves = {{"continue", Move::Continue}, {"next", Move::Over},
                                                 {"stepIn", Move::In},         {"stepOut", Move::Out},
                                                 {"stepBack", Move::Back},     {"reverseContinue", Move::ContinueBack}};

[[noreturn]] void refuse(const std::string& cause) { throw Failure(Exit::Usage, cause); }

// ---- Arguments. One that is absent or null has the empty value. ----

const Json& argument(const Json& object, std::string_view key) {
  static const Json absent;
  const Json* found = object.find(key);
  return found != nullptr ? *found : absent;
}

template <class Value>
Value value_of(const Json& json, std::string_view key, const char* kind) {
  if (json.is_null()) return {};
  if (const Value* value = std::get_if<Value>(&json.value)) return *value;
  refuse(in_quotes(key) + " must be " + kind + ", not " + json.kind_name());
}

std::string text_in(const Json& object, std::string_view key) {
  return value_of<std::string>(argument(object, key), key, "a string");
}
bool flag_in(const Json& object, std::string_view key) {
  return value_of<bool>(argument(object, key), key, "true or false");
}
Json::Array list_in(const Json& object, std::string_view key) {
  return value_of<Json::Array>(argument(object, key), key, "a list");
}

uint32_t count_in(const Json& object, std::string_view key) {
  return static_cast<uint32_t>(
      std::clamp<double>(value_of<double>(argument(object, key), key, "a number"), 0, INT32_MAX));
}

class Adapter {
 public:
  explicit Adapter(std::FILE* output) : output_(output) {}

  // Returns false once the editor has disconnected.
  bool receive(std::string text) {
    const compiler::Source source("message", std::move(text));
    compiler::Diagnostics ignored;
    const std::optional<Json> request = compiler::read_json(source, ignored);
    const std::string* command = request ? argument(*request, "command").string() : nullptr;
    const double* number = request ? argument(*request, "seq").number() : nullptr;
    if (command == nullptr || number == nullptr) {
      say("stderr", "A message was passed over, as it is not a request.\n");
    } else {
      answer(*command, *number, argument(*request, "arguments"));
    }
    for (JsonMembers& event : std::exchange(events_, {})) send("event", std::move(event));
    return !is_disconnected_;
  }

 private:
  // ---- Messages ----

  void send(const char* type, JsonMembers members) {
    members.insert(members.begin(),
                   {{"seq", std::to_string(++latest_message_)}, {"type", compiler::json_string(type)}});
    write_message(output_, compiler::json_object(members));
  }

  // Events follow the response to the request that caused them.
  void announce(const char* event, const JsonMembers& body = {}) {
    events_.push_back({{"event", compiler::json_string(event)}, {"body", compiler::json_object(body)}});
  }

  void say(const char* category, const std::string& text) {
    announce("output", {{"category", compiler::json_string(category)}, {"output", compiler::json_string(text)}});
  }

  void answer(const std::string& command, double number, const Json& arguments) {
    JsonMembers response = {{"request_seq", compiler::json_number(number)},
                            {"command", compiler::json_string(command)}};
    try {
      response.emplace_back("body", compiler::json_object(obey(command, arguments)));
      response.emplace_back("success", "true");
    } catch (const std::exception& error) {
      response.emplace_back("success", "false");
      response.emplace_back("message", compiler::json_string(error.what()));
    }
    send("response", std::move(response));
  }

  JsonMembers obey(const std::string& command, const Json& arguments) {
    if (command == "initialize") return initialize(arguments);
    if (command == "disconnect") {
      is_disconnected_ = true;
      return {};
    }
    if (!origin_) refuse("the first request must be \"initialize\"");
    if (command == "launch") return launch(arguments);
    if (command == "setBreakpoints") return set_breakpoints(arguments);
    if (command == "setExceptionBreakpoints" || command == "pause") return {};
    if (command == "configurationDone") return finish_configuration();
    if (command == "threads") return views_ ? views_->threads() : JsonMembers{{"threads", "[]"}};
    if (command == "stackTrace") {
      return views().stack(count_in(arguments, "threadId"), count_in(arguments, "startFrame"),
                           count_in(arguments, "levels"));
    }
    if (command == "scopes") return views().scopes(count_in(arguments, "frameId"));
    if (command == "variables") return views().variables(count_in(arguments, "variablesReference"));
    if (command == "evaluate")
      return views().value_of(text_in(arguments, "expression"), count_in(arguments, "frameId"));
    if (command == "exceptionInfo") return describe_error();
    if (!kMoves.contains(command)) refuse("there is no request " + in_quotes(command));
    views();
    go(kMoves.at(command), count_in(arguments, "threadId") - size_t{1});
    return {{"allThreadsContinued", "true"}};
  }

  // ---- Starting ----

  JsonMembers initialize(const Json& arguments) {
    const auto first_number = [&](const char* key) {
      return argument(arguments, key).is_null() || flag_in(arguments, key) ? 1U : 0U;
    };
    origin_ = Origin{first_number("linesStartAt1"), first_number("columnsStartAt1")};
    announce("initialized");
    return {{"supportsConfigurationDoneRequest", "true"},
            {"supportsStepBack", "true"},
            {"supportsEvaluateForHovers", "true"},
            {"supportsExceptionInfoRequest", "true"}};
  }

  JsonMembers launch(const Json& arguments) {
    if (launch_) refuse("something has been launched already");
    std::vector<std::string> paths = {text_in(arguments, "program")};
    if (paths[0].empty()) refuse("\"program\" must be the path of a spell, a scene or a recording");
    for (const Json& path : list_in(arguments, "paths"))
      paths.push_back(value_of<std::string>(path, "paths", "a list of strings"));
    if (const std::string folder = text_in(arguments, "cwd"); !folder.empty())
      std::filesystem::current_path(compiler::path_of(folder));
    stops_on_entry_ = flag_in(arguments, "stopOnEntry");
    stops_ = !flag_in(arguments, "noDebug");
    launch_.emplace(paths, text_in(arguments, "spell"));

    cursor_.emplace(launch_->trace(), [this](const TracePlace& place) { return breakpoints_.is_at(place); });
    for (const Breakpoint& unreached : breakpoints_.use(*launch_)) {
      announce("breakpoint", {{"reason", R"("changed")"}, {"breakpoint", json_of(unreached)}});
    }
    if (!launch_->warning().empty()) say("stderr", compiler::harmless(launch_->warning()) + "\n");
    if (is_configured_) start();
    return {};
  }

  JsonMembers finish_configuration() {
    if (!std::exchange(is_configured_, true) && launch_) start();
    return {};
  }

  void start() {
    if (!stops_) return end();
    if (!stops_on_entry_) return go(Move::Continue, 0);
    const Cursor::Reason reason = cursor_->move(Move::In, 0);
    stop(reason == Cursor::Reason::Step ? Cursor::Reason::Start : reason);
  }

  std::string json_of(const Breakpoint& breakpoint) const {
    JsonMembers members = {{"id", std::to_string(breakpoint.id)},
                           {"verified", json_bool(breakpoint.is_reached)},
                           {"line", std::to_string(breakpoint.line - 1 + origin_->line)}};
    if (!breakpoint.is_reached) members.emplace_back("message", R"("This run never reaches a step on this line.")");
    return compiler::json_object(members);
  }

  JsonMembers set_breakpoints(const Json& arguments) {
    std::vector<uint32_t> lines;
    for (const Json& wanted : list_in(arguments, "breakpoints"))
      lines.push_back(count_in(wanted, "line") + 1 - origin_->line);
    std::vector<std::string> answers;
    for (const Breakpoint& breakpoint : breakpoints_.set(text_in(argument(arguments, "source"), "path"), lines)) {
      answers.push_back(json_of(breakpoint));
    }
    return {{"breakpoints", compiler::json_array(answers)}};
  }

  // ---- Moving ----

  Views& views() {
    if (!views_) refuse("the debugger has not stopped at a step");
    return *views_;
  }

  void go(Move move, size_t strand) { stop(cursor_->move(move, strand)); }

  void stop(Cursor::Reason reason) {
    if (reason == Cursor::Reason::End) return end();
    const Moment& moment = *cursor_->moment();
    const bool is_error = moment.kind == Moment::Kind::Error;
    views_.emplace(*launch_, *cursor_, *origin_);
    say_lines_up_to(moment.lines + (is_error ? 1 : 0));
    const char* name = reason == Cursor::Reason::Step    ? "step"
                       : reason == Cursor::Reason::Start ? "entry"
                                                         : "breakpoint";
    JsonMembers body = {{"reason", compiler::json_string(is_error ? "exception" : name)},
                        {"threadId", std::to_string(thread_of(moment.strand))},
                        {"allThreadsStopped", "true"}};
    if (is_error) body.emplace_back("text", compiler::json_string(error_text()));
    announce("stopped", body);
  }

  void end() {
    views_.reset();
    say_lines_up_to(launch_->trace().lines.size());
    const auto is_error = [](const TraceLine& line) { return line.kind == TraceLine::Kind::Error; };
    announce("exited",
             {{"exitCode",
               std::any_of(launch_->trace().lines.begin(), launch_->trace().lines.end(), is_error) ? "1" : "0"}});
    announce("terminated");
  }

  // The console gets each line once, when the debugger first passes it. It leaves out the steps, which the editor
  // shows.
  void say_lines_up_to(size_t end) {
    std::string text;
    for (const std::vector<TraceLine>& lines = launch_->trace().lines; lines_said_ < std::min(end, lines.size());
         ++lines_said_) {
      const TraceLine& line = lines[lines_said_];
      if (line.kind == TraceLine::Kind::Step) continue;
      const std::string cast = line.cast != 0 ? std::to_string(line.cast) : "-";
      absl::StrAppendFormat(&text, "%8.3f  %s %s  %s\n", arena::seconds_of(line.time), cast,
                            compiler::harmless(line.spell),
                            compiler::harmless(line.text.substr(0, line.text.find('\n'))));
    }
    if (!text.empty()) say("stdout", text);
  }

  std::string error_text() const {
    const std::string& text = launch_->trace().lines.at(cursor_->moment()->lines).text;
    return text.substr(0, text.find('\n'));
  }

  JsonMembers describe_error() {
    if (!views_ || cursor_->moment()->kind != Moment::Kind::Error) refuse("the debugger has not stopped at an error");
    return {{"exceptionId", R"("error")"},
            {"description", compiler::json_string(error_text())},
            {"breakMode", R"("always")"}};
  }

  std::FILE* output_;
  uint64_t latest_message_ = 0;
  std::vector<JsonMembers> events_;
  std::optional<Origin> origin_;  // It is known once the editor has sent "initialize".
  bool is_configured_ = false;
  bool is_disconnected_ = false;
  bool stops_ = true;
  bool stops_on_entry_ = false;
  size_t lines_said_ = 0;

  Breakpoints breakpoints_;
  std::optional<Launch> launch_;
  std::optional<Cursor> cursor_;
  std::optional<Views> views_;  // There are these while the debugger is stopped at a moment.
};

}  // namespace

void serve(std::FILE* input, std::FILE* output) {
  Adapter adapter(output);
  while (std::optional<std::string> message = read_message(input)) {
    if (!adapter.receive(std::move(*message))) return;
  }
}

}  // namespace spellvm::tools::dap
