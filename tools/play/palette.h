// The escape codes that colour text on a terminal.
#pragma once

#include <string_view>

namespace spellvm::tools {

// Without colour, every code is empty.
struct Palette {
  explicit Palette(bool colour) {
    if (!colour) return;
    bold = "\x1b[1m";
    dim = "\x1b[2m";
    red = "\x1b[31m";
    green = "\x1b[32m";
    yellow = "\x1b[33m";
    cyan = "\x1b[36m";
    plain = "\x1b[0m";
  }

  std::string_view bold, dim, red, green, yellow, cyan, plain;
};

}  // namespace spellvm::tools
