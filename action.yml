name: taintlint
description: Finds the pods that Kubernetes will refuse, leave Pending or evict, at the line to edit.
branding: {icon: filter, color: orange}

inputs:
  paths:
    description: What to report on. One path a line, or several on one line parted by spaces.
    default: .
  pools:
    description: Files or folders with pools that are kept elsewhere.
    default: ""
  plan:
    description: Terraform plans, as terraform show -json writes them. Only findings that are new since their prior state are reported.
    default: ""
  policy:
    description: Rego files or folders.
    default: ""
  config:
    description: A config file in place of the nearest .taintlint.yaml.
    default: ""
  fail-on:
    description: The severity that fails the step, one of error, warning, note or never.
    default: warning
  min-coverage:
    description: The step fails if less than this percentage of what is deployed was judged.
    default: ""
  base:
    description: A branch or commit. Only findings that are new since it are reported.
    default: ""
  fetch:
    description: Whether to download remote charts and bases first, true or false. They are cached between runs.
    default: "false"
  allow-hosts:
    description: With fetch, the only hosts that may be contacted. If there are none, a pull request or a run with a base contacts only the hosts that the base names.
    default: ""
  sarif-file:
    description: Where to write a SARIF report too.
    default: ""
  working-directory:
    description: The folder to run in. The other paths are relative to it.
    default: .

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.check.outputs.warnings }}

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/locate.sh"
    - id: cache
      if: steps.locate.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/taintlint-bin
        key: ${{ steps.locate.outputs.key }}
    - if: steps.locate.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version: 1.26.x
        cache: false
    - if: steps.locate.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/taintlint-bin/" .
    # Saved now, since the cache's own last step is skipped when findings fail the job.
    - if: steps.locate.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/taintlint-bin
        key: ${{ steps.locate.outputs.key }}
    - id: sources
      if: inputs.fetch == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/taintlint-cache
        key: taintlint-sources-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: taintlint-sources-${{ runner.os }}-${{ github.job }}-
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_POOLS: ${{ inputs.pools }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_COVERAGE: ${{ inputs.min-coverage }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_ALLOW_HOSTS: ${{ inputs.allow-hosts }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
    - if: always() && inputs.fetch == 'true' && steps.sources.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/taintlint-cache
        key: ${{ steps.sources.outputs.cache-primary-key }}
