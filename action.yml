name: verify-claims
description: Check claims about agent graph frameworks, with annotations at the lines that are wrong.
branding:
  icon: check-circle
  color: green

inputs:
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
    # Inputs reach the script as variables, so none of them is read as shell code.
    - name: Check the claims
      shell: bash
      env:
        CLAIMS: ${{ inputs.claims }}
        TARGETS: ${{ inputs.targets }}
        BASELINE: ${{ inputs.baseline }}
        SHARD: ${{ inputs.shard }}
        ARGS: ${{ inputs.args }}
        OUT: ${{ inputs.out }}
      run: |
        arguments=(check "--out=$OUT")
        while read -r line; do [[ -z $line ]] || arguments+=("$line"); done <<< "$CLAIMS"
        while read -r line; do [[ -z $line ]] || arguments+=("--target=$line"); done <<< "$TARGETS"
        while read -ra words; do arguments+=("${words[@]}"); done <<< "$ARGS"
        [[ -z $BASELINE ]] || arguments+=("--baseline=$BASELINE")
        [[ -z $SHARD ]] || arguments+=("--shard=$SHARD")
        "$RUNNER_TEMP/verify-claims/bin/verify-claims" "${arguments[@]}"
