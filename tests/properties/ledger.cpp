#include "tests/properties/ledger.h"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string_view>

namespace spellvm::tests {
namespace {

// Notices do not tell of `keep`. So a generated step that has it passes the text "kept", and one whose thing a `keep`
// step will be given passes "kept later".
Ledger::Fate fate_of(const spell_notice& op) {
  for (const spell_argument& argument : std::span(op.arguments, op.argument_count)) {
    const std::string_view text = argument.value.type == SPELL_STRING ? argument.value.text : "";
    if (text == "kept") return Ledger::Fate::Kept;
    if (text == "kept later") return Ledger::Fate::Either;
  }
  return Ledger::Fate::Released;
}

}  // namespace

void Ledger::hear(const spell_notice& notice) {
  const spell_context* context = notice.context;
  switch (notice.kind) {
    case SPELL_NOTICE_START:
      require(casts_.emplace(context->cast, Cast{context->caster, context->target}).second, "a cast started twice");
      break;
    case SPELL_NOTICE_END: end(context->cast); break;
    case SPELL_NOTICE_LOG: require(casts_.contains(context->cast), "a log followed its cast's end"); break;
    case SPELL_NOTICE_OP:
      require(casts_.contains(context->cast), "an op followed its cast's end");
      fates_.push_back(fate_of(notice));
      break;
    case SPELL_NOTICE_OP_DONE:
      require(casts_.contains(context->cast), "a cast ended in the middle of its op");
      if (notice.made_thing != 0) {
        const Thing thing{context->cast, context->op.text, fates_.back()};
        require(things_.emplace(ThingId{notice.value->type, notice.value->id}, thing).second, "two things have one id");
      }
      fates_.pop_back();
      break;
    case SPELL_NOTICE_RELEASE: release(notice); break;
    default: break;
  }
}

void Ledger::release(const spell_notice& notice) {
  const auto found = things_.find({notice.value->type, notice.value->id});
  require(found != things_.end(), "a thing was released twice, or was never owned");
  if (found == things_.end()) return;
  require(found->second.fate != Fate::Kept, "a kept thing was released");
  require(found->second.cast == notice.context->cast, "a thing was released by another cast");
  require(exists(found->first, found->second), "a thing was released after it was gone");
  things_.erase(found);
}

void Ledger::end(spell_cast_id cast) {
  require(casts_.erase(cast) == 1, "a cast ended twice");
  std::erase_if(things_, [&](const auto& entry) {
    if (entry.second.cast != cast) return false;
    require(entry.second.fate != Fate::Released || !exists(entry.first, entry.second), "a thing outlived its cast");
    return true;
  });
}

// False once the arena has reported it gone.
bool Ledger::exists(const ThingId& id, const Thing& thing) const {
  if (id.first == SPELL_ENTITY) return runner_->arena().is_alive(id.second);
  if (thing.op != "play_sfx") return true;
  const auto& sounds = runner_->arena().state().sounds;
  return std::any_of(sounds.begin(), sounds.end(),
                     [&](const arena::Sound& sound) { return sound.handle == id.second; });
}

void Ledger::require(bool rule, const char* fault) {
  if (!rule && fault_ == nullptr) fault_ = fault;
}

void Ledger::audit() const {
  if (fault_ != nullptr) throw std::runtime_error(fault_);
  const spell_world_info& info = *spell_inspect(runner_->world());
  if (info.casts != casts_.size()) throw std::runtime_error("the world miscounts its casts");
  uint64_t owned = 0;
  uint64_t kept = 0;  // The world may track these too, for the sake of their host values.
  for (const auto& [id, thing] : things_) {
    if (exists(id, thing)) ++(thing.fate != Fate::Released ? kept : owned);
  }
  if (info.things < owned || info.things > owned + kept) throw std::runtime_error("the world miscounts its things");
  if (casts_.empty() && info.strands + info.listeners + info.commands + info.memory != 0) {
    throw std::runtime_error("a world without casts still holds something");
  }
}

}  // namespace spellvm::tests
