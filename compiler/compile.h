// The compiler's C++ entry. Add hosts and spells in any order, then check() or build().
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/host.h"
#include "compiler/syntax/json.h"
#include "vm/format/type.h"

namespace spellvm::compiler {

class InputSet;
struct SpellSet;

struct SpellSummary {
  struct Param {
    std::string name;
    Type type = Type::Nothing;
  };

  std::string name;
  bool abstract = false;
  std::vector<Param> params;  // inherited ones too
};

class Compiler {
 public:
  // Starts with standard.host.json.
  Compiler();
  ~Compiler();
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;

  // `file` is what diagnostics and run-time errors show. A spell's default name comes from it too.
  void add_host(std::string file, std::string text);
  void add_spell(std::string file, std::string text);

  // A host file, a tuning table or a spell, by its name. Returns false, with an error, if it cannot be read.
  bool add_file(const std::string& path);

  // For folders and references.
  InputSet& inputs();

  // For a host or spell inside another file, such as a scene. The value and its Source must outlive the compiler;
  // those that read() gives do.
  void add_host(const Json& host);
  void add_spell(const Json& spell, std::string default_name);

  // Reads any JSON file and keeps it. Gives null if it has a syntax error, which is then among the diagnostics.
  const Json* read(std::string file, std::string text);

  // Replaces a param's default, as if the spell's own file had said so. The places are those of any errors, and their
  // Sources must outlive the compiler.
  void replace_default(NameNode spell, NameNode param, const Json& value);

  // Makes check() warn of asset paths that are not in this folder.
  void look_for_assets_in(const std::string& folder);

  // Checks and lints all that was added; add nothing afterwards. Returns false if diagnostics() holds an error.
  bool check();

  // Checks, if that is still to do, and gives the bytes of a pack with every spell that is not abstract.
  std::optional<std::vector<uint8_t>> build();

  Diagnostics& diagnostics();
  const Host& host() const;

  // After check(). The spells are in the order that they were added.
  std::vector<SpellSummary> spells() const;
  const SpellSet& checked() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spellvm::compiler
