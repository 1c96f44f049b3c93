#include "tools/files/project.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "compiler/compile.h"
#include "tools/play/bytes.h"
#include "tools/play/scene/scene_reader.h"
#include "tools/play/scene/value_reader.h"
#include "vm/format/pack.h"

namespace spellvm::tools {
namespace {

namespace fs = std::filesystem;
using compiler::in_quotes;

class ProjectLoader {
 public:
  explicit ProjectLoader(Files& files) : files_(files) {}

  Project load(const Sources& sources) {
    const Json* scene = sources.scene.empty() ? nullptr : open_scene(sources.scene);
    if (!sources.scene.empty() && scene == nullptr) return finish();

    const Json* hosts = scene != nullptr ? scene->find("hosts") : nullptr;
    const Json* spells = scene != nullptr ? scene->find("spells") : nullptr;
    if (hosts != nullptr) add_entries(*hosts, Input::Kind::Host, sources.scene);
    if (spells != nullptr) add_entries(*spells, Input::Kind::Spell, sources.scene);
    for (const Input& input : sources.inputs) {
      const Json* own_list = input.kind == Input::Kind::Host ? hosts : spells;
      if (!input.beside_scene || own_list == nullptr) add_file(input.path, input.kind);
    }

    if (!sources.assets.empty()) compiler_.look_for_assets_in(sources.assets);
    make_pack();
    const spell_pack* pack = project_.pack.get();
    if (scene == nullptr) {
      project_.scene = default_scene(pack);
    } else {
      const AddHosts add_hosts = [this](compiler::Compiler& other) {
        for (const AddHosts& add : hosts_) add(other);
      };
      SceneFile file = read_scene(*scene, pack, compiler_.host(), add_hosts, diagnostics());
      project_.scene = std::move(file.scene);
      project_.expectations = std::move(file.expectations);
    }
    return finish();
  }

 private:
  // A pack that was given, or the one that the spell files compile to.
  struct PackSource {
    std::string name;
    std::string bytes;
  };

  compiler::Diagnostics& diagnostics() { return compiler_.diagnostics(); }

  const Json* open_scene(const std::string& path) {
    const Json* scene = compiler_.read(path, files_.read(path));
    if (scene == nullptr || scene->object() != nullptr) return scene;
    diagnostics().error(scene->place, "type", std::string("a scene must be an object, not ") + scene->kind_name(),
                        R"(write {"spells": ["fireball.json"]})");
    return nullptr;
  }

  void add_entries(const Json& list, Input::Kind kind, const fs::path& scene) {
    const bool hosts = kind == Input::Kind::Host;
    const std::string_view key = hosts ? "hosts" : "spells";
    ValueReader read(diagnostics());
    for (const Json& entry : read.list(list, key)) {
      if (entry.string() != nullptr) {
        add_path(entry, kind, scene.parent_path());
      } else if (hosts && entry.object() != nullptr) {
        add_host([&entry](compiler::Compiler& compiler) { compiler.add_host(entry); });
      } else if (!hosts && (entry.object() != nullptr || entry.array() != nullptr)) {
        note_spell_source();
        compiler_.add_spell(entry, scene.stem().stem().string());
      } else {
        read.wrong_type(entry, key, "a list of paths or objects");
      }
    }
  }

  void add_path(const Json& entry, Input::Kind kind, const fs::path& folder) {
    const std::string& written = *entry.string();
    if (written.empty() || written.find('\0') != std::string::npos || has_suffix(written, kSceneSuffix)) {
      diagnostics().error(entry.place, "bad-path", in_quotes(written) + " is not the path of a spell or host file", "");
      return;
    }
    try {
      for (const Input& input : files_.find(tidied(folder / written))) {
        if (kind == Input::Kind::Spell || input.kind == kind) {
          add_file(input.path, input.kind);
        } else if (!input.in_folder) {
          add_file(input.path, kind);
        }
      }
    } catch (const Failure& failure) {
      const bool has_backslash = written.find('\\') != std::string::npos;
      diagnostics().error(entry.place, "unreadable-file", failure.what(),
                          has_backslash ? "write / between folders" : "paths are relative to the scene");
      project_.status = Exit::Usage;
    }
  }

  // Without "." and "..", unless a link makes that another file.
  static std::string tidied(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    std::error_code error;
    return (fs::equivalent(path, normal, error) ? normal : path).generic_string();
  }

  void add_file(const std::string& path, Input::Kind kind) {
    if (kind == Input::Kind::Scene || !added_.insert(identity_of(path)).second) return;
    std::string contents = files_.read(path);
    if (starts_like(FileKind::Pack, bytes_of(contents))) {
      parts_.push_back({path, std::move(contents)});
    } else if (starts_like(FileKind::Recording, bytes_of(contents))) {
      report_file(path, "wrong-file", "this is a recording, not a spell or a pack", "play it with `spellvm replay`");
    } else if (starts_like(FileKind::Save, bytes_of(contents))) {
      report_file(path, "wrong-file", "this is a save, not a spell or a pack", "only a game can load it");
    } else if (kind == Input::Kind::Host) {
      add_host([path, contents](compiler::Compiler& compiler) { compiler.add_host(path, contents); });
    } else {
      note_spell_source();
      compiler_.add_spell(path, std::move(contents));
    }
  }

  // The scene's formulas are compiled apart from its spells, but need the same hosts.
  void add_host(AddHosts add) { hosts_.emplace_back(std::move(add))(compiler_); }

