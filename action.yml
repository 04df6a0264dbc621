name: verify-claims
description: Check claims about agent graph frameworks, with annotations at the lines that are wrong.
branding:
  icon: check-circle
  color: green

inputs:
  against:
    description: >-
      Compare your app with this git ref, and check no claim files. `base` is the commit that the pull request
      is merged into.
    default: ""
  graph:
    description: With `against`, the one graph to compare. By default, each graph of langgraph.json.
    default: ""
  claims:
    description: Claim files, folders or bundled packs, one to a line. By default, what `verify-claims check` takes.
    default: ""
  targets:
    description: Values of --target, one to a line.
    default: ""
  baseline:
    description: The file of known findings.
    default: ""
  shard:
    description: I/N, for one job of a matrix.
    default: ""
  args:
    description: Any other options, separated by blanks.
    default: ""
  out:
    description: Where the reports go.
    default: reports/latest
  python-version:
    description: The Python that runs verify-claims, and that targets are built with unless they name one.
    default: "3.12"

outputs:
  report:
    description: The folder with results.json, junit.xml, results.sarif and the issues.
    value: ${{ inputs.out }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install verify-claims
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/verify-claims"
        "$RUNNER_TEMP/verify-claims/bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
    # Inputs reach the scripts as variables, so none of them is read as shell code.
    - name: Fetch the ref to compare with
      if: inputs.against != ''
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
        BASE: ${{ github.event.pull_request.base.sha }}
      run: |
        has() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" > /dev/null; }
        fetch=(git fetch --quiet --no-tags)
        [[ $(git rev-parse --is-shallow-repository) == false ]] || fetch+=(--depth=1)
        if [[ $AGAINST == base ]]; then
          [[ -n $BASE ]] || { echo "::error::'against: base' needs a pull request. Name a ref."; exit 2; }
          # GitHub's merge commit may be on a later base than the event names.
          if [[ $GITHUB_REF == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
            BASE=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
          fi
          has "$BASE" || "${fetch[@]}" -- origin "$BASE"
          git update-ref refs/base "$BASE"
        elif ! has "$AGAINST" && ! has "origin/$AGAINST"; then
          "${fetch[@]}" -- origin "${AGAINST#origin/}"
          has "$AGAINST" || git update-ref "refs/remotes/origin/${AGAINST#origin/}" FETCH_HEAD
        fi
    - name: Check the claims
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
        GRAPH: ${{ inputs.graph }}
        CLAIMS: ${{ inputs.claims }}
        TARGETS: ${{ inputs.targets }}
        BASELINE: ${{ inputs.baseline }}
        SHARD: ${{ inputs.shard }}
        ARGS: ${{ inputs.args }}
        OUT: ${{ inputs.out }}
      run: |
        arguments=(check "--out=$OUT")
        if [[ -n $AGAINST ]]; then
          [[ -z $CLAIMS ]] || { echo "::error::Give 'against' or 'claims', not both. Use two steps."; exit 2; }
          arguments=(compare ${GRAPH:+"$GRAPH"} "--against=$AGAINST" "--out=$OUT")
        fi
        while read -r line; do [[ -z $line ]] || arguments+=("$line"); done <<< "$CLAIMS"
        while read -r line; do [[ -z $line ]] || arguments+=("--target=$line"); done <<< "$TARGETS"
        while read -ra words; do arguments+=("${words[@]}"); done <<< "$ARGS"
        [[ -z $BASELINE ]] || arguments+=("--baseline=$BASELINE")
        [[ -z $SHARD ]] || arguments+=("--shard=$SHARD")
        "$RUNNER_TEMP/verify-claims/bin/verify-claims" "${arguments[@]}"
