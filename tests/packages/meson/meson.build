project('game', 'c', 'cpp')

executable('game_loop', 'game_loop.c', dependencies: dependency('spellvm'))
executable('game_loop_static', 'game_loop.c', dependencies: dependency('spellvm', static: true))

executable('own_ops', 'own_ops.c', dependencies: [dependency('spellvm'), dependency('spellvm-compiler')])
executable('own_ops_static', 'own_ops.c',
  dependencies: [dependency('spellvm', static: true), dependency('spellvm-compiler', static: true)])
