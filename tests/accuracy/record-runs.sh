#!/usr/bin/env bash
# Usage: tests/accuracy/record-runs.sh BUILD [TRIAL...]
# How well record-runs | join-runs | check-runs answers. The trials, with their time on an idle machine:
#   planted   a sleep, a lock, fsync calls and a larger peak of memory must each fail (under 2 minutes)
#   small     how often a function that makes the whole 3% slower is named (TRIES=10; 2 minutes)
#   self      how often a program fails against itself (SELF_TRIES=200; 10 to 33 minutes)
#   together  the size of known changes, by turns and with --together (1 minute)
#   memory    the recorder's memory during one long execution (MINUTES=10)
# The lock needs two idle cores. SELF is another command to compare with itself.
# TIME is the budget of each comparison (10). As root, AS_USER=1 records as the user nobody.
set -euo pipefail
export LC_ALL=C
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
PATH=$build/bin:$build/tests/tools:$PATH
trials=("${@:2}")
[ ${#trials[@]} -gt 0 ] || trials=(planted small self together memory)

# Not in /tmp, which may be in memory, where fsync costs nothing.
folder=$(mktemp -d /var/tmp/record-runs.XXXXXX)
trap 'rm -r "$folder"' EXIT
chmod 1777 "$folder"
cd "$folder"
cp "$build/bin/record-runs" .
for program in planted chase; do
	"${CC:-cc}" -O2 -g -pthread -o $program "$root/tests/data/record/$program.c"
done
recorder=(./record-runs)
[ -z "${AS_USER:-}" ] || recorder=(setpriv --reuid=65534 --regid=65534 --clear-groups ./record-runs)

# gate OLD NEW: leaves the report in ./report.json, and prints the exit status.
gate() {
	local status=0
	"${recorder[@]}" --time "${TIME:-10}" --run old "$1" --run new "$2" | join-runs >stream
	check-runs --format json stream >report.json || status=$?
	echo $status
}

# names CAUSE: the report finds that function or total worse.
names() {
	jq -e --arg cause "$1" 'any(.findings[]; .verdict == "worse" and
		(.metric == $cause or (.symbol | startswith($cause))))' report.json >/dev/null
}

planted() {
	local old new cause status
	while read -r old new cause; do
		status=$(gate "./planted 40 $old" "./planted 40 $new")
		echo "planted $new: exit $status, '$cause' $(names "$cause" && echo named || echo 'NOT named')"
	done <<-'END'
		none sleep back_off
		threads lock update_shard
		write fsync save_journal
		none memory peak-memory
	END
}

small() {
	local named=0 try
	for ((try = 0; try < ${TRIES:-10}; try++)); do
		[ "$(gate './planted 50' './planted 50 slower')" -ne 1 ] || ! names checksum || named=$((named + 1))
	done
	echo "3% slower: failed, with the function named, in $named of $try"
}

self() {
	local try
	for ((try = 0; try < ${SELF_TRIES:-200}; try++)); do
		gate "${SELF:-./planted 50}" "${SELF:-./planted 50}"
	done | awk '{ count[$1]++ } END {
		printf "against itself: of %d, %d failed, %d were undecided, %d were errors\n", NR, count[1], count[3], count[2] }'
}

# ratio RECORD-RUNS-ARGUMENT...: of the CPU times of the second command and the first.
ratio() {
	"${recorder[@]}" --time 5 --precision 0 -F 0 "$@" | list-executions | awk -F '\t' '
		NR == 1 { first = $1 }
		{ sum += ($1 == first ? -1 : 1) * log($4) }
		END { printf "%+.1f%%", 100 * (exp(2 * sum / NR) - 1) }'
}

together() {
	local name old new
	while IFS='|' read -r name old new; do
		echo "$name: by turns $(ratio "$old" "$new"), together $(ratio --together "$old" "$new")"
	done <<-'END'
		3% more arithmetic|./planted 50|./planted 50 slower
		10% more steps in 512 KiB|./chase 512 10000|./chase 512 11000
		10% more steps in 16 MiB|./chase 16384 3000|./chase 16384 3300
		a table of 512 KiB, then 2 MiB|./chase 512 10000|./chase 2048 10000
		a table of 4 MiB, then 16 MiB|./chase 4096 3000|./chase 16384 3000
	END
}

# The command computes a fifth of the time, in one process, so that the machine stays usable.
memory() {
	local seconds=$((60 * ${MINUTES:-10})) tenth
	"${recorder[@]}" --repeats 1 "perl -MTime::HiRes=time,sleep -e '
		for (\$end = time + $seconds; time < \$end; sleep 0.004) { \$until = time + 0.001; 1 while time < \$until }'" |
		wc -c >bytes &
	local pid
	pid=$(jobs -p)
	printf 'resident KiB after each tenth of %d s:' $seconds
	for ((tenth = 1; tenth <= 10; tenth++)); do
		sleep "$((seconds * 99 / 1000)).$((seconds * 99 / 100 % 10))"
		awk '/^VmRSS/ { printf " %d", $2 }' "/proc/$pid/status"
	done
	wait
	echo "; the stream has $(<bytes) bytes"
}

for trial in "${trials[@]}"; do
	case $trial in
	planted) planted ;;
	small) small ;;
	self) self ;;
	together) together ;;
	memory) memory ;;
	*) echo "no such trial: $trial" >&2 && exit 2 ;;
	esac
done
