// The C functions of <spellvm/compiler.h>.
#include <spellvm/compiler.h>

#include <algorithm>
#include <exception>

#include "compiler/compile.h"
#include "vm/maths/float_modes.h"

using spellvm::compiler::Compiler;
using spellvm::compiler::Diagnostic;

struct spell_compiler {
  Compiler compiler;
  bool compiled = false;
  bool out_of_memory = false;

  std::optional<std::vector<uint8_t>> pack;
  std::vector<Diagnostic> diagnostics;
  std::vector<spell_diagnostic> views;  // of `diagnostics`
  std::string report;
};

namespace {

// The compiler throws only when memory runs out, and may then be half-way through a change.
template <typename Work>
spell_status guarded(spell_compiler& compiler, const Work& work) {
  if (compiler.out_of_memory) return SPELL_NO_MEMORY;
  const spellvm::DefaultFloatModes modes;  // The game's own must not change how numbers are read or folded.
  try {
    return work();
  } catch (const std::exception&) {
    compiler.out_of_memory = true;
    return SPELL_NO_MEMORY;
  }
}

using Add = void (Compiler::*)(std::string file, std::string text);

spell_status add_json(spell_compiler* compiler, Add add, const char* file, const char* json, size_t size) {
  if (compiler == nullptr || compiler->compiled || file == nullptr || (json == nullptr && size > 0)) {
    return SPELL_INVALID;
  }
  return guarded(*compiler, [&] {
    // One byte past the limit is enough to be refused.
    const std::string_view text(json, std::min(size, spellvm::compiler::kMaxFileBytes + 1));
    (compiler->compiler.*add)(file, std::string(text));
    return SPELL_OK;
  });
}

void compile(spell_compiler& compiler) {
  compiler.pack = compiler.compiler.build();
  compiler.diagnostics = compiler.compiler.diagnostics().sorted();
  for (const Diagnostic& diagnostic : compiler.diagnostics) {
    compiler.views.push_back({diagnostic.file.c_str(), diagnostic.line, diagnostic.column, diagnostic.length,
                              static_cast<spell_severity>(diagnostic.severity), diagnostic.code.c_str(),
                              diagnostic.message.c_str(), diagnostic.hint.c_str()});
    compiler.report += render(diagnostic);
  }
  compiler.compiled = true;
}

}  // namespace

spell_status spell_compiler_create(spell_compiler** compiler) {
  if (compiler == nullptr) return SPELL_INVALID;
  *compiler = nullptr;
  try {
    *compiler = new spell_compiler();
    return SPELL_OK;
  } catch (const std::exception&) {
    return SPELL_NO_MEMORY;
  }
}

void spell_compiler_destroy(spell_compiler* compiler) { delete compiler; }

spell_status spell_compiler_add_spell(spell_compiler* compiler, const char* file, const char* json, size_t size) {
  return add_json(compiler, &Compiler::add_spell, file, json, size);
}

spell_status spell_compiler_add_host(spell_compiler* compiler, const char* file, const char* json, size_t size) {
  return add_json(compiler, &Compiler::add_host, file, json, size);
}

spell_status spell_compiler_add_file(spell_compiler* compiler, const char* path) {
  if (compiler == nullptr || compiler->compiled || path == nullptr) return SPELL_INVALID;
  return guarded(*compiler, [&] { return compiler->compiler.add_file(path) ? SPELL_OK : SPELL_IO_ERROR; });
}

spell_status spell_compile(spell_compiler* compiler, const void** pack, size_t* size) {
  if (compiler == nullptr || pack == nullptr || size == nullptr) return SPELL_INVALID;
  *pack = nullptr;
  *size = 0;
  return guarded(*compiler, [&] {
    if (!compiler->compiled) compile(*compiler);
    if (!compiler->pack) return SPELL_FAILED;
    *pack = compiler->pack->data();
    *size = compiler->pack->size();
    return SPELL_OK;
  });
}

const spell_diagnostic* spell_compiler_diagnostic(const spell_compiler* compiler, uint32_t index) {
  return compiler != nullptr && index < compiler->views.size() ? &compiler->views[index] : nullptr;
}

const char* spell_compiler_report(const spell_compiler* compiler) {
  return compiler != nullptr ? compiler->report.c_str() : "";
}
