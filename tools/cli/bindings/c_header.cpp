// Writes the header of `spellvm bindings --c`. Its structs and callbacks are laid out as spell_bind_typed() expects.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>

#include "tools/cli/bindings/languages.h"
#include "vm/format/text.h"

namespace spellvm::tools {
namespace {

// The keywords of C and C++, the types that the header uses, and the lower-case macros of common system headers.
constexpr const char* kReservedInC =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl "
    "concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default "
    "delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq "
    "int32_t uint64_t spell_call spell_cast_id spell_entity spell_handle spell_handle_id spell_string spell_value "
    "spell_vec3 NULL EOF errno stdin stdout stderr linux unix near far small interface complex";

struct CType {
  const char* argument;  // In a callback's struct.
  const char* result;    // What the callback returns.
  const char* field;     // In an event's struct.
  const char* member;    // Where a spell_value holds it.
};

CType c_type_of(Type type) {
  constexpr CType kPlain[] = {
      {"", "void", "", ""},
      {"double", "double", "double", "number"},
      {"uint64_t", "int32_t", "uint64_t", "id"},
      {"spell_string", "void", "const char*", "text"},
      {"spell_vec3", "void", "spell_vec3", "vector"},
      {"spell_entity", "spell_entity", "spell_entity", "id"},
      {"spell_handle", "uint64_t", "spell_handle_id", "id"},
      {"spell_cast_id", "spell_cast_id", "spell_cast_id", "id"},
  };
  return is_list(type) ? CType{"spell_value", "void", "spell_value", ""} : kPlain[static_cast<size_t>(type)];
}

std::string c_type_constant(Type type) {
  return (is_list(type) ? "SPELL_LIST | SPELL_" : "SPELL_") + absl::AsciiStrToUpper(item_name(type));
}

// All but plain characters are escaped, so that neither a trigraph nor the compiler's encoding can change the text.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    const bool is_plain = absl::ascii_isprint(byte) && byte != '"' && byte != '\\' && byte != '?';
    literal += is_plain ? std::string(1, static_cast<char>(byte)) : absl::StrFormat("\\%03o", byte);
  }
  return literal + '"';
}

// Gives a line with the sentences in a comment, or nothing if there are none.
std::string c_comment(const char* indent, const std::string& sentences) {
  const std::string cannot_close = absl::StrReplaceAll(one_line(sentences), {{"*/", "* /"}});
  std::string safe = absl::StrReplaceAll(cannot_close, {{"/*", "/ *"}});
  absl::StripAsciiWhitespace(&safe);
  return safe.empty() ? "" : absl::StrCat(indent, "/* ", safe, " */\n");
}

// Says what a member's C type does not.
std::string c_member_comment(const compiler::HostParam& param) {
  std::string text = param.description;
  if (is_list(param.type) || param.type == Type::Bool) absl::StrAppend(&text, " A ", type_name(param.type), ".");
  if (param.changeable) text += " Handlers may change it.";
  return c_comment("  ", text);
}

std::string c_result_note(const DeclaredEntry& entry) {
  const Type type = entry.declared.returns;
  if (type == list_of(Type::Entity)) return " Answer by spell_return_entities().";
  if (is_list(type) || type == Type::String) return absl::StrCat(" Give a ", type_name(type), " to spell_return().");
  if (type == Type::Handle) return entry.is_query ? " Return a handle's id." : " Return any value of yours.";
  return "";
}

std::string c_flags(const DeclaredEntry& entry) {
  std::vector<std::string> flags;
  if (entry.is_query) flags.emplace_back("SPELL_OP_QUERY");
  if (entry.declared.owned) flags.emplace_back("SPELL_OP_OWNED");
  if (entry.declared.cosmetic) flags.emplace_back("SPELL_OP_COSMETIC");
  return flags.empty() ? "0" : absl::StrJoin(flags, " | ");
}

// The initialiser of a spell_value. If the constant is a list, `items` names the array of its items.
std::string c_value(const compiler::Expr& constant, const std::string& items = "NULL") {
  const Type type = constant.type;
  std::string vector = "0, 0, 0";
  if (type == Type::Vec3) {
    const auto& parts = constant.operands;
    vector = absl::StrJoin(
        {double_literal(parts[0].number), double_literal(parts[1].number), double_literal(parts[2].number)}, ", ");
  }
  const size_t count = is_list(type) ? constant.operands.size() : type == Type::String ? constant.text.size() : 0;
  return absl::Substitute("{$0, $1, $2, $3, 0, {$4}, $5, $6}", c_type_constant(type), count,
                          type == Type::Number ? double_literal(constant.number) : "0",
                          type == Type::Bool && constant.number != 0 ? 1 : 0, vector,
                          type == Type::String ? c_string(constant.text) : "NULL", items);
}

