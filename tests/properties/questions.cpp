#include "tests/properties/questions.h"

#include <stdexcept>
#include <tuple>
#include <vector>

namespace spellvm::tests {
namespace {

void require(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}

auto counts_of(spell_world* world) {
  const spell_world_info& info = *spell_inspect(world);
  return std::tuple(info.casts, info.strands, info.things, info.listeners, info.instructions, info.memory);
}

template <class Ask>
void ask_for_each_value(const spell_spell_info& spell, Ask ask) {
  for (const auto names : {std::span(spell.values, spell.value_count), std::span(spell.params, spell.param_count)}) {
    for (const spell_parameter& declared : names) {
      spell_value value{};
      const spell_status status = ask(spell_name_of(declared.name), value);
      require(status == SPELL_OK || status == SPELL_FAILED, "a declared value has no answer");
      require(status != SPELL_OK || value.type == declared.type, "a value has another type than its declaration");
    }
  }
}

void ask_about_attempt(spell_world* world, const spell_spell_info& spell, spell_entity caster, spell_entity target) {
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = spell.name.hash;
  request.caster = caster;
  request.target = target;
  const spell_refusal* refusal = nullptr;
  const spell_status status = spell_explain(world, &request, &refusal);
  require(status == (refusal != nullptr ? refusal->status : SPELL_OK), "the reasons are for another status");
  require(spell_can_cast(world, &request) == status, "spell_can_cast() and spell_explain() disagree");

  ask_for_each_value(
      spell, [&](spell_name name, spell_value& value) { return spell_preview_value(world, &request, name, &value); });
  double seconds = 0;
  uint32_t charges = 0;
  const spell_status previewed = spell_preview_cooldown(world, &request, &seconds, &charges);
  require(previewed == SPELL_FAILED || (previewed == SPELL_OK && charges >= 1), "a spell has no charges");
  spell_recharge recharge;
  require(spell_get_recharge(world, caster, request.spell, &recharge) == SPELL_OK, "a cooldown has no answer");
  require(recharge.left <= recharge.length, "a cooldown has more left than it began with");
  require(status != SPELL_REFUSED_COOLDOWN || recharge.charges_spent > 0, "a spell that is cooling has spent nothing");
}

void ask_about_casts(spell_world* world, spell_entity owner) {
  using Casts = std::vector<std::pair<spell_cast_id, spell_name>>;
  Casts casts;
  const spell_cast_visitor note = [](void* user, const spell_cast_info* cast) {
    static_cast<Casts*>(user)->emplace_back(cast->cast, cast->spell.hash);
  };
  require(spell_visit_owned(world, owner, 0, note, &casts) == SPELL_OK, "an entity's casts cannot be visited");
  for (const auto& cast : casts) {
    ask_for_each_value(*spell_loaded_spell(world, cast.second), [&](spell_name name, spell_value& value) {
      return spell_get_value(world, cast.first, name, &value);
    });
  }
}

}  // namespace

void ask_everything(spell_world* world, std::span<const spell_entity> units) {
  using Spells = std::vector<const spell_spell_info*>;
  const auto counts = counts_of(world);
  Spells spells;
  const spell_spell_visitor note = [](void* user, const spell_spell_info* spell) {
    static_cast<Spells*>(user)->push_back(spell);
  };
  require(spell_visit_spells(world, note, &spells) == SPELL_OK, "the spells cannot be visited");
  for (size_t index = 0; index < units.size(); ++index) {
    for (const spell_spell_info* spell : spells) {
      ask_about_attempt(world, *spell, units[index], units[(index + 1) % units.size()]);
    }
    ask_about_casts(world, units[index]);
  }
  ask_about_casts(world, 0);
  require(counts_of(world) == counts, "a question has changed what the world counts");
}

}  // namespace spellvm::tests
