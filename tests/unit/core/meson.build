unit_tests += {'core': files('util_test.cpp')}
