// Numbers, texts and notices in words, appended to a string. A timeline may have millions of lines, so they are quick.
#pragma once

#include <spellvm/notices.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace spellvm::tools {

void write_whole(uint64_t number, std::string& out);

// The fewest digits that read back as the same number.
void write_exact(double number, std::string& out);

// The same, but null for an infinity or NaN, which JSON lacks.
void write_json_number(double number, std::string& out);

// For people: three decimals, or three digits of a number that those would hide.
void write_rounded(double number, std::string& out);

// As a JSON string, which is harmless on a terminal too.
void write_quoted(std::string_view text, std::string& out);
void write_harmless(std::string_view text, std::string& out);

size_t characters_in(std::string_view text);

// "1 error", "2 errors".
std::string count_of(size_t count, std::string_view noun);

std::string_view outcome_name(spell_outcome outcome);
std::string_view reason_name(spell_reason reason);

inline std::string_view text_of(const spell_string& string) { return {string.text, string.length}; }
inline std::string_view text_of(const spell_value& string) { return {string.text, string.count}; }
inline std::string_view text_of(const spell_notice& notice) { return {notice.text, notice.text_length}; }

}  // namespace spellvm::tools
