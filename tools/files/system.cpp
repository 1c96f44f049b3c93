#include "tools/files/system.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

namespace spellvm::tools {

#ifdef _WIN32

bool is_terminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }

bool flush_to_disk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

void make_binary(std::FILE* stream) { _setmode(_fileno(stream), _O_BINARY); }

#else

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool flush_to_disk(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

void make_binary(std::FILE* /*stream*/) {}

#endif

}  // namespace spellvm::tools
