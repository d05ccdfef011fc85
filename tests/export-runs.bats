#!/usr/bin/env bats
load common
load protobuf

APP=$DATA/filter/app.txt

# sample PERIOD LEAF [CALLER]...
sample() {
	printf 'a 1 1.0: %10s cycles:\n' "$1"
	printf '\t10 %s (/opt/a)\n' "${@:2}"
	echo
}

hostile() {
	local name
	for name in '<img src=x onerror=alert(1)></script>' 'a;b' $'esc\e[31m' $'bad\xff' 'say "\"' \
		'phase 2' $'cr\rx'; do
		sample 1 "$name" main
	done | parse-perf
}

hex() {
	gzip -dc | od -An -v -tx1 | tr -d ' \n'
}

# The flat value of each function, as "NAME VALUE". Go builds pprof on first use.
pprof_flat() {
	CGO_ENABLED=0 go tool pprof -top -nodefraction=0 "$@" |
		awk 'rows && $1 != 0 { print $6, $1 } /flat%/ { rows = 1 }' | LC_ALL=C sort
}

@test "folded stacks are root first and weigh the main metric, or the chosen one" {
	parse-perf "$APP" >in.prs
	same 'idle;halt 16
main;[libz.so.1] 32
main;load 1
main;load;read;sys_read;copy_page 2
work;qsort 8
work;qsort;compare 4' "$(export-runs --format folded in.prs)"
	same 1 "$(export-runs -m samples in.prs | cut -d' ' -f2 | uniq)"
}

@test "stacks that read alike add up, across modules and ranks" {
	sample 3 f main >a.txt
	sample 4 f main | sed s,/opt/a,/opt/b, >b.txt
	same 'main;f 7' "$(parse-perf a.txt b.txt | join-runs --exact --sum | export-runs)"
	{ sample 1 h f main && sample 2 g f main; } | tee -a a.txt | sed s,/opt/a,/opt/b, >>b.txt
	same $'main;f 7\nmain;f;g 4\nmain;f;h 2' "$(cat a.txt b.txt | parse-perf | export-runs)"
}

@test "folded lines are sorted by bytes, whatever the order of the samples" {
	{ sample 1 z a && sample 1 a.cold && sample 1 'a (x)' && sample 1 a && sample 1 ab; } >in.txt
	same $'a (x) 1\na 1\na.cold 1\na;z 1\nab 1' "$(parse-perf in.txt | export-runs)"
	parse-perf "$ROOT/examples/data/script.txt.zst" | export-runs >out
	LC_ALL=C sort -cu out
	same 3065000000 "$(awk '{ sum += $NF } END { printf "%.0f", sum }' out)"
}

@test "samples without a stack keep their weight" {
	parse-perf "$DATA/perf/fields-no-ip.txt" >in.prs
	same "[unknown] $(summarize --by total -f json in.prs | jq '.cells[0].value')" "$(export-runs in.prs)"
}

@test "two runs give two columns, the baseline first, and repeats their mean" {
	{ sample 2 f && sample 5 gone; } >old1.txt
	sample 4 f >old2.txt
	{ sample 9 f && sample 1 fresh; } >new.txt
	{ parse-perf -r old old?.txt && parse-perf new.txt; } >in.prs
	same $'f 3 9\nfresh 0 1\ngone 2.5 0' "$(export-runs in.prs)"
	same $'f 9 3\nfresh 1 0\ngone 0 2.5' "$(export-runs -b new in.prs)"
}

@test "profiles with one default name are two runs, not repeats" {
	{ sample 2 f | parse-perf && sample 4 f | parse-perf; } >in.prs
	same 'f 2 4' "$(export-runs in.prs)"
}

@test "what a partial run does not list is not written as zero" {
	printf 'symbol,period\nf,5\n' >table.csv
	{ sample 2 f && sample 3 g; } | parse-perf | join-runs table.csv | export-runs >out 2>err
	same 'f 5 2' "$(<out)"
	grep -q 'left out 1 stack that a partial run' err
}

@test "what cannot be added up gets a message that names filter-runs" {
	parse-perf "$APP" "$APP" "$APP" >runs.prs
	refuses 'filter-runs --run' export-runs runs.prs
	parse-perf "$DATA/perf/events-mixed.txt" >events.prs
	sed s/cycles/faults/ "$APP" | parse-perf -r a - "$APP" >repeats.prs
	{ parse-perf -B x "$APP" && parse-perf -B y "$APP"; } >benches.prs
	for format in folded pprof; do
		refuses 'filter-runs --event' export-runs -f $format events.prs
		refuses 'filter-runs --event' export-runs -f $format repeats.prs
		refuses 'filter-runs --bench' export-runs -f $format benches.prs
		[ ! -s refused.out ]
	done
}

