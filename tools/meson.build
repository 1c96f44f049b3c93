subdir('play')
subdir('cli')
