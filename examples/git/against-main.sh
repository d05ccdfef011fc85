#!/usr/bin/env bash
# Usage: against-main.sh BUILD RUN [CHECK-RUNS-OPTION]...
# Is this branch slower than main, and why? Compares the working tree, with what is not yet
# committed, to the commit at which it left main. BUILD and RUN are commands for the top of a tree:
#	against-main.sh 'make -j' './app data/large.txt'
# The exit status is that of check-runs. BASE names another branch, and RECORD_OPTIONS gives
# options for record-runs, such as '--time 60'.
set -Eeuo pipefail
trap 'exit 2' ERR
build=$1 run=$2
read -ra options <<<"${RECORD_OPTIONS:-}"

cd "$(git rev-parse --show-toplevel)"
base=$(git merge-base HEAD "${BASE:-main}")
OLD_TREE=$(mktemp -d)
export OLD_TREE
git worktree add --quiet --detach "$OLD_TREE" "$base"
trap 'git worktree remove --force "$OLD_TREE"' EXIT

for tree in "$OLD_TREE" .; do (cd "$tree" && sh -c "$build") >&2; done

record-runs --warmup 1 "${options[@]}" \
	--run "${BASE:-main}" "cd \"\$OLD_TREE\" || exit; $run" --run branch "$run" |
	join-runs | check-runs "${@:3}" || exit
