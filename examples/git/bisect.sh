#!/usr/bin/env bash
# Usage: bisect.sh GOOD BAD BUILD RUN
# Which commit made it slower? BUILD and RUN are commands for the top of a tree:
#	bisect.sh v1.4 main 'make -j' './app data/large.txt'
# Each commit runs by turns with GOOD, so a machine that changes speed misleads no step. Set
# THRESHOLD to about half the slowdown in percent, and RECORD_OPTIONS to options for record-runs.
set -euo pipefail
good=$(git rev-parse --verify "$1^{commit}") bad=$(git rev-parse --verify "$2^{commit}")
TREES=$(mktemp -d)
export TREES BUILD_COMMAND=$3 RUN_COMMAND=$4

# For git bisect run, 0 is good, 1 is bad, and 125 passes over a commit that cannot be judged.
judge() {
	read -ra options <<<"${RECORD_OPTIONS:-}"
	sh -c "$BUILD_COMMAND" >&2 || return 125
	record-runs --warmup 1 --time 10 "${options[@]}" \
		--run good "cd \"\$TREES/good\" || exit; $RUN_COMMAND" \
		--run "$(git rev-parse --short HEAD)" "$RUN_COMMAND" |
		join-runs | check-runs --threshold "${THRESHOLD:-5}"
	local status=$?
	return $((status <= 1 ? status : 125))
}

# The search has a tree of its own, so yours stays as it is.
trap 'rm -rf "$TREES" && git worktree prune' EXIT
git worktree add --quiet --detach "$TREES/good" "$good"
git worktree add --quiet --detach "$TREES/search" "$bad"
(cd "$TREES/good" && sh -c "$BUILD_COMMAND") >&2
git -C "$TREES/search" bisect start "$bad" "$good"
git -C "$TREES/search" bisect run bash -c "$(declare -f judge); judge"
