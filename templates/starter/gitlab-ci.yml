variables:
  # Always a git URL: the name "reportgen" on PyPI belongs to another project.
  REPORTGEN_REPOSITORY: https://example.invalid/reportgen.git

pages:
  image: python:3.12
  script:
    - apt-get update && apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
    - pip install "git+$REPORTGEN_REPOSITORY"
    # For lectures with R or Python chunks, add --run-code to the build: the code then has this
    # job's rights. Uncomment what it needs, and name your own packages:
    # - apt-get install -y r-base-core r-cran-knitr r-cran-ggplot2
    # - pip install pandas
    - reportgen build scenarios -o public
  artifacts:
    paths: [public]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
