# Outputs depend on contracts, settings and templates anywhere in a project, and a
# deleted file matters too, so each hook runs on every commit.
- id: envelopegen-check
  name: envelopegen check
  description: Fail if an output has drifted from its contract.
  entry: envelopegen check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: envelopegen-generate
  name: envelopegen generate
  description: Bring the outputs up to date with their contracts.
  entry: envelopegen generate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: envelopegen-vendor-check
  name: envelopegen vendor --check
  description: Fail if a vendored file was edited.
  entry: envelopegen vendor --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
