name: newest releases
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        pack: [locus-parity, behaviours]
    steps:
      - uses: actions/checkout@v5
      - name: The releases that the pack pins
        uses: ./
        with:
          claims: ${{ matrix.pack }}
          args: --exit-zero --no-github
          out: runs/pinned
      - name: The newest releases
        uses: ./
        with:
          claims: ${{ matrix.pack }}
          targets: |
            langgraph=langgraph
            locus=locus-sdk
          args: --exit-zero --no-github
          out: runs/newest
      - name: What changed
        if: ${{ !cancelled() }}
        shell: bash
        run: |
          "$RUNNER_TEMP/verify-claims/bin/verify-claims" diff runs/pinned runs/newest --markdown |
            tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.pack }}
          path: runs
