subdir('maths')
