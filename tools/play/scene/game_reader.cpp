#include "tools/play/scene/game_reader.h"

#include <algorithm>

#include "stdlib/arena/guards.h"

namespace spellvm::tools {
namespace {

using compiler::in_quotes;
using compiler::Member;
using GameCalls = std::map<std::string, GameCall>;

GameCalls calls_of_kind(bool queries, const compiler::Host& host, const spell_pack* pack) {
  GameCalls calls;
  for (const auto& [name, entry] : queries ? host.queries : host.ops) {
    GameCall& call = calls[name];
    call = {{}, static_cast<spell_type>(entry.returns), entry.owned, entry.standard};
    for (const compiler::HostParam& param : entry.params) call.params[param.name] = static_cast<spell_type>(param.type);
  }
  for (uint32_t index = 0; const spell_signature* import = spell_pack_import(pack, index); ++index) {
    if (((import->flags & SPELL_OP_QUERY) != 0) != queries || calls.contains(import->name)) continue;
    GameCall& call = calls[import->name];
    call = {{}, import->returns, (import->flags & SPELL_OP_OWNED) != 0, false};
    for (const spell_parameter& param : std::span(import->parameters, import->parameter_count)) {
      call.params[param.name] = param.type;
    }
  }
  return calls;
}

// Returns null, and says why, unless the member names a call that the scene may answer.
const GameCall* find_answerable(const Member& member, const GameCalls& ops, const GameCalls& queries, bool is_query,
                                compiler::Diagnostics& diagnostics) {
  const GameCalls& calls = is_query ? queries : ops;
  const std::string name = in_quotes(member.key);
  const auto found = calls.find(member.key);
  if (found == calls.end()) {
    NameHint names(member.key);
    for (const auto& [other, call] : calls) {
      if (!call.is_standard) names.consider(other);
    }
    std::string hint = names.text(is_query ? "game's own queries" : "game's own ops");
    if ((is_query ? ops : queries).contains(member.key)) {
      hint = is_query ? R"(it is an op: give its results in "returns")" : R"(it is a query: answer it in "queries")";
    }
    diagnostics.error(member.key_place, is_query ? "unknown-query" : "unknown-op",
                      (is_query ? "there is no query " : "there is no op ") + name, hint);
    return nullptr;
  }

  const GameCall& call = found->second;
  const char* problem = nullptr;
  if (call.returns == SPELL_NOTHING) problem = " returns nothing";
  if (call.is_owned) problem = " is owned, so it returns a new thing";
  if (call.is_standard) problem = " is standard, so the arena answers it";
  if (problem == nullptr) return &call;
  diagnostics.error(member.key_place, "bad-answer", name + problem, "leave it out");
  return nullptr;
}

arena::Answer read_results(const Member& member, const GameCall& op, ValueReader& read) {
  arena::Answer answer;
  for (const Json& result : read.list(member.value, member.key)) {
    answer.results.push_back(read.value(op.returns, result, member.key));
  }
  if (member.value.array() != nullptr && answer.results.empty()) {
    read.diagnostics().error(member.value.place, "bad-answer", in_quotes(member.key) + " needs at least one result",
                             "");
  }
  return answer;
}

}  // namespace

void read_guards(const Json& guards, ValueReader& read, arena::Scene& scene) {
  std::vector<std::string_view> names;
  for (const arena::Guard& guard : arena::kGuards) {
    names.push_back(guard.name);
    const Json* value = guards.find(guard.name);
    if (value == nullptr) continue;
    const std::string words =
        "a whole number from " + std::to_string(guard.least) + " to " + std::to_string(guard.most);
    const NumberRange range{static_cast<double>(guard.least), static_cast<double>(guard.most), true, words};
    scene.guards[guard.name] = static_cast<uint64_t>(read.number_in(range, *value, guard.name));
  }
  if (!read.members(guards, "guards").empty()) read.allow_keys(guards, R"("guards")", names);
}

void read_answers(const Json& file, const compiler::Host& host, const spell_pack* pack, ValueReader& read,
                  SceneFormulas& formulas, arena::Scene& scene) {
  const Json* answers = file.find("queries");
  const Json* results = file.find("returns");
  if (answers == nullptr && results == nullptr) return;
  const GameCalls ops = calls_of_kind(false, host, pack);
  const GameCalls queries = calls_of_kind(true, host, pack);

  for (const Member& member : answers != nullptr ? read.members(*answers, "queries") : std::span<const Member>()) {
    const GameCall* query = find_answerable(member, ops, queries, true, read.diagnostics());
    if (query == nullptr) continue;
    if (const Json* formula = formula_in(member.value)) {
      scene.answers[member.key] = formulas.add_query(*formula, *query);
    } else {
      scene.answers[member.key].results = {read.value(query->returns, member.value, member.key)};
    }
  }
  for (const Member& member : results != nullptr ? read.members(*results, "returns") : std::span<const Member>()) {
    const GameCall* op = find_answerable(member, ops, queries, false, read.diagnostics());
    if (op != nullptr) scene.answers[member.key] = read_results(member, *op, read);
  }
}

}  // namespace spellvm::tools
