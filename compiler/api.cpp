// The C functions of <spellvm/compiler.h>.
#include <spellvm/compiler.h>

#include <algorithm>
#include <exception>

#include "compiler/compile.h"
#include "compiler/inputs/input_set.h"
#include "compiler/inputs/stand_in.h"
#include "vm/maths/float_modes.h"

using spellvm::compiler::Compiler;
using spellvm::compiler::Diagnostic;
using spellvm::compiler::InputUse;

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

template <typename Add>
spell_status add_bytes(spell_compiler* compiler, const char* file, const void* bytes, size_t size, const Add& add) {
  if (compiler == nullptr || compiler->compiled || file == nullptr || (bytes == nullptr && size > 0)) {
    return SPELL_INVALID;
  }
  return guarded(*compiler, [&] {
    std::string_view contents(static_cast<const char*>(bytes), size);
    // One byte past the limit is enough for a text to be refused.
    if (!spellvm::compiler::is_pack(contents)) contents = contents.substr(0, spellvm::compiler::kMaxFileBytes + 1);
    add(compiler->compiler, std::string(contents));
    return SPELL_OK;
  });
}

template <typename Add>
spell_status add_path(spell_compiler* compiler, const char* path, const Add& add) {
  if (compiler == nullptr || compiler->compiled || path == nullptr) return SPELL_INVALID;
  return guarded(*compiler, [&] { return add(compiler->compiler) ? SPELL_OK : SPELL_IO_ERROR; });
}

void compile(spell_compiler& compiler) {
  compiler.pack = compiler.compiler.build();
  compiler.diagnostics = compiler.compiler.diagnostics().sorted();
  // Whoever builds against a reference cannot mend its warnings.
  std::erase_if(compiler.diagnostics, [&](const Diagnostic& found) {
    return found.severity != spellvm::compiler::Severity::Error && compiler.compiler.inputs().is_reference(found.file);
  });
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
  return add_bytes(compiler, file, json, size,
                   [&](Compiler& to, std::string text) { to.add_spell(file, std::move(text)); });
}

spell_status spell_compiler_add_host(spell_compiler* compiler, const char* file, const char* json, size_t size) {
  return add_bytes(compiler, file, json, size,
                   [&](Compiler& to, std::string text) { to.add_host(file, std::move(text)); });
}

spell_status spell_compiler_add_file(spell_compiler* compiler, const char* path) {
  return add_path(compiler, path, [&](Compiler& to) { return to.add_file(path); });
}

spell_status spell_compiler_add_folder(spell_compiler* compiler, const char* path) {
  return add_path(compiler, path, [&](Compiler& to) { return to.inputs().add_folder(path, InputUse::Built); });
}

spell_status spell_compiler_add_contents(spell_compiler* compiler, const char* file, const void* bytes, size_t size) {
  return add_bytes(compiler, file, bytes, size, [&](Compiler& to, std::string contents) {
    to.inputs().add_contents(file, std::move(contents), InputUse::Built);
  });
}

spell_status spell_compiler_add_reference(spell_compiler* compiler, const char* path) {
  return add_path(compiler, path, [&](Compiler& to) { return to.inputs().add_reference(path); });
}

spell_status spell_compiler_add_reference_contents(spell_compiler* compiler, const char* file, const void* bytes,
                                                   size_t size) {
  return add_bytes(compiler, file, bytes, size, [&](Compiler& to, std::string contents) {
    to.inputs().add_contents(file, std::move(contents), InputUse::Reference);
  });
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
