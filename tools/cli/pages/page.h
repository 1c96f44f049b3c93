// Self-contained HTML pages. The build embeds the files of this folder, through templates.cpp.in.
#pragma once

#include <string>
#include <string_view>

namespace spellvm::tools {

extern const std::string_view kPageFrame;
extern const std::string_view kRunScript;
extern const std::string_view kBalanceScript;

// A page whose script draws `data`, which is JSON. Users' text is only ever in the data, and the scripts put it into
// the page as text.
std::string make_page(std::string_view script, const std::string& data);

}  // namespace spellvm::tools
