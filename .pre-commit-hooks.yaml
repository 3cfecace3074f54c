- id: leaklint
  name: leaklint
  description: Find data leakage in machine-learning scripts and notebooks.
  entry: leaklint --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true