// Declares a static spell_value with this name.
std::string c_constant(const char* indent, const std::string& name, const compiler::Expr& constant) {
  const bool has_items = is_list(constant.type) && !constant.operands.empty();
  std::string code;
  if (has_items) {
    absl::StrAppend(&code, indent, "static const spell_value ", name, "_items[] = {\n");
    for (const compiler::Expr& item : constant.operands) absl::StrAppend(&code, indent, "    ", c_value(item), ",\n");
    absl::StrAppend(&code, indent, "};\n");
  }
  const std::string value = c_value(constant, has_items ? name + "_items" : "NULL");
  return absl::StrCat(code, indent, "static const spell_value ", name, " = ", value, ";\n");
}

// The statements that copy a member of an event's struct into a spell_value, and those that copy it back.
std::string c_store(Type type, const std::string& value, const std::string& member) {
  const std::string set_type = absl::Substitute("  $0.type = $1;\n", value, c_type_constant(type));
  if (is_list(type)) return absl::Substitute("  $0 = $1;\n$2", value, member, set_type);
  std::string code = absl::Substitute("$0  $1.$2 = $3;\n", set_type, value, c_type_of(type).member, member);
  if (type != Type::String) return code;
  return absl::Substitute("$0  $1.count = $2 ? (uint32_t)strlen($2) : 0;\n", code, value, member);
}

std::string c_load(Type type, const std::string& value, const std::string& member) {
  return absl::StrCat(member, " = ", value, is_list(type) ? "" : ".", c_type_of(type).member, ";\n");
}

class CHeader {
 public:
  explicit CHeader(const std::string& prefix)
      : prefix_(prefix), callbacks_type_(global("callbacks")), bind_function_(global("bind")) {}

  std::string write(const Declarations& declarations) {
    for (const DeclaredEntry& entry : declarations.callbacks) add_callback(entry);
    for (const DeclaredEntry& event : declarations.events) add_event(event);
    return absl::Substitute(R"(/* Written by `spellvm bindings --c`. Change the host files, and not this. */
#ifndef $0_SPELL_BINDINGS_H
#define $0_SPELL_BINDINGS_H

#include <spellvm/spellvm.h>
#include <string.h>

/* NOLINTBEGIN: a linter has nothing to say about code that nobody edits. */

/* ---- Ops and queries ---- */

$1typedef struct $2 {
$3} $2;

/* Binds the callbacks that are not null. Call it before you load a pack. Each callback gets `user`. */
static inline spell_status $4(spell_world* world, const $2* callbacks, void* user) {
  spell_status status = world && callbacks ? SPELL_OK : SPELL_INVALID;
  (void)user;
$5  return status;
}

/* ---- Events. A sender writes back what the handlers changed, and a null string is empty. ---- */

$6/* NOLINTEND */

#endif
)",
                            absl::AsciiStrToUpper(prefix_), argument_structs_, callbacks_type_,
                            or_placeholder(callback_members_), bind_function_, bind_statements_, events_);
  }

 private:
  // C has no empty struct.
  static std::string or_placeholder(const std::string& members) {
    return members.empty() ? "  char unused;\n" : members;
  }

  std::string global(const std::string& name) { return globals_.claim(prefix_ + "_" + name); }

  void add_callback(const DeclaredEntry& entry) {
    const compiler::HostEntry& declared = entry.declared;
    const std::string args_type = global(declared.name + "_args");
    Identifiers names(kReservedInC);
    std::string members;
    for (const compiler::HostParam& param : declared.params) {
      absl::StrAppend(&members, c_member_comment(param), "  ", c_type_of(param.type).argument, " ",
                      names.claim(param.name), ";\n");
    }
    absl::SubstituteAndAppend(&argument_structs_, "typedef struct $0 {\n$1} $0;\n\n", args_type,
                              or_placeholder(members));

    const std::string member = callback_names_.claim(declared.name);
    absl::SubstituteAndAppend(&callback_members_, "$0  $1 (*$2)(void* user, spell_call* call, const $3* args$4);\n",
                              c_comment("  ", declared.description + c_result_note(entry)),
                              c_type_of(declared.returns).result, member, args_type,
                              declared.returns == Type::Vec3 ? ", spell_vec3* result" : "");
    add_binding(entry, member);
  }

  void add_binding(const DeclaredEntry& entry, const std::string& member) {
    std::string constants;
    std::string rows;
    for (size_t i = 0; i < entry.params.size(); ++i) {
      const auto& [param, constant] = entry.params[i];
      const std::string name = absl::StrCat("default_", i);
      if (constant != nullptr) constants += c_constant("    ", name, *constant);
      absl::SubstituteAndAppend(&rows, "        {\"$0\", $1, $2},\n", param.name, c_type_constant(param.type),
                                constant != nullptr ? "&" + name : "NULL");
    }
    if (!rows.empty())
      absl::StrAppend(&constants, "    static const spell_parameter parameters[] = {\n", rows, "    };\n");
    absl::SubstituteAndAppend(&bind_statements_, R"(  if (status == SPELL_OK && callbacks->$0) {
$1    spell_signature signature;
    spell_signature_init(&signature, sizeof signature);
    signature.name = "$2";
    signature.parameters = $3;
    signature.parameter_count = $4;
    signature.returns = $5;
    signature.flags = $6;
    status = spell_bind_typed(world, &signature, (spell_typed_callback)callbacks->$0, user);
  }
)",
                              member, constants, entry.declared.name, rows.empty() ? "NULL" : "parameters",
                              entry.params.size(), c_type_constant(entry.declared.returns), c_flags(entry));
  }

  static std::string name_constant(const std::string& name) {
    return absl::StrFormat("UINT64_C(0x%016x)", hash_name(name));
  }

  void add_event(const DeclaredEntry& event) {
    const std::string& name = event.declared.name;
    const std::string comment = c_comment("", event.declared.description);
    if (event.params.empty()) {
      events_ += comment;
      for (const std::string verb : {"send", "queue"}) {
        absl::SubstituteAndAppend(&events_, R"(static inline spell_status $0(spell_world* world, spell_entity from) {
  return $1(world, $2, from, NULL, 0);
}

)",
                                  global(absl::StrCat(verb, "_", name)),
                                  verb == "send" ? "spell_send" : "spell_queue_send", name_constant(name));
      }
      return;
    }

    const std::string type = global(name + "_event");
    Identifiers names(kReservedInC);
    std::string members, constants, defaults, stores, loads;
    for (size_t i = 0; i < event.params.size(); ++i) {
      const auto& [field, constant] = event.params[i];
      const std::string member = names.claim(field.name);
      const std::string value = absl::StrCat("fields[", i, "].value");
      absl::StrAppend(&members, c_member_comment(field), "  ", c_type_of(field.type).field, " ", member, ";\n");
      absl::SubstituteAndAppend(&stores, "  fields[$0].name = $1;\n$2", i, name_constant(field.name),
                                c_store(field.type, value, "event->" + member));
      if (field.changeable) loads += "  " + c_load(field.type, value, "event->" + member);
      if (constant == nullptr) continue;
      constants += c_constant("  ", absl::StrCat("default_", i), *constant);
      defaults += "  " + c_load(field.type, absl::StrCat("default_", i), "event." + member);
    }
    absl::SubstituteAndAppend(&events_, R"($0typedef struct $1 {
$2} $1;

