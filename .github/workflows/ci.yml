name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The regression gate times an earlier commit too.
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: constraints.txt
      - run: .ci/run
        env:
          # The code before a push. For a pull request, the gate finds it in git.
          BASE: ${{ !github.event.created && !github.event.forced && github.event_name == 'push' && github.event.before || '' }}
      - name: Show the regression gate's table
        if: ${{ !cancelled() && hashFiles('results/regress.md') != '' }}
        run: cat results/regress.md >> "$GITHUB_STEP_SUMMARY"
