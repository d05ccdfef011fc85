# Paired runs, their medians, and the rows that show them.

wanted() {
	[[ $1 =~ ${ONLY:-.} ]]
}

print_row() {
	printf '%-44s %9s %9s  %-36s %s\n' "$@"
}

print_header() {
	print_row work ms "peak MiB" result "target"
}

# race COMMAND...: runs the commands by turns, after one round to warm up. Sets `medians`, in
# milliseconds, and `ratio`: the median, over rounds, of the first's time over the last's.
race() {
	local round command start times=
	for ((round = 0; round <= ${ROUNDS:-7}; round++)); do
		for command in "$@"; do
			start=$EPOCHREALTIME
			eval "$command" </dev/null >/dev/null
			times+="$((${EPOCHREALTIME/./} - ${start/./})) "
		done
		times+=$'\n'
		((round > 0)) || times=
	done
	median() { awk "NF { print $1 }" <<<"$times" | sort -g | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'; }
	medians=("$(median "\$1 / 1000")" "$(median "\$NF / 1000")")
	ratio=$(median "\$1 / \$NF")
}

# report NAME COMMAND RESULT TARGET. The peak is that of the pipeline's largest process.
report() {
	/usr/bin/time -f %M -o peak bash -c "$2" </dev/null >/dev/null
	print_row "$1" "$(printf %.1f "${medians[0]}")" $(($(<peak) / 1024)) "$3" "$4"
}

# alone NAME COMMAND TARGET
alone() {
	wanted "$1" || return 0
	race "$2"
	report "$1" "$2" "" "$3"
}

# throughput NAME COMMAND FILE TARGET
throughput() {
	race "$2" "wc -l $3"
	report "$1" "$2" "$(awk -v bytes="$(wc -c <"$3")" -v ms="${medians[0]}" -v ratio="$ratio" \
		'BEGIN { printf "%.0f MB/s, %.0fx wc -l", bytes / ms / 1000, ratio }')" "$4"
}

# against NAME COMMAND FLOOR-NAME FLOOR-COMMAND TARGET
against() {
	wanted "$1" || return 0
	race "$2" "$4"
	report "$1" "$2" "$(printf '%.2fx %s (%.1f ms)' "$ratio" "$3" "${medians[1]}")" "$5x"
}

# peer NAME COMMAND PEER ARGUMENT...: only where the peer is on PATH.
peer() {
	wanted "$1" && command -v "$3" >/dev/null || return 0
	race "${*:3} 2>/dev/null" "$2"
	print_row "  $3" "$(printf %.1f "${medians[0]}")" "" "$(printf '%.1fx our time' "$ratio")" ""
}
