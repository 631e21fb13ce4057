name: citetrace
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - python-duckdb=1.5.1
  - pandas=3.0.6
  - matplotlib-base=3.11.2
  - ipykernel=7.4.0
  - nbconvert-core=7.17.2
  # For `run.sh lint`.
  - ruff=0.16.9
  - mypy=1.20.0
  - pandas-stubs=3.0.0.260204
  - orjson=3.12.0
