unit_tests += {'core': files('api_test.cpp', 'text_test.cpp', 'util_test.cpp')}
