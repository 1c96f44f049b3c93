subdir('play')
subdir('files')
subdir('cli')
