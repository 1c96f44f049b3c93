#include "tools/cli/pages/page.h"

#include <absl/strings/str_replace.h>

namespace spellvm::tools {

std::string make_page(std::string_view script, const std::string& data) {
  // In JSON these are only ever inside strings. Escaped, no text can end the script element or open a comment.
  const std::string inert = absl::StrReplaceAll(data, {{"<", "\\u003c"}, {">", "\\u003e"}, {"&", "\\u0026"}});
  return absl::StrReplaceAll(std::string(kPageFrame), {{"{{data}}", inert}, {"{{script}}", std::string(script)}});
}

}  // namespace spellvm::tools
