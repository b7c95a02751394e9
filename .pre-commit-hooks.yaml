- id: unclick-check
  name: unclick check
  description: Finds what lints clean in a CloudFormation template, and then fails at deployment.
  entry: unclick check --skip-other-files
  language: system
  files: \.(ya?ml|json|template)$
  # Exports are checked across the templates of one run.
  require_serial: true
