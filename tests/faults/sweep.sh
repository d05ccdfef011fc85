#!/usr/bin/env bash
# Usage: sweep.sh FAULT CAUSE FILE PROGRAM [ARGUMENT...]
# Runs the command with the fault (see shim.c) at its first call, then at its second, and so on.
# A copy of FILE is both the file "input" and standard input. Each run must end as the unharmed
# one does, or else with status 2, a message that matches CAUSE, and no stream that looks whole.
set -u
fault=$1 cause=$2 file=$3 program=$4
shift 3
export FAULT_FILE=input

attempt() {
	[[ $1 -gt 0 && $fault != shrink ]] || cp "$file" input
	LD_PRELOAD=$BUILD/tests/faults/shim.so FAULT=$fault FAULT_AT=$1 \
		"${@:2}" <input >sweep.out 2>sweep.err 9>sweep.witness
}

# An end marker is an E, a length of 0 and a checksum, but only a reader can tell for sure.
looks_whole() {
	[[ $program == parse-* || $program == filter-runs || $program == join-runs ]] &&
		[ -s sweep.out ] && filter-runs sweep.out >/dev/null 2>&1
}

attempt 0 "$@"
expected=$?
[ $expected -lt 2 ] || { cat sweep.err && exit 1; }
mv sweep.out sweep.expected

faults=0
for ((n = 1; ; n++)); do
	attempt $n "$@"
	status=$?
	[ -s sweep.witness ] || break
	IFS= read -rd '' message <sweep.err
	if [ $status -eq $expected ]; then
		cmp -s sweep.out sweep.expected && continue
	elif [[ $status -eq 2 && $'\n'$message =~ $'\n'$program:\ .*($cause) ]]; then
		looks_whole || continue
	fi
	echo "$*: $fault $n: status $status: $message"
	[ $status -lt 128 ] || exit 1
	faults=$((faults + 1))
done
echo "$*: $((n - 1)) runs"
[ $n -gt 1 ] && [ $faults -eq 0 ]
