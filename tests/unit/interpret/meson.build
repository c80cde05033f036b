unit_tests += {'interface': files('interface_test.cpp')}
