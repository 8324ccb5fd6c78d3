- id: wf2slurm-check
  name: Slurm scripts are up to date
  description: Fails with a diff when the checked-in scripts differ from what the workflows compile to.
  entry: wf2slurm build --check
  language: rust
  # A script can depend on any file: a local action may live anywhere in the repository.
  always_run: true
  pass_filenames: false
