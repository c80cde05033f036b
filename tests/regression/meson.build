# Inputs of the kinds that break compilers, by the part that must get them right.
if not adapters_dep.found()
  subdir_done()
endif

# Usage: test(NAME, python, args: [regression, files(SCRIPT), glsl_lower], suite: 'regression')
regression = ['-B', files('run.py')]

subdir('api')
subdir('command')
subdir('hostile')
subdir('import')
subdir('layer')
subdir('logs')
subdir('memory')
subdir('patch')
subdir('source')
