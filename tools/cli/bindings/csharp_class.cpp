// Writes the class of `spellvm bindings --csharp`. It names the library's types in full, since a game may well have a
// World or a Value of its own. The library's Engine is written by this too, from standard.host.json.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/substitute.h>

#include "compiler/source/text.h"
#include "tools/cli/bindings/languages.h"
#include "vm/format/text.h"

namespace spellvm::tools {
namespace {

// Members begin with a capital, so no keyword is in their way. These are inherited, or the class's own code uses them.
constexpr const char* kReservedInCSharp =
    "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString SpellVM System ";

std::string pascal_case(const std::string& name) {
  std::string result;
  for (const auto word : absl::StrSplit(name, '_', absl::SkipEmpty())) {
    result += absl::ascii_toupper(word[0]);
    absl::StrAppend(&result, word.substr(1));
  }
  return result.empty() || absl::ascii_isdigit(result[0]) ? "_" + result : result;
}

struct CSharpType {
  const char* name;
  const char* reader;  // The method of Value and of ValueList that gives one.
  const char* maker;   // The method of Value that takes one.
};

CSharpType csharp_type_of(Type type) {
  constexpr CSharpType kPlain[] = {
      {"void", "", ""},
      {"double", "AsNumber", "Number"},
      {"bool", "AsBool", "Bool"},
      {"string", "AsString", "String"},
      {"SpellVM.Vec3", "AsVec3", "Vec3"},
      {"ulong", "AsEntity", "Entity"},
      {"SpellVM.Handle", "AsHandle", "Handle"},
      {"ulong", "AsCast", "Cast"},
  };
  constexpr CSharpType kList = {"System.Collections.Generic.IReadOnlyList<SpellVM.Value>", "AsList", "List"};
  return is_list(type) ? kList : kPlain[static_cast<size_t>(type)];
}

std::string csharp_type_constant(Type type) {
  const std::string item = "SpellVM.SpellType." + pascal_case(item_name(type));
  return is_list(type) ? "SpellVM.SpellType.List | " + item : item;
}

// An expression that makes a Value from one of the type's own.
std::string csharp_value(Type type, const std::string& expression) {
  const std::string items = is_list(type) ? csharp_type_constant(item_of(type)) + ", " : "";
  return absl::Substitute("SpellVM.Value.$0($1$2)", csharp_type_of(type).maker, items, expression);
}

std::string csharp_string(std::string_view text) {
  std::string literal = "\"";
  for (size_t offset = 0; offset < text.size();) {
    const compiler::Character character = compiler::character_at(text, offset);
    const uint32_t code = character.code;
    const bool is_plain = code >= ' ' && code <= '~' && code != '"' && code != '\\';
    literal += is_plain ? std::string(1, static_cast<char>(code)) : absl::StrFormat("\\U%08X", code);
    offset += character.size;
  }
  return literal + '"';
}

std::string csharp_constant(const compiler::Expr& constant) {
  std::vector<std::string> parts;
  for (const compiler::Expr& operand : constant.operands) {
    const std::string part = csharp_constant(operand);
    parts.push_back(is_list(constant.type) ? csharp_value(operand.type, part) : part);
  }
  if (is_list(constant.type)) return "new SpellVM.Value[] { " + absl::StrJoin(parts, ", ") + " }";
  if (constant.type == Type::Vec3) return "new SpellVM.Vec3(" + absl::StrJoin(parts, ", ") + ")";
  if (constant.type == Type::Number) return double_literal(constant.number);
  if (constant.type == Type::Bool) return constant.number != 0 ? "true" : "false";
  if (constant.type == Type::String) return csharp_string(constant.text);
  return absl::StrCat("default(", csharp_type_of(constant.type).name, ")");
}

// Gives a line with the sentences as a summary, or nothing if there are none.
std::string csharp_summary(const char* indent, const std::string& sentences) {
  std::string text = absl::StrReplaceAll(one_line(sentences), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
  absl::StripAsciiWhitespace(&text);
  return text.empty() ? "" : absl::StrCat(indent, "/// <summary>", text, "</summary>\n");
}

std::string csharp_flags(const DeclaredEntry& entry) {
  std::vector<std::string> flags;
  if (entry.is_query) flags.emplace_back("SpellVM.OpTraits.Query");
  if (entry.declared.owned) flags.emplace_back("SpellVM.OpTraits.Owned");
  if (entry.declared.cosmetic) flags.emplace_back("SpellVM.OpTraits.Cosmetic");
  return flags.empty() ? "SpellVM.OpTraits.None" : absl::StrJoin(flags, " | ");
}

std::string csharp_name(const std::string& name) {
  return absl::StrFormat("new SpellVM.Name(0x%016XUL)", hash_name(name));
}

// What a callback returns, and the statement that passes that on, with $0 for the call of the callback.
struct CSharpResult {
  std::string type;
  std::string statement;
};

CSharpResult csharp_result_of(const DeclaredEntry& entry) {
  const Type type = entry.declared.returns;
  if (type == Type::Nothing) return {"", "$0;"};
  if (type == list_of(Type::Entity))
    return {"System.Collections.Generic.IReadOnlyList<ulong>", "call.ReturnEntities($0);"};
  if (type == Type::Handle && !entry.is_query) return {"ulong", "call.ReturnHandle($0);"};
  return {csharp_type_of(type).name, "call.Return(" + csharp_value(type, "$0") + ");"};
}

class CSharpClass {
 public:
  explicit CSharpClass(const std::string& name)
      : name_(name), members_(absl::StrCat(kReservedInCSharp, "Bind ", name)) {}

  std::string write(const Declarations& declarations) {
    // The callbacks choose their names first, so that only a struct gives way in a clash.
    std::vector<std::string> callbacks;
    callbacks.reserve(declarations.callbacks.size());
    for (const DeclaredEntry& entry : declarations.callbacks) {
      callbacks.push_back(members_.claim(pascal_case(entry.declared.name)));
    }
    for (size_t i = 0; i < callbacks.size(); ++i) add_callback(declarations.callbacks[i], callbacks[i]);
    for (const DeclaredEntry& event : declarations.events) add_event(event);
    return absl::Substitute(R"(/// <summary>The ops, queries and events of host files.</summary>
public sealed class $0 {
$1  /// <summary>Binds the callbacks that are not null. Call it before you load a pack.</summary>
  public void Bind(SpellVM.World world) {
$2  }
$3}
)",
                            name_, callback_members_, bind_statements_, structs_);
  }

 private:
  void add_callback(const DeclaredEntry& entry, const std::string& member) {
    const std::string args_type = members_.claim(pascal_case(entry.declared.name) + "Args");
    Identifiers names(kReservedInCSharp + args_type);
    std::string fields, parameters, reads;
    for (size_t i = 0; i < entry.params.size(); ++i) {
      const auto& [param, constant] = entry.params[i];
      const std::string field = names.claim(pascal_case(param.name));
      const CSharpType type = csharp_type_of(param.type);
      absl::SubstituteAndAppend(&fields, "$0    public $1 $2;\n", csharp_summary("    ", param.description),
                                is_list(param.type) ? "SpellVM.ValueList" : type.name, field);
      absl::SubstituteAndAppend(&parameters, ",\n          new SpellVM.Parameter(\"$0\", $1)", param.name,
                                constant != nullptr ? csharp_value(param.type, csharp_constant(*constant))
                                                    : csharp_type_constant(param.type));
      absl::SubstituteAndAppend(&reads, "        args.$0 = values.$1($2);\n", field, type.reader, i);
    }
    absl::SubstituteAndAppend(&structs_, "\n  public struct $0 {\n$1  }\n", args_type, fields);

    const CSharpResult result = csharp_result_of(entry);
    const std::string type = result.type.empty()
                                 ? absl::Substitute("Action<SpellVM.Call, $0>", args_type)
                                 : absl::Substitute("Func<SpellVM.Call, $0, $1>", args_type, result.type);
    absl::SubstituteAndAppend(&callback_members_, "$0  public System.$1 $2 { get; set; }\n\n",
                              csharp_summary("  ", entry.declared.description), type, member);
    absl::SubstituteAndAppend(&bind_statements_, R"(    if ($0 != null) {
      var callback = $0;
      var signature = new SpellVM.Signature("$1", $2, $3$4);
      world.Bind(signature, (call, values) => {
        var args = new $5();
$6        $7
      });
    }
)",
                              member, entry.declared.name, csharp_type_constant(entry.declared.returns),
                              csharp_flags(entry), parameters, args_type, reads,
                              absl::Substitute(result.statement, "callback(call, args)"));
  }

