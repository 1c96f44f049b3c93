play_sources = files(
  'rollback.cpp',
  'scene/scene_reader.cpp',
  'scene/value_reader.cpp',
  'timeline/comparison.cpp',
  'timeline/json_timeline.cpp',
  'timeline/plain_timeline.cpp',
  'timeline/timeline.cpp',
  'timeline/words.cpp',
)
