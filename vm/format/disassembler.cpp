#include "vm/format/disassembler.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <unordered_map>

namespace spellvm {
namespace {

// A pack may come from anyone, so its control characters never reach the terminal.
std::string printable(const Text& text) {
  constexpr char kDigits[] = "0123456789abcdef";
  std::string result;
  uint8_t previous = 0;
  for (const char character : text.view()) {
    const auto byte = static_cast<uint8_t>(character);
    const bool is_c1_control = previous == 0xC2 && byte < 0xA0;
    if (is_c1_control) result.pop_back();
    if (byte < 0x20 || byte == 0x7F || is_c1_control) {
      result += {'\\', 'x', kDigits[byte >> 4], kDigits[byte & 15]};
    } else {
      result += character;
    }
    previous = byte;
  }
  return result;
}

std::string number_text(uint64_t bits) {
  double number = 0;
  std::memcpy(&number, &bits, sizeof number);
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}

std::string padded(std::string text, size_t width) {
  text.resize(std::max(text.size() + 1, width), ' ');
  return text;
}

class Disassembler {
 public:
  Disassembler(const Code& code, const SourceLines& source_lines) : code_(code), source_lines_(source_lines) {
    for (const Text& text : code.texts) texts_.emplace(text.hash, text);
  }

  std::string run() {
    out_ = "spell " + printable(code_.name) + "\n";
    for (const Variable& param : code_.params) write_variable("param", param);
    for (const Variable& var : code_.vars) write_variable("var", var);
    for (const ValueFormula& value : code_.values) {
      out_ += "  value " + printable(value.name) + ": " + type_name(value.type) + " from f" +
              std::to_string(value.function) + "\n";
    }
    for (const Requirement& requirement : code_.requirements) {
      out_ += "  requires f" + std::to_string(requirement.function) + " \"" + printable(requirement.reason) + "\"\n";
    }
    if (code_.charges != 0) out_ += "  charges from f" + std::to_string(code_.charges) + "\n";
    for (size_t index = 0; index < code_.functions.size(); ++index) write_function(index);
    return out_;
  }

 private:
  void write_variable(const char* role, const Variable& variable) {
    out_ += std::string("  ") + role + " " + printable(variable.name) + ": " + type_name(variable.type) + " in " +
            place_text(place(Space::Root, variable.index), variable.type) + "\n";
  }

  void write_function(size_t index) {
    constexpr const char* kKinds[] = {"main", "function", "fork", "branch", "handler", "defer", "formula"};
    const Function& function = code_.functions[index];
    out_ += "\n" + std::string(kKinds[static_cast<uint8_t>(function.kind)]) + " " + function_text(index) + ": " +
            std::to_string(function.slots) + " slots, " + std::to_string(function.lists) + " lists\n";
    SourcePosition shown;
    for (size_t at = 0; at < function.instructions.size(); ++at) {
      const Instruction& instruction = function.instructions[at];
      if (instruction.position.file != shown.file || instruction.position.line != shown.line) {
        shown = instruction.position;
        write_source(shown);
      }
      out_ += "    " + padded(std::to_string(at), 5) + instruction_text(instruction) + "\n";
    }
  }

  void write_source(const SourcePosition& position) {
    const Text& file = code_.files[position.file];
    const std::string line = source_lines_ ? source_lines_(file, position.line) : "";
    out_ += "  ; " + printable(file) + ":" + std::to_string(position.line) + (line.empty() ? "" : "  " + line) + "\n";
  }

  std::string instruction_text(const Instruction& instruction) const {
    const OpcodeInfo& info = info_of(instruction.opcode);
    std::string name = info.name;
    if (instruction.type != Type::Nothing) name += std::string(".") + type_name(instruction.type);
    std::string operands;
    for (size_t i = 0; i < info.operands.size() && info.operands[i] != OperandKind::None; ++i) {
      operands += (i == 0 ? "" : ", ") + operand_text(instruction, info.operands[i], instruction.operands[i]);
    }
    return operands.empty() ? name : padded(name, 22) + operands;
  }

  std::string operand_text(const Instruction& instruction, OperandKind kind, Operand operand) const {
    switch (kind) {
      case OperandKind::Arguments: return arguments_text(instruction.arguments);
      case OperandKind::Number: return place_text(operand, Type::Number);
      case OperandKind::Vec3: return place_text(operand, Type::Vec3);
      case OperandKind::Value:
      case OperandKind::SetValue: return place_text(operand, instruction.type);
      case OperandKind::List:
      case OperandKind::SetList: return place_text(operand, list_of(Type::Number));
      case OperandKind::Forward:
      case OperandKind::Back: return "-> " + std::to_string(operand);
      case OperandKind::Function: return function_text(operand);
      case OperandKind::Import: return printable(code_.imports[operand].name);
      case OperandKind::Signature: return signature_text(code_.signatures[operand]);
      case OperandKind::Literal:
        return instruction.opcode == Opcode::ReadCast ? kCastMembers[operand].name : std::to_string(operand);
      default: return place_text(operand, Type::String);
    }
  }

  std::string arguments_text(std::span<const Argument> arguments) const {
    std::string text;
    for (const Argument& argument : arguments) {
      text += (text.empty() ? "" : ", ") + place_text(argument.operand, argument.type);
    }
    return "(" + text + ")";
  }

  static std::string signature_text(const Signature& signature) {
    std::string fields;
    for (const Field& field : signature.fields) fields += (fields.empty() ? "" : " ") + printable(field.name);
    return printable(signature.name) + "{" + fields + "}" + (signature.has(Signature::kTied) ? " tied" : "") +
           (signature.has(Signature::kIgnoresCooldown) ? " ignore_cooldown" : "");
  }

  std::string function_text(size_t index) const {
    const Text& name = code_.functions[index].name;
    return "f" + std::to_string(index) + (name.size == 0 ? "" : " " + printable(name));
  }

  std::string place_text(Operand operand, Type type) const {
    if (type == Type::Nothing) return "_";
    std::string slot = (is_list(type) ? "l" : "r") + std::to_string(index_of(operand));
    switch (space_of(operand)) {
      case Space::Constant: return constant_text(code_.constants.subspan(index_of(operand)), type);
      case Space::Root: return "root." + slot;
      case Space::Outer: return "outer" + std::to_string(hops_of(operand)) + "." + slot;
      default: return slot;
    }
  }

  std::string constant_text(std::span<const uint64_t> words, Type type) const {
    if (type == Type::Number) return number_text(words[0]);
    if (type == Type::Vec3) {
      return "[" + number_text(words[0]) + " " + number_text(words[1]) + " " + number_text(words[2]) + "]";
    }
    if (type == Type::Bool) return words[0] != 0 ? "true" : "false";
    if (words[0] == 0) return type == Type::String ? "\"\"" : "none";
    const auto found = texts_.find(words[0]);
    return found == texts_.end() ? "#" + std::to_string(words[0]) : "\"" + printable(found->second) + "\"";
  }

  const Code& code_;
  const SourceLines& source_lines_;
  std::unordered_map<Name, Text> texts_;
  std::string out_;
};

}  // namespace

std::string disassemble(const Code& code, const SourceLines& source_lines) {
  return Disassembler(code, source_lines).run();
}

}  // namespace spellvm
