// Counts how often the `switch` build runs each handler. As the probe exits, it writes a name and a count on each line
// of the file that HANDLER_COUNTS names.
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "vm/interp/handler.h"

namespace spellvm {
namespace {

constexpr const char* kNames[] = {
#define HANDLER(name, ...) #name,
#define PAIR(first, second) #first "Then" #second,
#include "vm/interp/handlers.def"
};

struct Counts {
  ~Counts() {
    const char* path = std::getenv("HANDLER_COUNTS");
    if (path == nullptr) return;
    std::ofstream file(path);
    for (size_t index = 0; index < std::size(kNames); ++index) file << kNames[index] << ' ' << runs[index] << '\n';
  }

  uint64_t runs[std::size(kNames)] = {};
} counts;

}  // namespace

void count_handler(Handler handler) { ++counts.runs[static_cast<size_t>(handler)]; }

}  // namespace spellvm