  void add_event(const DeclaredEntry& event) {
    const std::string type = members_.claim(pascal_case(event.declared.name) + "Event");
    Identifiers names(absl::StrCat(kReservedInCSharp, "Defaults Send Queue RentFields ", type));
    std::string fields, defaults, stores, loads;
    for (size_t i = 0; i < event.params.size(); ++i) {
      const auto& [field, constant] = event.params[i];
      const std::string member = names.claim(pascal_case(field.name));
      const CSharpType field_type = csharp_type_of(field.type);
      const std::string summary = field.description + (field.changeable ? " Handlers may change it." : "");
      absl::SubstituteAndAppend(&fields, "$0    public $1 $2;\n", csharp_summary("    ", summary), field_type.name,
                                member);
      absl::SubstituteAndAppend(&stores, "      fields[$0] = new SpellVM.Field($1, $2);\n", i, csharp_name(field.name),
                                csharp_value(field.type, member));
      if (constant != nullptr) absl::StrAppend(&defaults, " ", member, " = ", csharp_constant(*constant), ",");
      if (field.changeable) {
        absl::SubstituteAndAppend(&loads, "        $0 = fields[$1].Value.$2();\n", member, i, field_type.reader);
      }
    }
    absl::SubstituteAndAppend(&structs_, R"(
$0  public struct $1 {
$2
    public static $1 Defaults => new $1 {$3 };

    /// <summary>Runs the handlers now, and writes back what they changed.</summary>
    public void Send(SpellVM.World world, ulong from) {
      var fields = RentFields();
      try {
        world.Send($4, from, fields, $5);
$6      } finally {
        System.Buffers.ArrayPool<SpellVM.Field>.Shared.Return(fields);
      }
    }

    /// <summary>Sends it as the next tick starts.</summary>
    public void Queue(SpellVM.World world, ulong from) {
      var fields = RentFields();
      world.QueueSend($4, from, fields, $5);
      System.Buffers.ArrayPool<SpellVM.Field>.Shared.Return(fields);
    }

    SpellVM.Field[] RentFields() {
      var fields = System.Buffers.ArrayPool<SpellVM.Field>.Shared.Rent($5);
$7      return fields;
    }
  }
)",
                              csharp_summary("  ", event.declared.description), type, fields, defaults,
                              csharp_name(event.declared.name), event.params.size(), loads, stores);
  }

  std::string name_;
  Identifiers members_;

  // The parts of the class, which each entry adds to.
  std::string callback_members_;
  std::string bind_statements_;
  std::string structs_;
};

}  // namespace

std::string csharp_class(const Declarations& declarations, const std::string& full_name) {
  const size_t dot = full_name.rfind('.');
  const bool has_namespace = dot != std::string::npos;
  std::string code = CSharpClass(has_namespace ? full_name.substr(dot + 1) : full_name).write(declarations);
  if (has_namespace) code = absl::Substitute("namespace $0 {\n\n$1\n}\n", full_name.substr(0, dot), code);
  return R"(// <auto-generated>
// Written by `spellvm bindings --csharp`. Change the host files, and not this.
// </auto-generated>
#pragma warning disable 1591  // A member has a summary only if its host file gives it a description.

)" + code;
}

}  // namespace spellvm::tools
