test('figures-page', python, args: ['-B', files('test_page.py')], suite: 'project')
