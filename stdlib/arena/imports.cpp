// The ops and queries of a game's own host files, in the arena.
#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "stdlib/arena/engine.h"
#include "stdlib/arena/values.h"

namespace spellvm::arena {
namespace {

// ---- A standard op that a host file has replaced: from arguments by name to the typed callback ----

spell_string string_of(const spell_value& value) { return {value.text, value.count, value.id}; }

// Each reads the standard parameters, in the standard order.
void read(const spell_value* v, spell_sfx_args& args) { args = {string_of(v[0])}; }
void read(const spell_value* v, spell_spawn_fx_args& args) { args = {string_of(v[0]), v[1].vector}; }
void read(const spell_value* v, spell_move_fx_args& args) { args = {{v[0].id, v[0].host_value}, v[1].vector}; }
void read(const spell_value* v, spell_attach_fx_args& args) { args = {{v[0].id, v[0].host_value}, v[1].id}; }
void read(const spell_value* v, spell_deal_damage_args& args) { args = {v[0].number, v[1].id, string_of(v[2])}; }
void read(const spell_value* v, spell_heal_args& args) { args = {v[0].number, v[1].id}; }
void read(const spell_value* v, spell_move_args& args) { args = {v[0].id, v[1].vector}; }
void read(const spell_value* v, spell_set_velocity_args& args) { args = {v[0].id, v[1].vector}; }
void read(const spell_value* v, spell_add_stat_args& args) { args = {string_of(v[0]), v[1].number, v[2].id}; }
void read(const spell_value* v, spell_entity_args& args) { args = {v[0].id}; }
void read(const spell_value* v, spell_stat_args& args) { args = {v[0].id, string_of(v[1])}; }
void read(const spell_value* v, spell_near_args& args) { args = {v[0].vector, v[1].number}; }
void read(const spell_value* v, spell_spawn_args& args) {
  args = {string_of(v[0]), v[1].vector, v[2].vector, v[3].number};
}
void read(const spell_value* v, spell_modify_stat_args& args) {
  args = {string_of(v[0]), v[1].number, v[2].number, v[3].id};
}

template <class Result, class Args>
Result call_typed(Result (*callback)(void*, spell_call*, const Args*), void* user, spell_call* call,
                  const spell_value* values) {
  Args args{};
  read(values, args);
  return callback(user, call, &args);
}

// kResult is the type to give back, if the typed callback does not see to that itself.
template <auto kMember, spell_type kResult = SPELL_NOTHING>
void forward(void* user, spell_call* call, const spell_value* values, uint32_t /*count*/) {
  const auto callback = standard_engine().*kMember;
  spell_value result = empty_value(kResult);
  if constexpr (kResult == SPELL_NOTHING) {
    call_typed(callback, user, call, values);
    return;
  } else if constexpr (kResult == SPELL_NUMBER) {
    result.number = call_typed(callback, user, call, values);
  } else if constexpr (kResult == SPELL_VEC3) {
    const spell_entity_args args{values[0].id};
    callback(user, call, &args, &result.vector);
  } else {
    result.id = call_typed(callback, user, call, values);
  }
  spell_return(call, &result);
}

struct StandardImport {
  struct Parameter {
    std::string_view name;
    spell_type type;
  };

