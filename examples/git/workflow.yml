# For .github/workflows/, with against-main.sh in ci/. It compares each pull request with its base
# on one machine, and shows the result on the job's page. The profpipe programs must be on PATH.
name: performance
on: pull_request
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Without this, Ubuntu allows no sampling: the verdict then has totals, but no function.
      - run: sudo sysctl kernel.perf_event_paranoid=2
      # Status 3 is "undecided", which is shown but does not fail the job.
      - env:
          BASE: origin/${{ github.base_ref }}
        run: |
          ci/against-main.sh 'make -j' './app data/large.txt' --format markdown \
            >>"$GITHUB_STEP_SUMMARY" || [ $? -eq 3 ]
