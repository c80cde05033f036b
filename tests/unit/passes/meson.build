unit_tests += {'passes': files('passes_test.cpp')}
