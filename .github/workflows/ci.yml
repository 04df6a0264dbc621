name: ci
on:
  push:
  pull_request:
permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # The packs refute claims by design. With the baseline, they fail when a finding comes or goes.
  packs:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          claims: |
            locus-parity
            behaviours
          shard: ${{ matrix.shard }}/2
          args: --exit-zero --no-github
          out: shards/${{ matrix.shard }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards/${{ matrix.shard }}

  verdict:
    needs: packs
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - run: make setup
      - run: .venv/bin/verify-claims merge shards/* --baseline .github/claims-baseline.yaml
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: reports/latest
