// The page of `balance --html`.
#pragma once

#include <string>

#include "tools/cli/balance/study.h"

namespace spellvm::tools {

std::string balance_page(const Study& study, const std::string& title);

}  // namespace spellvm::tools
