// The pieces that a schema is put together from. Each is JSON text, indented as if it stood alone.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spellvm::tools::schema_parts {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string object(const Members& members);
std::string array(const std::vector<std::string>& items);
std::string strings(const std::vector<std::string>& texts);

// Refers to one of the root's "definitions".
std::string reference(std::string_view name);

// A schema with the text and the default that an editor shows for it. Either may be empty.
std::string described(const std::string& schema, std::string_view description, std::string_view default_json = {});

// A string that is one of the names, each with its description.
std::string one_name_of(const Members& names);

// The keywords for an object with these keys and comments, and no others.
Members closed_object(Members properties, const std::vector<std::string>& required = {});

// Applies `schema` to an object whose `key` is `name`.
std::string when_key_is(const std::string& key, std::string_view name, const std::string& schema);

}  // namespace spellvm::tools::schema_parts