@test "two columns of different metrics must be asked for" {
	printf 'symbol,calls\nf,5\n' >table.csv
	sample 2 f | parse-perf | join-runs table.csv >in.prs
	refuses 'choose with --metric' export-runs in.prs
	same 'f 5 1' "$(export-runs -m samples/calls in.prs)"
}

@test "an inlined frame that was folded into its host does not repeat it" {
	printf 'a 1 1.0:          5 cycles:\n\t20 inner (inlined)\n\t20 outer (/a)\n\n' >inlined.txt
	printf 'symbol,period\nouter,4\n' >table.csv
	same 'outer 4 5' "$(parse-perf inlined.txt | join-runs table.csv | export-runs)"
}

@test "only one view of counters is added up, and only a metric that adds up" {
	printf '%s\n' 'Basic counts tool results:' 'Total counts:' '  10 total (fetched) instructions' \
		'  4 total unique (fetched) instructions' 'Thread 7 counts:' '  10 (fetched) instructions' \
		'  4 unique (fetched) instructions' | parse-drcounts >in.prs
	same '[unknown] 10' "$(export-runs in.prs)"
	unique=$(export-runs -f jsonl in.prs | jq -rs '.[0].values | keys[] | select(test("unique"))')
	refuses 'does not add up' export-runs -m "$unique" in.prs
}

@test "weights are exact to 64 bits, have no exponent, and never wrap or go below zero" {
	sample 18446744073709551615 f | parse-perf >large.prs
	same 'f 18446744073709551615' "$(export-runs large.prs)"
	refuses "overflows pprof's" export-runs -f pprof large.prs
	join-runs --sum large.prs large.prs >sum.prs
	refuses overflows export-runs sum.prs
	timings=$BUILD/examples/reader/parse-timings
	same $'a 0.0000001\nb 100000000000000000000' "$(printf '1e-7 a\n1e20 b\n' | "$timings" | export-runs)"
	echo '-1 a' | "$timings" >negative.prs
	refuses negative export-runs negative.prs
}

@test "names stay inert in folded text" {
	same 'main;<img src=x onerror=alert(1)></script> 1
main;a\x3bb 1
main;bad\xff 1
main;cr\x0dx 1
main;esc\x1b[31m 1
main;phase\x202 1
main;say "\" 1' "$(hostile | export-runs)"
}

@test "jsonl has every record, with its stack from the root" {
	parse-perf -B demo "$APP" | export-runs -f jsonl | holds 'length == 6 and (.[1] |
		del(.stack) == {profile: 1, run: "app", bench: "demo", rank: null, tool: "perf",
			event: "cycles", thread: "11", comm: "app", window: null, process: null, cpu: null, view: 0,
			time: 100500000000, module: "[kernel.kallsyms]", symbol: "copy_page", source: null,
			values: {period: 2, samples: 1}} and
		[.stack[].symbol] == ["main", "load", "read", "sys_read", "copy_page"] and
		.stack[4] == {module: "[kernel.kallsyms]", symbol: "copy_page", source: null, host: null,
			offset: 1, address: "0xffffffff81000020", inlined: false, kernel: true})' -s
}

@test "jsonl is valid whatever the names" {
	hostile | export-runs -f jsonl >out
	holds '[.[].symbol] == ["<img src=x onerror=alert(1)></script>", "a;b", "esc\u001b[31m",
		"bad\\xff", "say \"\\\"", "phase 2", "cr\rx"]' -s <out
	run ! env LC_ALL=C grep -q '[^ -~]' out
}

@test "jsonl names the right frames after the dictionary starts afresh" {
	for i in {1..300}; do
		printf 'a 1 1.0: %10d c:\n\t1 f%d (/%0100000d)\n\n' "$i" "$i" "$i"
	done >in.txt
	parse-perf in.txt | export-runs -f jsonl | jq -c '.stack[0].symbol == "f\(.values.period)"' >out
	same '300 true' "$(uniq -c out | xargs)"
}

@test "pprof output is the gzipped Profile message, leaf first" {
	sample 300 f main | parse-perf | export-runs -f pprof | hex >out
	grep -q "$(message 1 01 02)$(message 2 "$(varint 300)" 01)" out # locations 1 and 2, in one sample
	grep -q "$(message 4 1=2 2=1 "$(message 4 1=2 2=0)")" out       # 2 is in function 2
	grep -q "$(message 3 1=1 5=1 7=1)" out                          # a mapping with functions
}

inlined() {
	printf 'app 1 1.0:    2000000 cpu-clock:\n\t1140 helper+0x10 (inlined)\n\t1140 work+0x10 (/app)\n\t1200 main (/app)\n\n' |
		parse-perf
}

