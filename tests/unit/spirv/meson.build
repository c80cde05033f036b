unit_tests += {'spirv': files('spirv_test.cpp')}
