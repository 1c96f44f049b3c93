// Plays what is to be debugged from start to end, and keeps its trace. The debugger then only walks that.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tools/play/trace/tracer.h"

namespace spellvm::tools::dap {

class Launch {
 public:
  // The first path is a spell, a scene or a recording, and any others are as `spellvm run` takes them. If they cannot
  // be played, it throws a Failure.
  Launch(const std::vector<std::string>& paths, const std::string& only_spell);

  const Trace& trace() const { return tracer_->trace(); }

  // It says why a recording ended early, and is otherwise empty.
  const std::string& warning() const { return warning_; }

  // Gives the identity of a file that the trace names.
  const std::string& path_of(std::string_view file) const;

 private:
  void play(const std::vector<std::string>& paths, TraceOptions options);
  void replay(const std::string& path, const std::string& recording, TraceOptions options);

  std::unique_ptr<Tracer> tracer_;
  std::string warning_;
  std::string folder_;
  mutable std::map<std::string_view, std::string> paths_;
};

}  // namespace spellvm::tools::dap
