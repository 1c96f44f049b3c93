#include "tools/dap/launch.h"

#include <filesystem>

#include "compiler/source/paths.h"
#include "tools/files/project.h"
#include "tools/play/bytes.h"
#include "vm/format/file.h"

namespace spellvm::tools::dap {
namespace {

void pass_to_tracer(void* tracer, const spell_notice* notice) { static_cast<Tracer*>(tracer)->hear(*notice); }

}  // namespace

Launch::Launch(const std::vector<std::string>& paths, const std::string& only_spell)
    : folder_(identity_of(folder_of(paths.front()))) {
  const TraceOptions options{.only_spell = only_spell, .keeps_moments = true};
  const std::string contents =
      std::filesystem::is_directory(compiler::path_of(paths.front())) ? "" : Files().read(paths.front());
  if (starts_like(FileKind::Recording, bytes_of(contents))) {
    replay(paths.front(), contents, options);
  } else {
    play(paths, options);
  }
  tracer_->flush();
}

void Launch::play(const std::vector<std::string>& paths, TraceOptions options) {
  Files files;
  const Sources sources = sources_to_play(files, paths);
  const Project project = load_project(files, sources);
  project.require_no_errors();
  if (sources.scene.empty() && !project.inputs_have_a_spell) {
    throw Failure(Exit::Errors, "there is no spell to cast, other than abstract ones");
  }
  options.event_names = project.event_names;
  tracer_ = std::make_unique<Tracer>(std::move(options));
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICES_ALL, pass_to_tracer, tracer_.get());
  tracer_->follow(runner);
  while (!runner.done() && !trace().is_cut) runner.step();
  runner.close();
}

void Launch::replay(const std::string& path, const std::string& recording, TraceOptions options) {
  tracer_ = std::make_unique<Tracer>(std::move(options));
  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  config.listener = pass_to_tracer;
  config.user = tracer_.get();
  uint64_t tick = 0;
  spell_message error;
  if (tracer_->replay(recording, config, tick, error) == SPELL_OK) return;
  warning_ = path + ": " + error.text;
  if (trace().lines.empty()) throw Failure(Exit::Errors, warning_);
}

// A pack has its sources' paths as they were given to the compiler, from a folder that is not known. It is likely the
// current one, or one above the recording.
const std::string& Launch::path_of(std::string_view file) const {
  const auto [entry, is_new] = paths_.try_emplace(file);
  if (!is_new) return entry->second;
  std::error_code ignored;
  const std::filesystem::path written = compiler::path_of(file);
  std::filesystem::path path = written;
  for (std::filesystem::path folder = compiler::path_of(folder_); !exists(path, ignored);
       folder = folder.parent_path()) {
    if (exists(folder / written, ignored)) path = folder / written;
    if (folder == folder.parent_path()) break;
  }
  return entry->second = identity_of(compiler::utf8_of(path));
}

}  // namespace spellvm::tools::dap
