// How a command ends, and the exception that ends it early.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace spellvm::tools {

// The program's exit status. A worse one is higher.
enum class Exit : uint8_t {
  Success = 0,
  Errors = 1,  // The input or the timeline has errors, or a test fails.
  Usage = 2,   // The command line is wrong, or a file cannot be read or written.
};

class Failure : public std::runtime_error {
 public:
  Failure(Exit status, const std::string& message) : std::runtime_error(message), status_(status) {}

  Exit status() const { return status_; }

 private:
  Exit status_;
};

// Throws a Failure such as: cannot read "a.json": No such file or directory.
[[noreturn]] inline void cannot(const std::string& verb, const std::string& path, const std::string& cause) {
  throw Failure(Exit::Usage, "cannot " + verb + " \"" + path + "\": " + cause);
}

}  // namespace spellvm::tools
