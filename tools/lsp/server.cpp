#include "tools/lsp/server.h"

#include <spellvm/values.h>

#include <filesystem>
#include <set>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "tools/lsp/requests.h"

namespace spellvm::tools::lsp {
namespace {

struct Feature {
  std::string (*answer)(const Request&);
  bool looks_at_disk = false;  // Its answer covers files that are not open, so it must not go by old copies of them.
};

const std::map<std::string_view, Feature>& features() {
  static const std::map<std::string_view, Feature> kFeatures = {
      {"textDocument/codeAction", {code_actions}},      {"textDocument/completion", {complete}},
      {"textDocument/definition", {definition, true}},  {"textDocument/documentSymbol", {document_symbols}},
      {"textDocument/formatting", {formatting}},        {"textDocument/hover", {hover}},
      {"textDocument/prepareRename", {prepare_rename}}, {"textDocument/references", {references, true}},
      {"textDocument/rename", {rename, true}},          {"textDocument/semanticTokens/full", {semantic_tokens}},
      {"textDocument/signatureHelp", {signature_help}},
  };
  return kFeatures;
}

std::string capabilities() {
  const auto triggers = [](std::string_view characters) {
    std::vector<std::string> texts;
    for (const char c : characters) texts.push_back(json_string({&c, 1}));
    return json_object({{"triggerCharacters", json_array(texts)}});
  };
  constexpr const char* kIncremental = "2";
  return json_object({
      {"textDocumentSync", json_object({{"openClose", "true"}, {"change", kIncremental}, {"save", "true"}})},
      {"codeActionProvider", "true"},
      {"completionProvider", triggers("\"'.")},
      {"definitionProvider", "true"},
      {"documentFormattingProvider", "true"},
      {"documentSymbolProvider", "true"},
      {"hoverProvider", "true"},
      {"referencesProvider", "true"},
      {"renameProvider", json_object({{"prepareProvider", "true"}})},
      {"semanticTokensProvider", json_object({{"legend", semantic_token_legend()}, {"full", "true"}})},
      {"signatureHelpProvider", triggers("(,")},
  });
}

const Json* find_nested(const Json& json, std::initializer_list<std::string_view> keys) {
  const Json* found = &json;
  for (const std::string_view key : keys) found = found != nullptr ? found->find(key) : nullptr;
  return found;
}

void apply_change(const Json& change, std::string& text) {
  const Json* range = change.find("range");
  if (range == nullptr || range->is_null()) {
    text = text_in(change, "text");
    return;
  }
  const size_t start = offset_of(text, position_in(*range, "start"));
  const size_t end = std::max(start, offset_of(text, position_in(*range, "end")));
  text.replace(start, end - start, text_in(change, "text"));
}

class Server {
 public:
  explicit Server(std::FILE* output) : output_(output) {}

  bool has_shut_down() const { return stage_ == Stage::ShutDown; }

  // Returns false for `exit`.
  bool receive(std::string body) {
    const compiler::Source source("message", std::move(body));
    compiler::Diagnostics problems;
    const std::optional<Json> message = compiler::read_json(source, problems);
    const Json* id = message ? message->find("id") : nullptr;
    const Json* method = message ? message->find("method") : nullptr;
    if (method == nullptr && id != nullptr && (message->find("result") != nullptr || message->find("error") != nullptr))
      return true;
    const bool is_notification = id == nullptr && method != nullptr && method->string() != nullptr;
    const std::string json_id = id != nullptr ? compiler::json_text(*id) : "null";
    try {
      if (!message) throw RequestError(ErrorCode::ParseError, "the message is not JSON, or is over 16 MiB");
      if (method == nullptr || method->string() == nullptr)
        throw RequestError(ErrorCode::InvalidRequest, "the message has no method");
      if (*method->string() == "exit") return false;
      const Json none;
      const Json& params = message->find("params") != nullptr ? *message->find("params") : none;
      if (!is_notification) {
        send({{"id", json_id}, {"result", answer(*method->string(), params)}});
      } else if (stage_ == Stage::Serving) {
        take_note(*method->string(), params);
      }
    } catch (const std::exception& error) {
      send_error(error, is_notification ? "" : json_id);
    }
    return true;
  }

 private:
  enum class Stage : uint8_t { Waiting, Serving, ShutDown };

  // A codebase, the buffers that are open in it, and what the editor has been told of it.
  struct Group {
    explicit Group(const std::string& home) : codebase(home) {}

    Codebase codebase;
    Buffers buffers;
    std::map<std::string, std::string> published;  // For each address that has diagnostics, their JSON.
  };

  // Where an open buffer is kept.
  struct Whereabouts {
    std::string group;
    std::string name;
  };

  // ---- Sending ----

