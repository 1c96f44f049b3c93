#include "tools/cli/pages/run_page.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "tools/cli/pages/page.h"
#include "tools/cli/pages/trace_data.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

// A line becomes shapes in the page, so it takes the room of many samples.
constexpr size_t kRoomInSamples = 400'000;
constexpr size_t kSamplesToALine = 20;

void write_member(const char* key, double number, std::string& out) {
  absl::StrAppend(&out, ",\"", key, "\":");
  write_json_number(number, out);
}

}  // namespace

RunPage::RunPage(const arena::Scene& scene, std::string title)
    : scene_(scene),
      title_(std::move(title)),
      timeline_(make_json_timeline([this](std::string_view lines) { lines_ += lines; })),
      tracks_(1),
      room_(kRoomInSamples) {}

void RunPage::hear(const spell_notice& notice) {
  // An op that has begun must be heard to its end.
  if (room_ == 0 && open_ops_ == 0) {
    cut_short_ = true;
    return;
  }
  if (notice.kind == SPELL_NOTICE_OP) ++open_ops_;
  if (notice.kind == SPELL_NOTICE_OP_DONE) {
    --open_ops_;
  } else {
    room_ -= std::min(room_, kSamplesToALine);
  }
  timeline_->hear(notice);
}

void RunPage::sample(const arena::Runner& runner) {
  if (cut_short_ && tracks_.size() > 1) return;
  now_ = arena::seconds_of(spell_inspect(runner.world())->time);
  const arena::Arena& arena = runner.arena();
  for (spell_entity entity = tracks_.size(); entity < arena.state().bodies.size(); ++entity) present_.push_back(entity);
  tracks_.resize(arena.state().bodies.size());
  for (const spell_entity entity : present_) sample_entity(arena, entity);
  std::erase_if(present_, [&](spell_entity entity) { return !arena.is_alive(entity); });
}

void RunPage::sample_entity(const arena::Arena& arena, spell_entity entity) {
  const arena::Body& body = arena.body(entity);
  const Sample sample{now_, body.position.x, body.position.y, arena.health(entity).now, body.alive};
  Track& track = tracks_[entity];
  if (!track.empty()) {
    const Sample& last = track.back();
    if (last.x == sample.x && last.y == sample.y && last.health == sample.health && last.alive == sample.alive) return;
  }
  if (room_ == 0) {
    cut_short_ = true;
    if (!track.empty() || !arena.is_unit(entity)) return;
  }
  room_ -= std::min<size_t>(room_, 1);
  track.push_back(sample);
}

std::string RunPage::json_entity(spell_entity entity) const {
  const arena::Unit* unit = entity <= scene_.units.size() ? &scene_.units[entity - 1] : nullptr;
  std::string json = R"({"name":)";
  write_quoted(unit != nullptr ? unit->name : timeline_->name_of(entity), json);
  if (unit != nullptr) {
    json += R"(,"team":)";
    write_quoted(unit->team, json);
    write_member("health", unit->health, json);
    write_member("maxHealth", unit->max_health, json);
  }
  json += R"(,"track":[)";
  for (const Sample& sample : tracks_[entity]) {
    json += &sample == tracks_[entity].data() ? "[" : ",[";
    for (const double number : {sample.time, sample.x, sample.y, sample.health}) {
      write_json_number(number, json);
      json += ',';
    }
    json += sample.alive ? "1]" : "0]";
  }
  return json + "]}";
}

std::string RunPage::finish(const arena::Runner& runner, const Trace* trace) {
  sample(runner);
  timeline_->flush();
  if (!lines_.empty()) lines_.pop_back();

  std::string data = R"({"title":)";
  write_quoted(title_, data);
  if (trace != nullptr) data += R"(,"trace":)" + trace_data_of(*trace);
  write_member("fps", scene_.fps, data);
  write_member("end", now_, data);
  absl::StrAppend(&data, R"(,"seed":")", scene_.seed, R"(","cutShort":)", cut_short_ ? "true" : "false",
                  R"(,"lines":[)", absl::StrReplaceAll(lines_, {{"\n", ",\n"}}), R"(],"entities":[)");
  for (spell_entity entity = 1; entity < tracks_.size(); ++entity) {
    if (!tracks_[entity].empty()) absl::StrAppend(&data, entity == 1 ? "" : ",\n", json_entity(entity));
  }
  return make_page(kRunScript, data + "]}");
}

}  // namespace spellvm::tools
