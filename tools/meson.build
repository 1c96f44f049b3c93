subdir('play')
subdir('files')
subdir('lsp')
subdir('cli')