  std::string_view name;
  std::vector<Parameter> parameters;
  spell_type returns;
  uint32_t flags;
  spell_callback callback;
};

std::vector<StandardImport> make_standards() {
  using E = spell_engine;
  constexpr spell_type kNumber = SPELL_NUMBER;
  constexpr spell_type kEntities = SPELL_LIST | SPELL_ENTITY;
  constexpr uint32_t kQuery = SPELL_OP_QUERY;
  constexpr uint32_t kOwned = SPELL_OP_OWNED;
  constexpr uint32_t kCosmetic = SPELL_OP_COSMETIC;
  const StandardImport::Parameter amount{"amount", kNumber};
  const StandardImport::Parameter at{"at", SPELL_VEC3};
  const StandardImport::Parameter entity{"entity", SPELL_ENTITY};
  const StandardImport::Parameter fx{"fx", SPELL_HANDLE};
  const StandardImport::Parameter kind{"kind", SPELL_STRING};
  const StandardImport::Parameter path{"path", SPELL_STRING};
  const StandardImport::Parameter radius{"radius", kNumber};
  const StandardImport::Parameter stat{"stat", SPELL_STRING};
  const StandardImport::Parameter target{"target", SPELL_ENTITY};
  const StandardImport::Parameter to{"to", SPELL_VEC3};
  const StandardImport::Parameter velocity{"velocity", SPELL_VEC3};
  return {
      {"play_sfx", {path}, SPELL_HANDLE, kOwned | kCosmetic, forward<&E::play_sfx>},
      {"loop_sfx", {path}, SPELL_HANDLE, kOwned | kCosmetic, forward<&E::loop_sfx>},
      {"spawn_fx", {{"model", SPELL_STRING}, at}, SPELL_HANDLE, kOwned | kCosmetic, forward<&E::spawn_fx>},
      {"move_fx", {fx, to}, SPELL_NOTHING, kCosmetic, forward<&E::move_fx>},
      {"attach_fx", {fx, {"to", SPELL_ENTITY}}, SPELL_NOTHING, kCosmetic, forward<&E::attach_fx>},
      {"deal_damage", {amount, target, kind}, kNumber, 0, forward<&E::deal_damage, kNumber>},
      {"heal", {amount, target}, kNumber, 0, forward<&E::heal, kNumber>},
      {"spawn", {kind, at, velocity, radius}, SPELL_ENTITY, kOwned, forward<&E::spawn, SPELL_ENTITY>},
      {"move", {entity, to}, SPELL_NOTHING, 0, forward<&E::move>},
      {"set_velocity", {entity, velocity}, SPELL_NOTHING, 0, forward<&E::set_velocity>},
      {"add_stat", {stat, amount, target}, SPELL_NOTHING, 0, forward<&E::add_stat>},
      {"modify_stat",
       {stat, {"add", kNumber}, {"multiply", kNumber}, target},
       SPELL_HANDLE,
       kOwned,
       forward<&E::modify_stat>},
      {"alive", {entity}, SPELL_BOOL, kQuery, forward<&E::alive, SPELL_BOOL>},
      {"position", {entity}, SPELL_VEC3, kQuery, forward<&E::position, SPELL_VEC3>},
      {"health", {entity}, kNumber, kQuery, forward<&E::health, kNumber>},
      {"max_health", {entity}, kNumber, kQuery, forward<&E::max_health, kNumber>},
      {"stat", {entity, stat}, kNumber, kQuery, forward<&E::stat, kNumber>},
      {"is_enemy", {entity}, SPELL_BOOL, kQuery, forward<&E::is_enemy, SPELL_BOOL>},
      {"enemies_near", {at, radius}, kEntities, kQuery, forward<&E::enemies_near>},
      {"allies_near", {at, radius}, kEntities, kQuery, forward<&E::allies_near>},
  };
}

const StandardImport* standard_named(std::string_view name) {
  static const std::vector<StandardImport> kStandards = make_standards();
  const auto found = std::find_if(kStandards.begin(), kStandards.end(), [&](const auto& s) { return s.name == name; });
  return found == kStandards.end() ? nullptr : &*found;
}

// The import's parameters with the standard ones first and in their order; nothing if it cannot act as the standard.
std::optional<std::vector<spell_parameter>> in_standard_order(const spell_signature& import,
                                                              const StandardImport& standard) {
  const bool same_kind = (import.flags & SPELL_OP_QUERY) == (standard.flags & SPELL_OP_QUERY);
  const bool ignores_result = import.returns == SPELL_NOTHING && standard.returns == SPELL_NUMBER;
  if (!same_kind || (import.returns != standard.returns && !ignores_result)) return std::nullopt;

  std::vector<spell_parameter> parameters(import.parameters, import.parameters + import.parameter_count);
  auto next = parameters.begin();
  for (const StandardImport::Parameter& wanted : standard.parameters) {
    const auto found = std::find_if(next, parameters.end(), [&](const spell_parameter& parameter) {
      return parameter.name == wanted.name && parameter.type == wanted.type;
    });
    if (found == parameters.end()) return std::nullopt;
    std::iter_swap(next++, found);
  }
  return parameters;
}

// ---- Any other: it gives its type's empty value, or a new thing if it is owned ----

// The VM's own default is the empty value, or a new handle.
void do_nothing(void* /*user*/, spell_call* /*call*/, const spell_value* /*args*/, uint32_t /*count*/) {}

void make_no_handle(void* /*user*/, spell_call* call, const spell_value* /*args*/, uint32_t /*count*/) {
  spell_decline(call);
}

void make_entity(void* user, spell_call* call, const spell_value* /*args*/, uint32_t /*count*/) {
  const spell_value entity = entity_value(static_cast<Arena*>(user)->add_entity(spell_call_context(call)->caster));
  spell_return(call, &entity);
}

spell_callback stand_in_for(const spell_signature& import) {
  const bool owned = (import.flags & SPELL_OP_OWNED) != 0;
  if (import.returns == SPELL_ENTITY && owned) return make_entity;
  if (import.returns == SPELL_HANDLE && !owned) return make_no_handle;
  return do_nothing;
}

spell_status bind(spell_world* world, const spell_signature& import, Arena& arena) {
  const StandardImport* standard = standard_named(import.name);
  const auto parameters = standard != nullptr ? in_standard_order(import, *standard) : std::nullopt;
  if (!parameters) return spell_bind(world, &import, stand_in_for(import), &arena);

  const bool unchanged = parameters->size() == standard->parameters.size() && import.returns == standard->returns;
  if (unchanged) return SPELL_OK;
  spell_signature reordered = import;
  reordered.parameters = parameters->data();
  return spell_bind(world, &reordered, standard->callback, &arena);
}

}  // namespace

spell_status bind_other_imports(spell_world* world, const spell_pack* pack, Arena& arena) {
  for (uint32_t index = 0; const spell_signature* import = spell_pack_import(pack, index); ++index) {
    const spell_status status = bind(world, *import, arena);
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

}  // namespace spellvm::arena
