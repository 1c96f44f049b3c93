play_sources = files(
  'expectations.cpp',
  'rollback.cpp',
  'scene/formula_parts.cpp',
  'scene/formulas.cpp',
  'scene/game_reader.cpp',
  'scene/scene_reader.cpp',
  'scene/stand_in.cpp',
  'scene/value_reader.cpp',
  'timeline/comparison.cpp',
  'timeline/json_timeline.cpp',
  'timeline/lines.cpp',
  'timeline/plain_timeline.cpp',
  'timeline/timeline.cpp',
  'timeline/update.cpp',
  'timeline/words.cpp',
  'trace/effects.cpp',
  'trace/events.cpp',
  'trace/follower.cpp',
  'trace/frames.cpp',
  'trace/narrator.cpp',
  'trace/spell_notes.cpp',
  'trace/strands.cpp',
  'trace/tracer.cpp',
)

# Reads scenes, plays them and writes their timelines, all in memory.
play_deps = [arena_dep, compiler_internal_dep, format_dep]
play_dep = declare_dependency(
  link_with: static_library('spellvm-play', play_sources, dependencies: play_deps, override_options: in_few_units),
  dependencies: play_deps)