  void send(compiler::JsonMembers members) {
    members.emplace(members.begin(), "jsonrpc", json_string("2.0"));
    write_message(output_, json_object(members));
  }

  void notify(std::string_view method, const compiler::JsonMembers& params) {
    send({{"method", json_string(method)}, {"params", json_object(params)}});
  }

  // A notification has no id to answer, so its error goes to the editor's log.
  void send_error(const std::exception& error, const std::string& json_id) {
    if (json_id.empty()) return notify("window/logMessage", {{"type", "1"}, {"message", json_string(error.what())}});
    const auto* known = dynamic_cast<const RequestError*>(&error);
    const int32_t code = known != nullptr ? known->code() : static_cast<int32_t>(ErrorCode::InternalError);
    send({{"id", json_id},
          {"error", json_object({{"code", std::to_string(code)}, {"message", json_string(error.what())}})}});
  }

  // Tells of each file whose diagnostics have changed, and in any case of `edited_uri`, for which an editor may be
  // waiting.
  void publish(Group& group, const std::string& edited_uri) {
    std::map<std::string, std::string> now;
    for (const auto& [name, found] : group.codebase.diagnostics()) {
      const File* file = group.codebase.find(name);
      if (file == nullptr || found.empty()) continue;
      std::vector<std::string> items;
      items.reserve(found.size());
      for (const compiler::Diagnostic& diagnostic : found) items.push_back(json_diagnostic(*file, diagnostic));
      now[file->uri] = json_array(items);
    }
    const auto tell = [&](const std::string& uri) {
      notify("textDocument/publishDiagnostics",
             {{"uri", json_string(uri)}, {"diagnostics", now.contains(uri) ? now[uri] : "[]"}});
    };
    for (const auto& [uri, old] : group.published) {
      if (!now.contains(uri) && uri != edited_uri) tell(uri);
    }
    for (const auto& [uri, json] : now) {
      if (group.published[uri] != json && uri != edited_uri) tell(uri);
    }
    if (!edited_uri.empty()) tell(edited_uri);
    group.published = std::move(now);
  }

  // ---- Requests ----

  std::string answer(const std::string& method, const Json& params) {
    if (stage_ == Stage::Waiting && method != "initialize")
      throw RequestError(ErrorCode::ServerNotInitialized, "send `initialize` first");
    if (stage_ == Stage::ShutDown) throw RequestError(ErrorCode::InvalidRequest, "the server has shut down");
    if (method == "initialize") return initialize(params);
    if (method == "shutdown") {
      stage_ = Stage::ShutDown;
      return "null";
    }
    const auto feature = features().find(method);
    if (feature == features().end())
      throw RequestError(ErrorCode::MethodNotFound, "there is no method " + compiler::in_quotes(method));

    const std::string& uri = text_in(member_of(params, "textDocument"), "uri");
    const Whereabouts where = whereabouts_of(uri);
    const bool is_new = !groups_.contains(where.group);
    Group& group = group_of(where);
    if (is_new || (feature->second.looks_at_disk && group.codebase.is_behind_disk())) refresh(group, "");
    const File* file = group.codebase.find(where.name);
    if (file == nullptr) return "null";
    group.codebase.enter(file);
    return feature->second.answer({group.codebase, *file, params});
  }

  std::string initialize(const Json& params) {
    if (stage_ != Stage::Waiting) throw RequestError(ErrorCode::InvalidRequest, "`initialize` was sent already");
    stage_ = Stage::Serving;
    add_root(params.find("rootUri"));
    if (const Json* folders = params.find("workspaceFolders"); folders != nullptr && folders->array() != nullptr) {
      for (const Json& folder : *folders->array()) add_root(folder.find("uri"));
    }
    const Json* watches =
        find_nested(params, {"capabilities", "workspace", "didChangeWatchedFiles", "dynamicRegistration"});
    editor_can_watch_ = watches != nullptr && watches->boolean() != nullptr && *watches->boolean();
    const std::string info = json_object({{"name", json_string("spellvm")}, {"version", json_string(spell_version())}});
    return json_object({{"capabilities", capabilities()}, {"serverInfo", info}});
  }

  void add_root(const Json* uri) {
    const std::string path = uri != nullptr && uri->string() != nullptr ? path_of_uri(*uri->string()) : "";
    if (!path.empty()) roots_.insert(compiler::utf8_of(compiler::path_of(identity_of(path)) / ""));
  }

  // ---- Notifications ----

  void take_note(const std::string& method, const Json& params) {
    if (method == "initialized" && editor_can_watch_) ask_to_watch_files();
    if (method == "workspace/didChangeWatchedFiles") refresh_all("");
    if (!method.starts_with("textDocument/did")) return;

    const Json& document = member_of(params, "textDocument");
    const std::string& uri = text_in(document, "uri");
    if (method == "textDocument/didOpen") return open(uri, text_in(document, "text"));
    const auto where = open_.find(uri);
    if (where == open_.end()) return;
    Group& group = group_of(where->second);
    if (method == "textDocument/didSave") refresh_all(uri);
    if (method == "textDocument/didChange") change(group, where->second.name, member_of(params, "contentChanges"));
    if (method == "textDocument/didClose") close(uri);
  }

