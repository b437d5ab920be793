#!/usr/bin/env bash
# Runs taintlint with the action's inputs, and hands the result to the runner.
set -euo pipefail

scratch=$(mktemp -d "$RUNNER_TEMP/taintlint.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
taintlint=$(command -v taintlint || echo "$RUNNER_TEMP/taintlint-bin/taintlint")
args=()

# add PREFIX LIST adds each line of the list to args, or each word if it is one line.
add() {
  local item list=$2
  [[ $list == *$'\n'* ]] || list=${list// /$'\n'}
  while read -r item; do
    [[ -z $item ]] || args+=("$1$item")
  done <<<"$list"
}

# find_base REV prints the commit of a revision, and fetches what a shallow checkout lacks to reach it.
find_base() {
  local commit depth refs
  commit=$(git rev-parse --verify --quiet --end-of-options "$1^{commit}" ||
    git rev-parse --verify --quiet "origin/$1^{commit}" || true)
  refs=("$(git rev-parse HEAD)")
  if [[ -n $commit ]]; then refs=("$commit" "${refs[@]}"); elif [[ $1 != HEAD[~^]* ]]; then refs=("${1#origin/}" "${refs[@]}"); fi
  for depth in 50 1000 2147483647; do
    [[ -n $commit ]] && git merge-base "$commit" HEAD >/dev/null && break
    [[ $(git rev-parse --is-shallow-repository) == true ]] || depth=2147483647
    git fetch --quiet --no-tags --depth="$depth" -- origin "${refs[@]}" || break
    if [[ $1 == HEAD[~^]* ]]; then
      commit=$(git rev-parse --verify --quiet "$1" || true)
    elif [[ -z $commit ]]; then
      commit=$(git rev-parse "FETCH_HEAD^{commit}")
    fi
  done
  echo "${commit:-$1}"
}

add --pools= "${INPUT_POOLS:-}"
[[ -z ${INPUT_CONFIG:-} ]] || args+=("--config=$INPUT_CONFIG")
# The first push of a branch names a commit of zeros as the one before it.
if [[ ! ${INPUT_BASE:-} =~ ^0*$ ]]; then
  base=$(find_base "$INPUT_BASE")
fi
case ${INPUT_FETCH:-false} in
true)
  export TAINTLINT_CACHE=$RUNNER_TEMP/taintlint-cache
  # A kept cache would else hold a range or a branch at its first version for good. What cannot be had is reported as not rendered.
  (
    add --allow-host= "${INPUT_ALLOW_HOSTS:-}"
    # A pull request does not choose the hosts, even if all findings are reported.
    if [[ -n ${base:-} ]]; then
      args+=("--base=$base")
    elif [[ ${INPUT_ALLOW_HOSTS:-} != *[![:space:]]* && -n ${GITHUB_BASE_REF:-} ]]; then
      args+=("--base=$(find_base "origin/$GITHUB_BASE_REF")")
    fi
    args+=(--)
    add "" "${INPUT_PATHS:-.}"
    "$taintlint" fetch --refresh "${args[@]}" >&2
  ) || (($? == 1)) || exit 2
  ;;
false) ;;
*)
  echo "taintlint: the input fetch must be true or false" >&2
  exit 2
  ;;
esac
add --plan= "${INPUT_PLAN:-}"
context=(${args[@]+"${args[@]}"})
[[ -z ${base:-} ]] || args+=("--base=$base")
add --policy= "${INPUT_POLICY:-}"
[[ -z ${INPUT_SARIF_FILE:-} ]] || args+=("--report=sarif=$INPUT_SARIF_FILE")
[[ -z ${INPUT_MIN_COVERAGE:-} ]] || args+=("--min-coverage=$INPUT_MIN_COVERAGE")
args+=("--fail-on=${INPUT_FAIL_ON:-warning}" --)
add "" "${INPUT_PATHS:-.}"

status=0
"$taintlint" check --format=github --report="json=$scratch/json" --report="markdown=$scratch/markdown" "${args[@]}" || status=$?
if ((status <= 1)); then
  # The findings decide the step's result, so the diff's own exit code does not.
  if [[ -n ${base:-} || ${INPUT_PLAN:-} == *[![:space:]]* ]]; then
    "$taintlint" diff --format=markdown ${context[@]+"${context[@]}"} -- ${base:+"$base..."} >>"$GITHUB_STEP_SUMMARY" || true
  fi
  cat "$scratch/markdown" >>"$GITHUB_STEP_SUMMARY"
  sed -nE 's/^    "(errors|warnings)": ([0-9]+),$/\1=\2/p' "$scratch/json" >>"$GITHUB_OUTPUT"
fi
exit "$status"
