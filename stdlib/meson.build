install_subdir('spells', install_dir: get_option('datadir') / 'spellvm')
