name: Publish the course

on:
  push:
    branches: [main, master]
  workflow_dispatch:

env:
  # Always a git URL: the name "reportgen" on PyPI belongs to another project.
  REPORTGEN_REPOSITORY: https://example.invalid/reportgen.git

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: sudo apt-get update && sudo apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
      - run: pip install "git+$REPORTGEN_REPOSITORY"
      # For lectures with R or Python chunks, add --run-code to the build: the code then has this
      # job's rights. Uncomment what it needs, and name your own packages:
      # - run: sudo apt-get install -y r-base-core r-cran-knitr r-cran-ggplot2
      # - run: pip install pandas
      - run: reportgen build scenarios -o output
      - uses: actions/upload-pages-artifact@v5
        with:
          path: output

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
