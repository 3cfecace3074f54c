- id: leaklint
  name: leaklint
  description: Find data leakage in machine-learning scripts and notebooks.
  entry: leaklint --force-exclude --pre-commit
  language: python
  types_or: [python, jupyter, text]
  require_serial: true
