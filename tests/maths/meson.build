test('maths', executable('maths_test', 'portable_test.cpp', maths_sources, dependencies: doctest_main_dep))
