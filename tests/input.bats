#!/usr/bin/env bats

load common

# Stacks that hardly compress, so that the gzip data takes several reads.
many_stacks() {
	awk 'BEGIN { srand(1); for (i = 0; i < 40000; i++) printf "main;f%d %d\n", rand() * 1e9, i + 1 }'
}

@test "gzip input gives the same stream as plain input" {
	many_stacks >plain
	parse-folded <plain >expected
	gzip <plain | parse-folded | cmp - expected
	gzip <expected | summarize -f csv | cmp - <(summarize -f csv <expected)
}

@test "concatenated gzip members are one input, and empty ones add nothing" {
	{ echo 'a;b 3' | gzip && gzip </dev/null && echo 'a;c 4' | gzip; } | parse-folded |
		summarize -f json | holds '[.cells[] | [.symbol, .value]] == [["c", 4], ["b", 3]]'
}

@test "gzip data that is cut is refused, even if only its checksum is lost" {
	many_stacks | gzip >whole
	for size in 2 20 200000 -8 -1; do
		head -c "$size" whole >short
		refuses "short: the gzip data is truncated" parse-folded short
	done
}

@test "gzip data with a wrong checksum, or with other bytes after it, is refused" {
	echo 'a;b 3' | gzip >whole
	{ head -c -8 whole && printf 'xxxx' && tail -c 4 whole; } >changed
	refuses "changed: damaged gzip data" parse-folded changed
	{ cat whole && echo 'a;c 4'; } >longer
	refuses "longer: damaged gzip data" parse-folded longer
}

@test "other kinds of compression are refused with the command that undoes them" {
	refuses "xzcat" parse-folded < <(printf '\3757zXZ\0')
	refuses "bzcat" parse-folded < <(printf 'BZh91AY&SY')
}

@test "every program sends perf.data to parse-perf" {
	printf 'PERFILE2h\0\0\0\0\0\0\0' >perf.data
	for program in "$BUILD"/bin/*; do
		[[ $program == */parse-perf || $program == */record-runs ]] || refuses "parse-perf" "$program" perf.data
	done
}

@test "zeros after gzip data are padding" {
	{ echo 'a;b 3' | gzip && head -c 200000 /dev/zero; } | parse-folded | export-runs >out
	same 'a;b 3' "$(<out)"
}
