#!/usr/bin/env bats
# Every refusal here comes under a cap on memory and time.
load common
load compose

TEXT_READERS=(parse-{perf,folded,callgrind,drcounts,oneview,table} join-runs)
STREAM_READERS=(filter-runs join-runs summarize check-runs export-runs)
PROGRAMS=("${TEXT_READERS[@]:0:6}" "${STREAM_READERS[@]}")
MOST=18446744073709551615

# The caps are far above what a refusal needs; they only end a program that would never refuse.
capped() (
	is_plain_build && ulimit -v $((256 * 1024))
	exec timeout 60 "$@"
)

is_plain_build() {
	[[ $BUILD != */sanitize* && -z ${EMULATED:-} ]]
}

# stops CAUSE PROGRAM [ARGUMENT...]: one line that names the program, and whose cause matches,
# and no result.
stops() {
	refuses "$2: " capped "${@:2}" || return
	[ "$(wc -l <refused.err)" -eq 1 ] && grep -qE "^$2: .*($1)" refused.err || return
	case $2 in
	parse-* | filter-runs | join-runs) mv refused.out cut.prs && refuses truncated summarize cut.prs ;;
	*) [ ! -s refused.out ] ;;
	esac
}

# endless START REPEATED: both may hold printf's escapes.
endless() {
	awk -v start="$1" -v text="$2" 'BEGIN {
		printf "%s", start
		while (length(text) < 65536) text = text text
		for (;;) printf "%s", text
	}' 2>/dev/null
}

@test "every program refuses an endless line" {
	for program in "${TEXT_READERS[@]}"; do
		stops 'limit of 4 MiB|expected a header' "$program" < <(endless '' x)
	done
	for program in filter-runs summarize check-runs export-runs; do
		stops 'not a profpipe stream' "$program" < <(endless '' x)
	done
}

@test "every reader refuses an endless line after a good start" {
	stops 'limit of 4 MiB' parse-perf < <(sample '/a!f' && endless '' x)
	stops 'limit of 4 MiB' parse-folded < <(endless 'main;f 1\n' 'f;')
	stops 'limit of 4 MiB' parse-callgrind < <(endless 'events: Ir\nfn=f\n1 2\n' '1 ')
	stops 'limit of 4 MiB' parse-drcounts < <(cat "$DATA/drcounts/sections.txt" && endless '' x)
	stops 'limit of 4 MiB' parse-oneview < <(endless '<!DOCTYPE html>\n<html>\n' '<p>')
	stops 'limit of 4 MiB' parse-table < <(endless 'Function,Calls\nf,1\n' 'g,')
	stops 'quote' parse-table < <(endless 'Function,Calls\nf,1\n"' 'g\n')
}

@test "every program refuses endless zeros, bare or compressed" {
	head -c 16M /dev/zero | zstd >part.zst
	printf 'part.zst %.0s' {1..1000} | xargs cat >zeros.zst
	for program in "${PROGRAMS[@]}"; do
		stops 'limit of 4 MiB|binary|not a profpipe stream' "$program" </dev/zero
		stops 'limit of 4 MiB|binary|not a profpipe stream' "$program" <zeros.zst
	done
}

@test "a stream that goes on in endless zeros is refused" {
	profile a '/a!f=3'
	for program in "${STREAM_READERS[@]}"; do
		stops 'checksum mismatch' "$program" < <(head -c 8 a.prs && cat /dev/zero)
		stops 'bytes after the end marker' "$program" < <(cat a.prs /dev/zero)
		stops 'limit of 5 MiB' "$program" < <(head -c 8 a.prs && tr '\0' '\377' </dev/zero)
	done
}

@test "an endless stack is refused" {
	for threads in 1 16; do
		stops 'deeper than the limit' parse-perf --threads $threads \
			< <(endless "$(sample)\n" '\t            1000 f (/a)\n')
	done
	stops 'limit of 8 MiB' parse-perf < <(endless "$(sample)\n" "\t            1000 $(printf %0999d 0) (/a)\n")
	stops 'nested too deeply' parse-oneview < <(endless '<!DOCTYPE html>\n<html>\n' '<div>\n')
}

@test "every program refuses empty input" {
	: >empty
	zstd -q empty
	for program in "${PROGRAMS[@]}"; do
		stops 'empty|no samples' "$program" </dev/null
		stops 'empty: .*(empty|no samples)' "$program" empty </dev/null
		stops 'empty.zst: .*(empty|no samples)' "$program" empty.zst </dev/null
	done
}

@test "every program refuses a binary" {
	for program in "${PROGRAMS[@]}"; do
		stops 'binary|not a profpipe stream' "$program" <"$BASH"
	done
}

@test "every program refuses a directory" {
	mkdir folder
	for program in "${PROGRAMS[@]}"; do
		stops 'folder: .*(directory|folder)' "$program" folder </dev/null
		stops 'standard input: is a directory' "$program" <folder
	done
}

@test "every program refuses a zstd frame that asks for a huge window" {
	printf '\50\265\57\375\0\250\11\0\0x' >wide.zst
	same x "$(zstdcat --long=31 <wide.zst)"
	for program in "${PROGRAMS[@]}"; do
		stops 'window over the limit of 128 MiB' "$program" <wide.zst
	done
}

@test "every reader refuses a count past 64 bits" {
	local over=18446744073709551616 cause='overflow|18446744073709551616'
	stops "$cause" parse-perf < <(sample -p $over '/a!f')
	stops "$cause" parse-folded <<<"main;f $over"
	stops "$cause" parse-callgrind < <(printf 'events: Ir\nfn=f\n1 %s\n' $over)
	stops "$cause" parse-drcounts < <(sed "s/ 900000 / $over /" "$ROOT/examples/data/counts.txt")
	stops "$cause" parse-table < <(printf 'Function,Calls\nf,%s\n' $over)
}

@test "every reader refuses nan" {
	for value in nan -nan inf 1e999; do
		stops "$value" parse-folded < <(printf 'main;g 1\nmain;f %s\n' $value)
		stops "$value" parse-callgrind < <(printf 'events: Ir\nfn=f\n1 %s\n' $value)
		stops "$value" parse-table < <(printf 'Function,Time\ng,1.5\nf,%s\n' $value)
		stops "$value" parse-oneview < <(sed "s/;90.5;/;$value;/" "$DATA/oneview/lprof_functions.csv")
		stops "$value" summarize --threshold $value </dev/null
		stops "$value" filter-runs --time "$value:" </dev/null
	done
	stops nan parse-drcounts < <(sed "s/ 900000 / nan /" "$ROOT/examples/data/counts.txt")
}

@test "a sum that overflows is refused wherever it is taken" {
	profile row "/a!f=$MOST" '/a!f=1'
	profile total "/a!f=$MOST" '/a!g=1'
	profile half "/a!f=$MOST"
	for format in text json html; do
		stops overflow summarize -f $format row.prs
		stops overflow summarize -f $format total.prs
	done
	stops overflow summarize --metric inclusive total.prs
	stops overflow summarize < <(join-runs --sum half.prs half.prs)
	stops overflow check-runs half.prs row.prs
	stops overflow export-runs row.prs
	stops 'overflow|too large' export-runs --format pprof half.prs
	stops overflow summarize < <(printf 'Function,Time\nf,1.5e308\ng,1.5e308\n' | parse-table)
	stops overflow parse-callgrind < <(printf 'events: Ir\nfn=f\n1 %s\n2 1\n' $MOST)
}