megabytes() {
	printf 'symbol,memory (MB)\nf,1.5\ng,2\n' | parse-table
}

numbered_runs() {
	local run
	for run in 1 2 4; do sample "${run}0" f | parse-perf -r "$run"; done
}

through_pprof() {
	export-runs -f pprof | parse-pprof
}

@test "pprof output read by parse-pprof keeps every stack and weight" {
	for input in 'parse-perf script.txt.zst' 'parse-pprof heap.pprof' 'parse-folded stacks.folded' \
		'parse-callgrind callgrind.out.zst' 'parse-table scaler.csv'; do
		(cd "$ROOT/examples/data" && $input) >in.prs
		same "$(export-runs in.prs)" "$(through_pprof <in.prs | export-runs)"
	done
	printf 'symbol,share (%%)\nf,1.25\n' | parse-table | through_pprof | summarize -f json |
		holds '.totals[0] | [.value, .unit] == [1.25, "%"]'
	parse-stat <<<'5.25,Joules,energy,1000,100.00,,' | through_pprof | summarize -f json |
		holds '.totals[0] | [.value, .unit] == [5.25, "Joules"]'
}

@test "pprof output keeps the event and the number of samples" {
	{ sample 5 f && sample 7 f && sample 9 g; } >in.txt
	parse-perf -r a in.txt >in.prs
	same "$(summarize in.prs)" "$(export-runs -f pprof in.prs | parse-pprof -r a | summarize)"
	parse-perf -r a in.txt in.txt | through_pprof | export-runs -f jsonl |
		holds 'map([.event, .values]) == [["cycles", {period: 12, samples: 4}], ["cycles", {period: 9, samples: 2}]]' -s
	export-runs -f pprof -m samples in.prs | parse-pprof | export-runs -f jsonl |
		holds 'map(.values) == [{samples: 2}, {samples: 1}]' -s
	sed s/cycles/faults/ in.txt | parse-perf -r b | cat in.prs - | through_pprof | export-runs -f jsonl |
		holds 'all(.event == null)' -s
}

@test "pprof output has inlined frames as lines of one location" {
	inlined | through_pprof | export-runs -f jsonl |
		holds '[.stack[] | [.symbol, .host]] == [["main", null], ["work", null], ["helper", "work"]]'
}

@test "pprof output has sizes in bytes, and runs in their own units under names that are no numbers" {
	megabytes | through_pprof | summarize -f json | holds '.cells[1] | [.value, .unit] == [1.5 * 1048576, "B"]'
	numbered_runs | through_pprof | export-runs -f jsonl | holds '.values ==
		{"run-1": 10, "run-2": 20, "run-4": 40, "run-1-samples": 1, "run-2-samples": 1, "run-4-samples": 1}'
	{ printf 'symbol,time (s)\nf,2\n' | parse-table -r a && printf 'symbol,time (ms)\nf,3\n' | parse-table -r b; } |
		through_pprof | export-runs -f jsonl | holds '.values == {"a": 2e9, "b": 3e6}'
}

@test "go tool pprof reads inlined frames, the event, samples, sizes and numbered runs" {
	need_program go
	inlined | export-runs -f pprof >inlined.pb.gz
	same 'work 2ms' "$(pprof_flat -noinlines inlined.pb.gz)"
	same 'helper 1' "$(pprof_flat -sample_index=samples inlined.pb.gz)"
	CGO_ENABLED=0 go tool pprof -top inlined.pb.gz | grep -qx 'Event: cpu-clock'
	megabytes | export-runs -f pprof >size.pb.gz
	same $'f 1.50MB\ng 2MB' "$(pprof_flat size.pb.gz)"
	numbered_runs | export-runs -f pprof >runs.pb.gz
	same 'f 20' "$(pprof_flat -sample_index=run-2 runs.pb.gz)"
}

@test "one event on two kinds of core is exported as one" {
	same 'f 12' "$({ sample 5 f | sed 's|cycles|cpu_core/&/|' && sample 7 f | sed 's|cycles|cpu_atom/&/|'; } |
		parse-perf | export-runs)"
}

@test "pprof output is not written to a terminal" {
	need_program script
	parse-perf "$APP" >in.prs
	run -2 script -qec 'export-runs -f pprof in.prs' /dev/null
	[[ $output == *'to a terminal'* ]]
}

