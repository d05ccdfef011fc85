#!/usr/bin/env bats
# The machine fails a program: see faults/sweep.sh and faults/shim.c.
load common
load compose

# Small inputs, and commands that between them take each way of reading and writing.
prepare() {
	cp "$DATA/perf/inlined-frames.txt" perf.txt
	cp "$DATA/folded/labels.folded" "$DATA/callgrind/app.out" "$DATA/drcounts/sections.txt" \
		"$DATA/oneview/lprof_functions.csv" "$ROOT"/examples/data/{functions.html,scaler.csv} .
	zstd -q perf.txt
	sample '/a!f+0x4' '/b!main' | parse-perf --run a >one.prs
	make-profile repeats --symbols 2 --runs 2 --spellings 2 >spelled.prs
	sample -n 10 '/a!f+0x4' '/b!main' | parse-perf >ten.prs
	join-runs {old,old,new,new}=ten.prs </dev/null >repeats.prs
	{ sample -n 20 '/a!f' '/a!main' && sample '/a!h' '/a!main'; } | parse-perf --run old >old.prs
	{ sample -n 20 '/a!g' '/a!main' && sample -n 40 '/a!h' '/a!main'; } | parse-perf --run new | join-runs old.prs >changed.prs
	commands=(
		'perf.txt parse-perf input' 'perf.txt.zst parse-perf' 'labels.folded parse-folded input'
		'app.out parse-callgrind input' 'sections.txt parse-drcounts input'
		'lprof_functions.csv parse-oneview input' 'functions.html parse-oneview input'
		'scaler.csv parse-table input' 'scaler.csv join-runs input one.prs' 'spelled.prs join-runs'
		'one.prs filter-runs --symbol f input' 'one.prs export-runs -f '{folded,jsonl,pprof}' input'
		'one.prs summarize -f '{text,html}' input' 'one.prs summarize -f json -m calls,inclusive'
		'repeats.prs check-runs -f json input' 'changed.prs check-runs -t 900 --fail-on total'
		'changed.prs summarize '{--tree,'--by time','--across thread'}
	)
}

# sweep FAULT CAUSE [FILE PROGRAM [ARGUMENT...]]: one command, or else each of them.
sweep() {
	local command words
	need_plain_build
	[ $# -eq 2 ] || commands=("${*:3}")
	for command in "${commands[@]}"; do
		read -ra words <<<"$command"
		"$ROOT/tests/faults/sweep.sh" "$1" "$2" "${words[@]}"
	done
}

@test "whichever allocation fails, the result is unharmed or there is none" {
	prepare
	sweep allocation '[mM]emory'
}

@test "whichever read fails, the program says so" {
	prepare
	sweep read 'cannot read: Input/output error'
}

@test "whichever write fails, the program says so" {
	prepare
	sweep write 'cannot write: No space left'
}

@test "a file that shrinks before any read gives the unharmed result or none" {
	prepare
	sweep shrink 'shrank|truncated|changed'
}

@test "short and interrupted reads and writes change nothing" {
	need_plain_build
	prepare
	make-profile perf --samples 1500 >large.txt
	zstd -q large.txt
	for command in "${commands[@]}" 'large.txt parse-perf -j 3'{,' input'} 'large.txt.zst parse-perf'; do
		read -ra words <<<"$command"
		cp "${words[0]}" input
		"${words[@]:1}" < <(cat input) >expected
		FAULT=stutter FAULT_AT=1 LD_PRELOAD=$BUILD/tests/faults/shim.so \
			"${words[@]:1}" < <(cat input) >actual 9>witness
		[ -s witness ]
		cmp expected actual
	done
}

@test "a fault in one of parse-perf's threads stops them all" {
	make-profile perf --samples 1500 --symbols 5 >large.txt
	[ "$(wc -c <large.txt)" -gt $((3 * 512 * 1024)) ]
	sweep allocation memory large.txt parse-perf -j 3 input
	sweep read 'cannot read' large.txt parse-perf -j 3 input
	sweep shrink shrank large.txt parse-perf -j 3 input
	sweep write 'cannot write' large.txt parse-perf -j 3 input
}

@test "a closed pipe ends every program quietly, even if the shell ignores the signal" {
	prepare
	mkfifo pipe
	exec {both}<>pipe
	exec {closed}>pipe {both}<&-
	for command in "${commands[@]}"; do
		read -ra words <<<"$command"
		cp "${words[0]}" input
		status=0
		(trap '' PIPE && exec "${words[@]:1}") <input 1>&"$closed" 2>err || status=$?
		same "$command: 141: " "$command: $status: $(<err)"
	done
}

@test "head ends a pipeline quietly" {
	set +o pipefail
	{ make-profile perf | parse-perf | join-runs | filter-runs | export-runs -f jsonl | head -n 1; } >out 2>err
	holds '.values.samples == 1' <out
	same '' "$(<err)"
}

@test "every program reports a full disk" {
	prepare
	for command in "${commands[@]}" 'one.prs summarize --help'; do
		read -ra words <<<"$command"
		cp "${words[0]}" input
		refuses "${words[1]}: standard output: cannot write: No space left" \
			sh -c '"$@" <input >/dev/full' sh "${words[@]:1}"
	done
}

# limited COMMAND...: no file may grow past 16 KiB.
limited() (
	ulimit -f 16
	"$@"
)

@test "a full or missing TMPDIR fails the programs that spool, and the last of their pipeline" {
	set +o pipefail
	make-profile perf --samples 9000 | parse-perf | join-runs >in.prs
	for command in filter-runs 'export-runs -f jsonl'; do
		read -ra words <<<"$command"
		refuses "${words[0]}: temporary file in TMPDIR: cannot write" limited "${words[@]}" < <(cat in.prs)
		TMPDIR=missing refuses "${words[0]}: missing: cannot make a temporary" "${words[@]}" < <(cat in.prs)
	done
	refuses truncated summarize < <(limited filter-runs < <(cat in.prs) 2>/dev/null)
}

@test "a stream that filled the disk is refused by the next program" {
	refuses "cannot write: File too large" limited parse-perf < <(make-profile perf --samples 3000)
	mv refused.out cut.prs
	refuses truncated summarize cut.prs
}