static inline $1 $3(void) {
$4  $1 event;
  memset(&event, 0, sizeof event);
$5  return event;
}

)",
                              comment, type, members, global(name + "_defaults"), constants, defaults);
    add_senders(event, type, stores, loads);
  }

  void add_senders(const DeclaredEntry& event, const std::string& type, const std::string& stores,
                   const std::string& loads) {
    const std::string& name = event.declared.name;
    absl::SubstituteAndAppend(&events_, R"(static inline void $0(const $1* event, spell_field fields[$2]) {
  memset(fields, 0, $2 * sizeof *fields);
$3}

static inline spell_status $4(spell_world* world, spell_entity from, $5$1* event) {
  spell_field fields[$2];
  spell_status status;
  if (!event) return SPELL_INVALID;
  $0(event, fields);
  status = spell_send(world, $6, from, fields, $2);
$7  return status;
}

static inline spell_status $8(spell_world* world, spell_entity from, const $1* event) {
  spell_field fields[$2];
  if (!event) return SPELL_INVALID;
  $0(event, fields);
  return spell_queue_send(world, $6, from, fields, $2);
}

)",
                              global(name + "_to_fields"), type, event.params.size(), stores, global("send_" + name),
                              loads.empty() ? "const " : "", name_constant(name), loads, global("queue_" + name));
  }

  std::string prefix_;
  Identifiers globals_{kReservedInC};
  Identifiers callback_names_{kReservedInC};
  std::string callbacks_type_;
  std::string bind_function_;

  // The parts of the header, which each entry adds to.
  std::string argument_structs_;
  std::string callback_members_;
  std::string bind_statements_;
  std::string events_;
};

}  // namespace

std::string c_header(const Declarations& declarations, const std::string& prefix) {
  return CHeader(prefix).write(declarations);
}

}  // namespace spellvm::tools
