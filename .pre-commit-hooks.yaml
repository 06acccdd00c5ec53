- id: deburr
  name: deburr gate
  description: Refuses a commit that raises strict debt.
  entry: deburr gate --since HEAD --tracked
  language: python
  # What is dead in one file depends on all the others.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
