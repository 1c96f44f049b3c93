// The requests that the server answers. Each gives its result as JSON.
#pragma once

#include <string>

#include "tools/lsp/codebase.h"
#include "tools/lsp/references.h"

namespace spellvm::tools::lsp {

// The file has been entered, so the workspace is checked.
struct Request {
  Codebase& codebase;
  const File& file;
  const Json& params;

  uint32_t offset() const { return file.offset_at(position_in(params, "position")); }
};

// completion.cpp
std::string complete(const Request& request);

// help.cpp
std::string hover(const Request& request);
std::string signature_help(const Request& request);

// navigation.cpp
std::string definition(const Request& request);
std::string references(const Request& request);
std::string document_symbols(const Request& request);

// rename.cpp
std::string prepare_rename(const Request& request);
std::string rename(const Request& request);

// edits.cpp
std::string code_actions(const Request& request);
std::string formatting(const Request& request);
std::string json_diagnostic(const File& file, const compiler::Diagnostic& diagnostic);
std::string json_edit(const File& file, uint32_t start, uint32_t end, std::string_view text);

// colours.cpp
std::string semantic_tokens(const Request& request);
std::string semantic_token_legend();

}  // namespace spellvm::tools::lsp
