core_sources += files(
  'common/decompose.c',
  'common/divisor.c',
  'common/floats.c',
  'common/halves.c',
  'common/rounding.c',
  'common/scale.c',
  'common/sign.c',
  'words/limbs.c',
  'words/pair.c',
  'words/word.c',
)

# Each row of passes.def names its source file.
foreach line : import('fs').read('passes.def').split('\n')
  if line.startswith('LOWER_PASS(')
    core_sources += files(line.split('(')[1].split(')')[0] + '.c')
  endif
endforeach
