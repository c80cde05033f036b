# Inputs of the kinds that break compilers, by the part that must get them right.
if not adapters_dep.found()
  subdir_done()
endif

# Usage: test(NAME, python, args: [regression, files(SCRIPT), glsl_lower], kwargs: regression_test)
regression = ['-B', files('run.py')]

# A script starts the command hundreds of times, perhaps under ASan on a busy machine.
regression_test = {'suite': 'regression', 'timeout': 1800}

subdir('api')
subdir('code')
subdir('command')
subdir('declarations')
subdir('hostile')
subdir('import')
subdir('layer')
subdir('link')
subdir('logs')
subdir('memory')
subdir('patch')
subdir('prepare')
subdir('shape')
subdir('source')
subdir('stages')
subdir('written')
