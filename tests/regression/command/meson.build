foreach name : ['files', 'options', 'runner']
  test(
    'command-' + name,
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    suite: 'regression',
    timeout: 600,
  )
endforeach
