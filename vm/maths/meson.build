maths_sources = files('arithmetic.cpp', 'exponential.cpp', 'inverse_trig.cpp', 'trig.cpp')
