#include "tools/play/timeline/update.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <map>
#include <span>

#include "tools/play/timeline/lines.h"

namespace spellvm::tools {
namespace {

using compiler::Json;
using compiler::Member;

// Past this, the changed lines are paired in order, without a search for the best way.
constexpr size_t kMostPairsTried = 1'000'000;

// ---- Editing one line ----

size_t end_of(const Json& json) { return json.range().end(); }

std::string_view spelling_of(const Json& json) {
  return json.place.source->text().substr(json.place.offset, end_of(json) - json.place.offset);
}

// Takes the member's comma with it.
std::string without(const Json& object, const Member& member) {
  const Json::Object& members = *object.object();
  const bool is_last = &member == &members.back();
  const size_t start = is_last && members.size() > 1 ? end_of((&member - 1)->value) : member.key_place.offset;
  size_t end = is_last ? end_of(member.value) : (&member + 1)->key_place.offset;
  std::string text(object.place.source->text());
  if (const size_t next = text.find_first_not_of(" \t", end); members.size() == 1 && text[next] == ',') end = next + 1;
  return text.erase(start, end - start);
}

std::string corrected(std::string line, const Json& actual) {
  for (;;) {
    const ParsedLine expected(line);
    if (expected.object() == nullptr) return std::string(spelling_of(actual));
    const std::vector<Mismatch> wrong = mismatches(*expected.object(), actual);
    if (wrong.empty()) return line;
    const auto& [words, object, member, right] = wrong.front();
    if (right == nullptr) {
      line = without(*object, *member);
    } else {
      line.replace(member->value.place.offset, spelling_of(member->value).size(), spelling_of(*right));
    }
  }
}

// ---- What was trimmed ----

// For each key, such as "tick" or "args.kind", whether any expected line has kept it.
using KeptKeys = std::map<std::string, bool>;

void note_kept_keys(const Json& expected, const Json& actual, const std::string& prefix, KeptKeys& kept) {
  for (const Member& member : *actual.object()) {
    const Json* value = expected.find(member.key);
    kept[prefix + member.key] |= value != nullptr;
    if (value != nullptr && value->object() != nullptr && member.value.object() != nullptr) {
      note_kept_keys(*value, member.value, prefix + member.key + ".", kept);
    }
  }
}

std::string trimmed(const Json& object, const std::string& prefix, const KeptKeys& kept) {
  std::string text;
  for (const Member& member : *object.object()) {
    const auto key = kept.find(prefix + member.key);
    if (key != kept.end() && !key->second) continue;
    text += text.empty() ? "" : ", ";
    text.append(object.place.source->text().substr(member.key_place.offset, member.key_place.length)).append(": ");
    text += member.value.object() != nullptr ? trimmed(member.value, prefix + member.key + ".", kept)
                                             : std::string(spelling_of(member.value));
  }
  return '{' + text + '}';
}

// ---- Which old line became which new one ----

// 0 for lines of different kinds, and 1 for a line that passes as it is.
float likeness(const ParsedLine& expected, const ParsedLine& actual) {
  if (expected.object() == nullptr) return 0;
  const std::vector<Mismatch> wrong = mismatches(*expected.object(), *actual.object());
  const auto changes_kind = [&](const Mismatch& mismatch) {
    return mismatch.object == expected.object() && (mismatch.member->key == "type" || mismatch.member->key == "op");
  };
  return absl::c_any_of(wrong, changes_kind) ? 0 : 1 / static_cast<float>(1 + wrong.size());
}

// For each expected line, its actual line or null. The pairs keep their order, and have the greatest total likeness.
void pair_up(std::span<const ParsedLine> expected, std::span<const ParsedLine> actual, const ParsedLine** partners) {
  if (expected.size() * actual.size() > kMostPairsTried) {
    for (size_t index = 0; index < std::min(expected.size(), actual.size()); ++index) {
      if (likeness(expected[index], actual[index]) > 0) partners[index] = &actual[index];
    }
    return;
  }
  // best[e][a] is the greatest total for the lines from expected[e] and actual[a] on.
  std::vector<std::vector<float>> best(expected.size() + 1, std::vector<float>(actual.size() + 1));
  for (size_t e = expected.size(); e-- > 0;) {
    for (size_t a = actual.size(); a-- > 0;) {
      best[e][a] = std::max({best[e + 1][a], best[e][a + 1], best[e + 1][a + 1] + likeness(expected[e], actual[a])});
    }
  }
  for (size_t e = 0, a = 0; e < expected.size() && a < actual.size();) {
    const float alike = likeness(expected[e], actual[a]);
    if (alike > 0 && best[e + 1][a + 1] + alike >= best[e][a]) {
      partners[e++] = &actual[a++];
    } else if (best[e + 1][a] >= best[e][a + 1]) {
      ++e;
    } else {
      ++a;
    }
  }
}

// Most changes are small, so the lines that pass at either end are paired first.
std::vector<const ParsedLine*> partners_of(std::span<const ParsedLine> expected, std::span<const ParsedLine> actual) {
  std::vector<const ParsedLine*> partners(expected.size());
  const size_t shorter = std::min(expected.size(), actual.size());
  size_t head = 0;
  for (; head < shorter && likeness(expected[head], actual[head]) == 1; ++head) partners[head] = &actual[head];
  size_t tail = 0;
  for (; head + tail < shorter && likeness(expected.rbegin()[tail], actual.rbegin()[tail]) == 1; ++tail) {
    partners.rbegin()[tail] = &actual.rbegin()[tail];
  }
  pair_up(expected.subspan(head, expected.size() - head - tail), actual.subspan(head, actual.size() - head - tail),
          partners.data() + head);
  return partners;
}

std::vector<ParsedLine> parsed(const std::vector<TimelineLine>& lines) {
  std::vector<ParsedLine> all;
  all.reserve(lines.size());
  for (const TimelineLine& line : lines) all.emplace_back(line.text);
  return all;
}

// The comment at the end of a line, which outlives the line.
std::string_view comment_on(const ParsedLine& line) {
  const size_t start = line.object() != nullptr ? line.text().find("//", end_of(*line.object())) : std::string::npos;
  return start == std::string::npos ? "" : line.text().substr(start);
}

}  // namespace

std::string updated_timeline(std::string_view expected, std::string_view actual) {
  const std::vector<TimelineLine> old_lines = lines_of(expected);
  if (old_lines.empty())
    return std::string(expected) + (expected.empty() || expected.ends_with('\n') ? "" : "\n") + std::string(actual);
  const std::vector<ParsedLine> old_objects = parsed(old_lines);
  const std::vector<ParsedLine> new_objects = parsed(lines_of(actual));
  const std::vector<const ParsedLine*> partners = partners_of(old_objects, new_objects);
  KeptKeys kept;
  for (size_t index = 0; index < partners.size(); ++index) {
    if (partners[index] != nullptr) note_kept_keys(*old_objects[index].object(), *partners[index]->object(), "", kept);
  }

  const std::string line_break = expected.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  std::string text;
  const ParsedLine* next_new = new_objects.data();
  // New lines go straight after the old line before them, so a comment stays with the line that follows it.
  const auto add_new_lines_before_partner_of = [&](size_t index) {
    if (index < partners.size() && partners[index] == nullptr) return;
    const ParsedLine* end = index < partners.size() ? partners[index] : new_objects.data() + new_objects.size();
    for (; next_new < end; ++next_new) text += trimmed(*next_new->object(), "", kept) + line_break;
  };

  size_t copied = 0;
  for (size_t index = 0; index < old_lines.size(); ++index) {
    const std::string_view line = old_lines[index].text;
    const auto start = static_cast<size_t>(line.data() - expected.data());
    text += expected.substr(copied, start - copied);
    copied = start + line.size() + (expected.substr(start + line.size()).starts_with("\r\n") ? 2 : 1);
    if (index == 0) add_new_lines_before_partner_of(0);
    if (partners[index] != nullptr) {
      text += corrected(std::string(line), *next_new++->object()) + line_break;
    } else if (const std::string_view comment = comment_on(old_objects[index]); !comment.empty()) {
      text.append(comment).append(line_break);
    }
    add_new_lines_before_partner_of(index + 1);
  }
  return text.append(expected.substr(std::min(copied, expected.size())));
}

}  // namespace spellvm::tools
