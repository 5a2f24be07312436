# Python and Pango from conda-forge, with no administrator's rights: see docs/installing.md.
name: reportgen
channels: [conda-forge]
dependencies:
  - python=3.12
  - pango
  - harfbuzz
  - cffi
  - pip