  // The compiled spells go where the first of them was given, so that the first spell given stays the first.
  void note_spell_source() {
    if (compiled_part_) return;
    compiled_part_ = parts_.size();
    parts_.push_back({"the spell files", ""});
  }

  void make_pack() {
    if (parts_.empty()) note_spell_source();
    const std::optional<std::vector<uint8_t>> compiled = compiler_.build();
    if (!compiled || !file_errors_.empty()) return;
    if (compiled_part_) parts_[*compiled_part_].bytes = text_of(*compiled);
    project_.pack_bytes = parts_.size() == 1 ? std::move(parts_[0].bytes) : merge_parts();
    if (!file_errors_.empty()) return;

    spell_pack* pack = nullptr;
    spell_message error;
    if (spell_pack_open(project_.pack_bytes.data(), project_.pack_bytes.size(), nullptr, &pack, &error) != SPELL_OK) {
      report_file(parts_[0].name, "bad-pack", error.text, "");
    }
    project_.pack.reset(pack);
  }

  std::string merge_parts() {
    Arena memory;
    std::vector<Code> all;
    std::map<std::string_view, const PackSource*> homes;
    for (const PackSource& part : parts_) {
      std::span<const Code> spells;
      Message error;
      if (read_pack(bytes_of(part.bytes), memory, spells, error) != ReadResult::Ok) {
        report_file(part.name, "bad-pack", error.c_str(), "");
        continue;
      }
      for (const Code& spell : spells) {
        const auto [home, is_new] = homes.try_emplace(spell.name.view(), &part);
        if (!is_new) report_twice(spell.name.view(), *home->second, part);
        all.push_back(spell);
      }
    }
    ByteWriter out;
    write_pack(out, all);
    if (out.failed()) throw std::bad_alloc();
    return std::string(text_of(out.bytes()));
  }

  void report_twice(std::string_view spell, const PackSource& first, const PackSource& second) {
    const bool second_is_pack = !compiled_part_ || &second != &parts_[*compiled_part_];
    const PackSource& pack = second_is_pack ? second : first;
    const PackSource& other = second_is_pack ? first : second;
    report_file(pack.name, "name-in-use", "the spell " + in_quotes(spell) + " is also in " + other.name,
                "give only one of them");
  }

  // A binary file has no lines to point at.
  void report_file(const std::string& path, const char* code, std::string message, const std::string& hint) {
    compiler::Diagnostic& diagnostic = file_errors_.emplace_back();
    diagnostic.file = path;
    diagnostic.code = code;
    diagnostic.message = std::move(message) + (hint.empty() ? "" : "; " + hint);
  }

  Project finish() {
    project_.diagnostics = diagnostics().sorted();
    project_.diagnostics.insert(project_.diagnostics.end(), file_errors_.begin(), file_errors_.end());
    project_.error_count = diagnostics().error_count() + file_errors_.size();
    if (project_.error_count > 0) project_.status = std::max(project_.status, Exit::Errors);
    return std::move(project_);
  }

  Files& files_;
  compiler::Compiler compiler_;
  std::vector<AddHosts> hosts_;
  std::set<std::string> added_;
  std::vector<PackSource> parts_;
  std::optional<size_t> compiled_part_;
  std::vector<compiler::Diagnostic> file_errors_;
  Project project_;
};

// The one scene among the inputs, or "".
std::string only_scene(const std::vector<Input>& inputs, bool look_in_folders) {
  std::string scene;
  for (const Input& input : inputs) {
    if (input.kind != Input::Kind::Scene || (input.in_folder && !look_in_folders)) continue;
    if (!scene.empty() && identity_of(scene) != identity_of(input.path)) {
      throw Failure(Exit::Usage, "there is more than one scene, such as \"" + scene + "\" and \"" + input.path +
                                     "\"; name one, or run them all with `spellvm test`");
    }
    scene = input.path;
  }
  return scene;
}

}  // namespace

void Project::require_no_errors() const {
  if (status == Exit::Success) return;
  std::string rendered;
  for (const compiler::Diagnostic& diagnostic : diagnostics) rendered += compiler::render(diagnostic);
  throw Failure(status, rendered);
}

Project load_project(Files& files, const Sources& sources) { return ProjectLoader(files).load(sources); }

Sources sources_to_compile(Files& files, const std::vector<std::string>& paths) {
  Sources sources;
  sources.inputs = files.find(paths);
  sources.scene = only_scene(sources.inputs, false);
  for (Input& input : sources.inputs) input.beside_scene = false;
  return sources;
}

std::vector<std::string> scenes_among(const std::vector<Input>& inputs) {
  std::vector<std::string> scenes;
  std::set<std::string> seen;
  for (const Input& input : inputs) {
    if (input.kind == Input::Kind::Scene && seen.insert(identity_of(input.path)).second) scenes.push_back(input.path);
  }
  return scenes;
}

Sources sources_to_play(Files& files, const std::vector<std::string>& paths) {
  Sources sources = sources_to_compile(files, paths);
  // Whoever names a spell wants that cast, and not a scene that lies in a folder of other spells.
  const bool names_a_spell = std::any_of(sources.inputs.begin(), sources.inputs.end(), [](const Input& input) {
    return input.kind == Input::Kind::Spell && !input.in_folder;
  });
  if (sources.scene.empty() && !names_a_spell) sources.scene = only_scene(sources.inputs, true);
  return sources;
}

}  // namespace spellvm::tools
