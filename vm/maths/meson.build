maths_sources = files('exponential.cpp', 'inverse_trig.cpp', 'trig.cpp')
