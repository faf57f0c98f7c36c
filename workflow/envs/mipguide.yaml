# The interpreter only. The jobs need mipguide itself, which scripts/setup installs into .venv.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