@test "go tool pprof reads runs, source lines, times and the mean of light stacks" {
	need_program go
	for i in 1 2 3 4 5 6; do sample 1 f "caller$i"; done >old1.txt
	sample 3 g | tee old2.txt >old3.txt
	{ parse-perf -r old old?.txt && sample 7 f | parse-perf -r new; } | export-runs -f pprof >runs.pb.gz
	same $'f 2\ng 2' "$(pprof_flat -sample_index=old runs.pb.gz)"
	same 'f 7' "$(pprof_flat -sample_index=new runs.pb.gz)"
	echo '0.25 f' | "$BUILD/examples/reader/parse-timings" | export-runs -f pprof >time.pb.gz
	same 'f 250ms' "$(pprof_flat time.pb.gz)"
	printf 'a 1 1.0:          5 cycles:\n\t20 f (/a)\n  a.c:12\n\n' | parse-perf | export-runs -f pprof >lines.pb.gz
	CGO_ENABLED=0 go tool pprof -top -lines lines.pb.gz | grep -q 'f a.c:12'
}

# build_and_sample DIR FIRST-LINES BUILD-ID PERIOD: builds DIR/app and sets $work to its function's
# address. DIR.data has a sample there, and another outside the program.
build_and_sample() {
	mkdir "$1"
	printf '%b\nint work(int x) { return x * x; }\nint main(void) { return 0; }\n' "$2" >"$1/app.c"
	cc -O1 -g -fPIE -pie -Wl,--build-id="0x$3" -o "$1/app" "$1/app.c"
	work=$(nm "$1/app" | awk '$3 == "work" { sub(/^0+/, "", $1); print $1 }')
	printf '%s\n' 'event cycles' "build-id $PWD/$1/app $3" "mmap 1 7 0x500000 0x100000 0 $PWD/$1/app" \
		"sample 2 7/7 $4 $((0x500000 + 0x$work))" 'sample 3 7/7 1 0x900000' | make-recording >"$1.data"
}

@test "go tool pprof lists each run's own source, and disassembles the last run's program" {
	need_program go
	[[ -z ${EMULATED:-} && $(uname -m) = x86_64 ]] || skip "needs x86-64"
	build_and_sample old '' 1111111111111111 30
	build_and_sample new '\n\nint first(int x) { return x + 1; }' 2222222222222222 50
	parse-perf --lines old.data new.data | join-runs | export-runs -f pprof >runs.pb.gz
	go tool pprof -sample_index=old -list work runs.pb.gz | grep -E '^ +30 +30 +2:int work'
	go tool pprof -list work runs.pb.gz | grep -E '^ +50 +50 +4:int work'
	go tool pprof -disasm work runs.pb.gz | grep -E "^ +50 +50 +$work: IMULL"
}

@test "pprof output has a sampled address as it was linked, and a caller's within its call" {
	[[ -z ${EMULATED:-} && $(uname -m) = x86_64 ]] || skip "needs x86-64"
	build_and_sample new '' 2222222222222222 50
	printf '%s\n' 'event cycles' "build-id $PWD/new/app 2222222222222222" "mmap 1 7 0x500000 0x100000 0 $PWD/new/app" \
		"sample 2 7/7 1 $((0x500000 + 0x$work)) $((0x500003 + 0x$work))" | make-recording | parse-perf | through_pprof |
		export-runs -f jsonl | holds "[.stack[].address] == [\"$(printf 0x%x $((0x$work + 2)))\", \"0x$work\"]"
}

@test "flamegraph.pl reads every line, of one run or two" {
	PATH+=:/usr/share/perl5/Devel/NYTProf # where Debian has it
	need_program flamegraph.pl
	hostile >in.prs
	export-runs in.prs | flamegraph.pl --countname n >one.svg 2>err
	export-runs in.prs in.prs | flamegraph.pl --countname n >two.svg 2>>err
	[ ! -s err ]
	grep -qF 'all (7 n' one.svg
	grep -qF 'phase\x202 (1 n, 14.29%; 0.00%)' two.svg
}

@test "DuckDB reads jsonl as it is" {
	need_program duckdb
	{ parse-perf "$APP" && hostile; } | export-runs -f jsonl >in.jsonl
	same 70,13 "$(duckdb -csv -noheader -c "select sum(\"values\".period), count(*) from 'in.jsonl'")"
}

@test "bad options and input are refused, and a full disk is noticed" {
	parse-perf "$APP" >in.prs
	refuses "expects folded, jsonl or pprof, found 'svg'" export-runs -f svg in.prs
	refuses "have no 'inclusive'" export-runs -m inclusive in.prs
	refuses 'takes no --metric' export-runs -f jsonl -m period in.prs
	filter-runs -r absent in.prs >none.prs
	refuses 'holds no profiles' export-runs none.prs
	head -c -1 in.prs >cut.prs
	for format in folded jsonl pprof; do
		refuses truncated export-runs -f $format cut.prs
		[ ! -s refused.out ]
		refuses 'cannot write' sh -c "export-runs -f $format in.prs >/dev/full"
	done
}