  void ask_to_watch_files() {
    const std::string watchers =
        json_array({json_object({{"globPattern", json_string("**/*.{json,JSON,csv,CSV,pack}")}})});
    const std::string registration = json_object({{"id", json_string("files")},
                                                  {"method", json_string("workspace/didChangeWatchedFiles")},
                                                  {"registerOptions", json_object({{"watchers", watchers}})}});
    send({{"id", json_string("watch")},
          {"method", json_string("client/registerCapability")},
          {"params", json_object({{"registrations", json_array({registration})}})}});
  }

  void open(const std::string& uri, std::string text) {
    const Whereabouts where = open_[uri] = whereabouts_of(uri);
    Group& group = group_of(where);
    const std::string path = path_of_uri(uri);
    group.buffers[where.name] = {uri, path.empty() ? uri : path, std::move(text)};
    refresh(group, uri);
  }

  void close(const std::string& uri) {
    const Whereabouts where = open_.extract(uri).mapped();
    Group& group = group_of(where);
    group.buffers.erase(where.name);
    refresh(group, "");
    if (group.codebase.files().empty()) groups_.erase(where.group);
  }

  void change(Group& group, const std::string& name, const Json& changes) {
    if (changes.array() == nullptr) throw RequestError(ErrorCode::InvalidParams, R"("contentChanges" must be a list)");
    Buffer& buffer = group.buffers.at(name);
    std::string text = buffer.text;
    for (const Json& one : *changes.array()) apply_change(one, text);
    buffer.text = text;
    group.codebase.set_text(name, std::move(text));
    publish(group, buffer.uri);
  }

  void refresh(Group& group, const std::string& edited_uri) {
    group.codebase.refresh(group.buffers);
    publish(group, edited_uri);
  }

  // A project file may have come or gone, and an open buffer may then belong elsewhere.
  void refresh_all(const std::string& edited_uri) {
    for (auto& [uri, where] : open_) {
      const Whereabouts now = locate(uri);
      if (now.group == where.group) continue;
      group_of(now).buffers.insert(group_of(where).buffers.extract(where.name));
      where.group = now.group;
    }
    for (auto& [key, group] : groups_) {
      if (!group.buffers.empty()) continue;
      for (const auto& [uri, old] : group.published) {
        notify("textDocument/publishDiagnostics", {{"uri", json_string(uri)}, {"diagnostics", "[]"}});
      }
    }
    std::erase_if(groups_, [](const auto& entry) { return entry.second.buffers.empty(); });
    for (auto& [key, group] : groups_)
      refresh(group, open_.contains(edited_uri) && open_[edited_uri].group == key ? edited_uri : "");
  }

  // ---- Which files belong together ----

  Whereabouts whereabouts_of(const std::string& uri) const { return open_.contains(uri) ? open_.at(uri) : locate(uri); }

  // A file belongs to the project above it, or else to the editor's folder that holds it. Any other is on its own.
  Whereabouts locate(const std::string& uri) const {
    const std::string path = path_of_uri(uri);
    if (path.empty()) return {uri, uri};
    const std::string name = identity_of(path);
    if (const std::string project = project_file_above(folder_of(path)); !project.empty()) {
      return {compiler::utf8_of(compiler::path_of(identity_of(folder_of(project))) / ""), name};
    }
    for (const auto& [key, group] : groups_) {
      const File* file = group.codebase.find(name);
      if (file != nullptr && group.codebase.has_project_file() && file->is_reference) return {key, name};
    }
    for (auto root = roots_.rbegin(); root != roots_.rend(); ++root) {
      if (name.starts_with(*root)) return {*root, name};
    }
    return {name, name};
  }

  Group& group_of(const Whereabouts& where) {
    return groups_.try_emplace(where.group, where.group == where.name ? "" : where.group).first->second;
  }

  std::FILE* output_;
  Stage stage_ = Stage::Waiting;
  bool editor_can_watch_ = false;
  std::set<std::string> roots_;              // Each ends in a separator.
  std::map<std::string, Group> groups_;      // By the codebase's home, or by the name of a file that is on its own.
  std::map<std::string, Whereabouts> open_;  // By address.
};

}  // namespace

bool serve(std::FILE* input, std::FILE* output) {
  Server server(output);
  while (std::optional<std::string> body = read_message(input)) {
    if (!server.receive(std::move(*body))) break;
  }
  return server.has_shut_down();
}

}  // namespace spellvm::tools::lsp
