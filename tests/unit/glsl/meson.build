unit_tests += {'polyfill': files('polyfill_test.cpp')}
if adapters_dep.found()
  unit_tests += {'adapters': files('adapters_test.cpp')}
  unit_tests += {'stages': files('stages_test.cpp')}
endif
