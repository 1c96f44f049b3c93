#include "vm/link/call_site.h"

#include <cstddef>
#include <cstring>

#include "vm/interp/run.h"

namespace spellvm {
namespace {

using Source = CallSite::Source;

// Cuts the arrays of a site from its block, one after another.
class BlockCutter {
 public:
  explicit BlockCutter(void* start) : next_(static_cast<std::byte*>(start)) {}

  template <class T>
  static size_t size_for(size_t count) {
    return (count * sizeof(T[1]) + 7) & ~size_t{7};
  }

  template <class T>
  std::span<T> cut(size_t count) {
    return {reinterpret_cast<T*>(std::exchange(next_, next_ + size_for<T>(count))), count};
  }

 private:
  std::byte* next_;
};

// Each array has room for every word. Those that are not needed are trimmed once the sources are known.
CallSite* allocate_site(Heap& heap, const Binding& binding) {
  const size_t words = binding.words;
  const size_t size = sizeof(CallSite) + binding.arguments_size + BlockCutter::size_for<CallSite::Copy>(words) +
                      BlockCutter::size_for<const Source*>(words) + BlockCutter::size_for<Operand>(words) +
                      BlockCutter::size_for<Source>(words);
  void* block = heap.allocate(size);
  if (block == nullptr) return nullptr;
  std::memset(block, 0, size);
  auto* site = new (block) CallSite{};
  BlockCutter cutter(site + 1);
  site->binding = &binding;
  site->block_size = static_cast<uint32_t>(size);
  site->function = binding.function;
  site->user = binding.user;
  site->parameter_count = static_cast<uint32_t>(binding.parameters.size());
  site->op = to_string(binding.name);
  site->is_bound = binding.invoke != nullptr;
  cutter.cut<std::byte>(binding.arguments_size);
  site->copies = cutter.cut<CallSite::Copy>(words);
  site->varying = cutter.cut<Operand>(words);
  site->conversions = cutter.cut<const Source*>(words);
  site->sources = cutter.cut<Source>(words);
  return site;
}

// Where a parameter's word goes. A string, a handle or a list is written whole, from the start of its field or value.
uint32_t offset_of(const Parameter& parameter, ArgumentForm form, uint32_t word) {
  size_t within = 0;
  if (form == ArgumentForm::Values) {
    if (parameter.type == Type::Number) within = offsetof(spell_value, number);
    if (parameter.type == Type::Vec3) within = offsetof(spell_value, vector);
    const bool is_id = parameter.type == Type::Entity || parameter.type == Type::Cast || parameter.type == Type::Bool;
    if (is_id) within = offsetof(spell_value, id);
  }
  return static_cast<uint32_t>(parameter.offset + within + word * sizeof(Slot));
}

// `source_of` gives a parameter's word, less its type and offset.
template <class SourceOf>
void list_sources(CallSite& site, SourceOf source_of) {
  const ArgumentForm form = site.binding->form;
  Source* next = site.sources.data();
  for (const Parameter& parameter : site.binding->parameters) {
    if (form == ArgumentForm::Values) {
      reinterpret_cast<spell_value*>(site.arguments() + parameter.offset)->type =
          static_cast<spell_type>(parameter.type);
    }
    for (uint32_t word = 0; word < width_of(parameter.type); ++word, ++next) {
      *next = source_of(parameter, word);
      next->type = parameter.type == Type::Vec3 ? Type::Number : parameter.type;
      next->offset = offset_of(parameter, form, word);
    }
  }
}

// Writes the fixed words once and for all, and sorts the others by what a call must do with them.
void plan_arguments(CallSite& site, const Texts& texts) {
  size_t copies = 0;
  size_t conversions = 0;
  size_t varying = 0;
  for (const Source& source : site.sources) {
    const bool is_plain = source.type == Type::Number || source.type == Type::Entity;
    if (!source.is_fixed) site.varying[varying++] = source.operand;
    if (source.is_fixed && is_plain) {
      std::memcpy(site.arguments() + source.offset, &source.value, sizeof(Slot));
    } else if (source.is_fixed && source.type == Type::String && texts.is_kept(source.value.bits)) {
      write_string(site.binding->form, site.arguments() + source.offset, texts.find(source.value.bits));
    } else if (is_plain && hops_of(source.operand) == 0) {
      site.copies[copies++] = {index_of(source.operand), source.offset, space_of(source.operand),
                               source.type == Type::Number};
    } else {
      site.conversions[conversions++] = &source;
    }
  }
  site.copies = site.copies.first(copies);
  site.conversions = site.conversions.first(conversions);
  site.varying = site.varying.first(varying);
  std::copy_n(site.copies.begin(), std::min(copies, CallSite::kFewWords), site.first_copies);
}

// `flags` are Signature::Flags.
void plan_result(CallSite& site, uint8_t flags, bool is_kept, bool is_wanted) {
  site.returns = site.binding->returns;
  site.result_words = static_cast<uint8_t>(is_wanted ? width_of(site.returns) : 0);
  site.result_slot = index_of(site.result);
  site.ops = (flags & Signature::kQuery) == 0 ? 1 : 0;
  site.care = kCareWhenWatched | (site.is_op() ? kCareInFormula : 0);
  site.is_cosmetic = (flags & Signature::kCosmetic) != 0;
  const bool is_owned = site.is_op() && (flags & Signature::kOwned) != 0;
  const bool makes_handle = site.is_op() && site.returns == Type::Handle;
  if (makes_handle) {
    site.result_kind = ResultKind::Handle;
  } else if (is_owned) {
    site.result_kind = ResultKind::OwnedEntity;
  } else {
    site.result_kind = is_list(site.returns) ? ResultKind::List : ResultKind::Plain;
  }

  is_kept = is_kept || !is_owned;
  site.makes_thing = !is_kept || (makes_handle && is_wanted);
  site.thing_size = static_cast<uint32_t>(kThingBytes + site.varying.size() * sizeof(Slot));
  site.thing_words = kThingWords + site.binding->words;
  site.thing_flags = kThingIsPending;
  if (!makes_handle) site.thing_flags |= kThingIsEntity;
  if (is_kept) site.thing_flags |= kThingIsOutsideGuards | kThingIsKept;
  if (site.is_cosmetic) site.thing_flags |= kThingIsOutsideGuards | kThingIsCosmetic;
}

}  // namespace

bool CallSite::is_query_about_entity(size_t offset) const {
  if (is_op() || result_kind != ResultKind::Plain || result_words == 0) return false;
  if (!conversions.empty() || copies.size() != 1) return false;
  return !copies[0].is_number && copies[0].space == Space::Frame && copies[0].offset == offset;
}

CallSite* create_site(Heap& heap, const Texts& texts, const Binding& binding, const Threaded& spell,
                      const Decoded& host) {
  CallSite* site = allocate_site(heap, binding);
  if (site == nullptr) return nullptr;
  site->instruction = &host;
  site->position = host.index;
  site->result = host.operands[0];
  list_sources(*site, [&](const Parameter& parameter, uint32_t word) {
    const uint32_t first = first_word_for(parameter, *host.signature);
    if (first == kNotPassed) return Source{.value = parameter.default_value[word], .is_fixed = true};
    const Argument& argument = host.words[first + word];
    if (space_of(argument.operand) != Space::Constant) return Source{.operand = argument.operand};
    // A constant that is not finite must fail each call, so it is checked as a variable is.
    const Slot value = spell.constants[index_of(argument.operand)];
    return Source{.value = value, .operand = argument.operand, .is_fixed = is_finite(&value, argument.type)};
  });
  plan_arguments(*site, texts);
  plan_result(*site, host.signature->flags, host.operands[2] != 0, host.type != Type::Nothing);

  const bool is_usual =
      binding.choose_routine != nullptr && !binding.takes_lists && space_of(site->result) == Space::Frame;
  site->perform = site->own_routine = is_usual ? binding.choose_routine(*site) : perform_with_care;
  return site;
}

CallSite* create_open_site(Heap& heap, const Texts& texts, const Binding& binding) {
  CallSite* site = allocate_site(heap, binding);
  if (site == nullptr) return nullptr;
  site->position = kNoPosition;
  site->result = place(Space::Frame, binding.words);
  uint32_t slot = 0;
  list_sources(*site, [&](const Parameter&, uint32_t) { return Source{.operand = place(Space::Frame, slot++)}; });
  plan_arguments(*site, texts);
  plan_result(*site, binding.flags, false, true);
  site->perform = site->own_routine = perform_with_care;
  return site;
}

}  // namespace spellvm
