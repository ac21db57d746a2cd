- id: maycrawl-test
  name: robots.txt meets maycrawl.toml
  entry: maycrawl test
  language: python
  files: (^|/)(robots[^/]*\.txt|maycrawl\.toml)$
  pass_filenames: false

- id: maycrawl-audit
  name: robots.txt has no errors
  description: Audits the robots of maycrawl.toml, or the file given in args.
  entry: maycrawl audit
  language: python
  files: (^|/)(robots[^/]*\.txt|maycrawl\.toml)$
  pass_filenames: false
