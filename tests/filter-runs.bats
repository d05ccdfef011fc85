#!/usr/bin/env bats
load common

APP=$DATA/filter/app.txt

total() {
	summarize --by total -f json "$@" | jq '.cells[0].value'
}

# keeps WEIGHT OPTION...: the samples of app.txt weigh 1, 2, 4 and so on, so a sum names a subset.
keeps() {
	same "$1" "$(parse-perf "$APP" | filter-runs "${@:2}" | total)"
}

# splits WEIGHT NAME VALUE: --NAME keeps the weight, and --not-NAME the rest.
splits() {
	keeps "$1" "--$2" "$3" && keeps $((63 - $1)) "--not-$2" "$3"
}

profiles() {
	export-runs -f jsonl | jq -r '"\(.profile) \(.run) \(.rank)"' | uniq
}

counters() {
	cat <<-'EOF'
		Basic counts tool results:
		Total counts:
		         100 total (fetched) instructions
		          40 total unique (fetched) instructions
		           2 total threads
		Total windows: 2
		Window #0:
		          70 window (fetched) instructions
		          30 window unique (fetched) instructions
		Window #1:
		          30 window (fetched) instructions
		          20 window unique (fetched) instructions
		Thread 7 counts:
		          45 (fetched) instructions
		          25 unique (fetched) instructions
		Thread 8 counts:
		          25 (fetched) instructions
		          15 unique (fetched) instructions
	EOF
}

@test "with no option, every record and every label passes" {
	parse-perf "$DATA"/perf/{srcline-inlined,events-mixed,empty-stacks,stderr-mixed}.txt >in.prs
	filter-runs in.prs >out.prs
	same "$(export-runs -f jsonl in.prs)" "$(export-runs -f jsonl out.prs)"
	same "$(summarize in.prs)" "$(summarize out.prs)"
}

@test "each option and its negation split the records between them" {
	splits 12 thread '^12$'
	splits 35 comm ^app
	splits 8 module 'libc\.so'
	splits 5 symbol '^(load|compare)$'
	splits 3 stack '^load$'
	splits 14 stack-module libc
	splits 14 time 0.5:2
}

@test "different options must all hold, and a repeated one may hold either way" {
	keeps 4 --comm worker --module app
	keeps 24 --symbol qsort --symbol halt
	keeps 39 --not-symbol qsort --not-symbol halt
	keeps 33 --stack main --not-stack read
	keeps 33 --time :0.1 --time 3:
}

@test "an unknown name matches as [unknown]" {
	splits 32 symbol '^\[unknown]$'
	keeps 63 --bench unknown --window unknown
}

@test "times count from each profile's own first sample, in any unit" {
	keeps 60 --time 1:
	keeps 1 --time :500ms
	keeps 12 --comm worker --time 1s:2000000us
	sed 's/ 10\([0-9]\)\./ 90\1./' "$APP" >later.txt
	same 120 "$(parse-perf "$APP" later.txt | filter-runs --time 1: | join-runs --sum | total)"
}

@test "a record without a time is an error under a time range" {
	parse-perf "$DATA/perf/fields-no-time.txt" >in.prs
	refuses "in.prs: run 'fields-no-time' has a record without a time" filter-runs --time 1: in.prs
	mv refused.out out.prs
	refuses truncated summarize out.prs
	parse-perf "$APP" >>in.prs
	same 60 "$(filter-runs --time 1: --run app in.prs | total)"
}

@test "kernel time goes to the caller, and a kernel thread's stays with a note" {
	parse-perf "$APP" | filter-runs --charge-kernel 2>err | export-runs >out
	grep -qx 'main;load;read 2' out
	grep -qx 'idle;halt 16' out
	same 'filter-runs: left 1 record uncharged, for lack of a caller' "$(<err)"
}

@test "a charged frame leaves the middle of a stack too, and its callees keep their cost" {
	parse-perf "$APP" | filter-runs --not-comm swapper --charge-module '\.so' --charge '^(sys|copy)_' |
		export-runs >out
	same $'main 32\nmain;load 3\nwork 8\nwork;compare 4' "$(<out)"
}

@test "the leaf is tested after charging, and the stack before" {
	keeps 10 --charge-kernel --module libc
	keeps 2 --charge-kernel --stack sys_read
}

@test "inlined code is charged along with its host" {
	printf 'a 1 1.0:          5 cycles:\n\t20 inner (inlined)\n\t20 outer (/a)\n\t10 main (/a)\n\n' >in.txt
	same 'main 5' "$(parse-perf in.txt | filter-runs --charge outer | export-runs)"
	same 'main;outer 5' "$(parse-perf in.txt | filter-runs --charge inner | export-runs)"
}

@test "a symbol takes in the code that is inlined into it, at any depth" {
	printf 'a 1 1.0:          %s cycles:\n%b\t10 main (/a)\n\n' \
		1 '\t20 inner (inlined)\n\t20 middle (inlined)\n\t20 outer (/a)\n' \
		2 '\t24 middle (inlined)\n\t24 outer (/a)\n' 4 '\t28 outer (/a)\n' \
		8 '\t40 callee (/a)\n\t2c middle (inlined)\n\t2c outer (/a)\n' 48 '' >app.txt
	APP=app.txt splits 7 symbol '^outer$'
	APP=app.txt splits 3 symbol '^middle$'
	APP=app.txt splits 1 symbol '^inner$'
	APP=app.txt keeps 6 --symbol outer --not-symbol inner
	APP=app.txt keeps 11 --symbol middle --charge callee
}

@test "charging leaves counted calls as they were, and says so" {
	parse-callgrind "$ROOT/examples/data/callgrind.out.zst" >in.prs
	filter-runs --charge-module 'libm\.so' in.prs >out.prs 2>err
	same "$(summarize -m calls -f csv in.prs)" "$(summarize -m calls -f csv out.prs)"
	grep -q uncharged err
}

@test "searching the stacks of a run that has none is an error" {
	join-runs "$ROOT/examples/data/scaler.csv" >in.prs
	refuses 'has no stacks to search' filter-runs --stack main in.prs
}

@test "runs and benchmarks are kept or dropped whole" {
	{ parse-perf -r a -B x "$APP" && parse-perf -r b -B y "$APP"; } >in.prs
	same '1 b null' "$(filter-runs -r b in.prs | profiles)"
	same '1 a null' "$(filter-runs --not-run b in.prs | profiles)"
	same '1 a null' "$(filter-runs -B x in.prs | profiles)"
	filter-runs --not-bench x in.prs | summarize -f json | holds '[.cells[].run] | unique == ["b"]'
}

@test "a sum that loses its first rank does not join the profile before it" {
	for rank in r0 r1 r2; do cp "$APP" $rank.txt; done
	parse-perf -r job "$APP" >in.prs
	parse-perf r?.txt | join-runs --sum -r job >>in.prs
	same $'1 job null\n2 job r1\n2 job r2' "$(filter-runs --not-rank r0 in.prs | profiles)"
}

@test "a repeat that loses its records counts as zero, but one of another event does not count" {
	sed s/worker/other/ "$APP" >renamed.txt
	sed s/cycles/faults/ "$APP" >faults.txt
	same 6 "$(parse-perf -r a "$APP" renamed.txt | filter-runs --comm worker | total)"
	same 63 "$(parse-perf -r a "$APP" faults.txt | filter-runs --event cycles | total)"
	same 63 "$(parse-perf -r a "$APP" faults.txt | filter-runs --not-event cycles | total)"
}

@test "a run that loses all its records does not change the default keys" {
	sed s/qsort/msort/ "$APP" >other.txt
	parse-perf "$APP" other.txt | filter-runs --symbol qsort | summarize -f json |
		holds '[.cells[] | [.symbol, .value]] == [["qsort", 8], ["qsort", 0]]'
}

@test "stated totals go with any part of a profile's records, and its round stays" {
	executions() { filter-runs "$@" in.prs 2>/dev/null | list-executions; }
	record-runs --repeats 1 --warmup 0 -F 0 --run a true --run b true >in.prs 2>/dev/null
	[[ $(executions -r a) =~ ^a$'\t'[1-9][0-9]*$'\t'[1-9] ]]
	same "$(executions)" "$(executions --not-bench x --not-rank x --not-event off-cpu --charge f --charge-module m --charge-kernel)"
	for option in thread process cpu comm window module symbol; do
		same "$(executions | cut -f 1,2 | sed 's/$/\t-\t-\t-/')" "$(executions --not-$option x)"
	done
}

@test "a partial profile stays partial" {
	printf 'symbol,period\nqsort,5\n' >table.csv
	parse-perf "$APP" | join-runs table.csv | filter-runs --symbol 'qsort|halt' | summarize -f json |
		holds '[.unmatched[].symbol] == ["halt"]'
}

@test "the total of counters is that of the kept threads or windows" {
	counters | parse-drcounts >in.prs
	same 100 "$(filter-runs in.prs | total)"
	same 45 "$(filter-runs --thread '^7$' in.prs | total)"
	same 55 "$(filter-runs --not-thread '^7$' in.prs | total)"
	same 30 "$(filter-runs --window '^1$' in.prs | total)"
	refuses 'not by both at once' filter-runs --thread 7 --window 0 in.prs
}

@test "names that only dropped records use are not written" {
	parse-perf "$APP" | filter-runs --comm ^app --charge-kernel >out.prs
	grep -qa libz out.prs
	run ! grep -qaE 'qsort|worker|sys_read|kallsyms' out.prs
}

@test "keeping nothing is said on standard error" {
	parse-perf "$APP" | filter-runs --symbol absent >out.prs 2>err
	same 'filter-runs: kept nothing of 6 records' "$(<err)"
}

@test "bad expressions, ranges and input are refused" {
	refuses "--symbol '(':" filter-runs --symbol '('
	refuses 'an empty expression' filter-runs --not-module ''
	for range in 5 a: -1: 1:2:3 1e30: nan: s:; do
		refuses "--time '$range': expected a range" filter-runs --time "$range"
	done
	refuses 'must end after it starts' filter-runs --time 2:1
	refuses 'the input is empty' filter-runs </dev/null
	refuses 'not a profpipe stream' filter-runs "$APP"
	parse-perf "$APP" | head -c -1 >cut.prs
	refuses truncated filter-runs cut.prs
}

@test "70 MB of distinct symbols pass in under 64 MiB, across fresh dictionaries" {
	need_plain_build
	awk 'BEGIN { for (i = 0; i < 350000; i++)
		printf "a 1 1.0: 1 c:\n\t2 f%0200d (/a)\n\t1 main (/a)\n\n", i }' | parse-perf >in.prs
	under_mib 64 filter-runs --not-symbol '7$' --stack main in.prs >out.prs
	same 'main 315000' "$(filter-runs --charge '^f' out.prs | export-runs)"
}

@test "millions of distinct deep stacks pass in under 64 MiB" {
	need_plain_build
	awk 'BEGIN { srand(1); for (i = 0; i < 100000; i++) { print "a 1 1.0: 1 c:"
		for (d = 0; d < 50; d++) printf "\t1 f%d (/a)\n", rand() * 50; print "" } }' | parse-perf >in.prs
	under_mib 64 filter-runs --charge '^f1$' in.prs >out.prs
	same 100000 "$(total out.prs)"
}

@test "chained filters count times from the same first sample" {
	chained() { parse-perf "$APP" | filter-runs "$1" "$2" | "${@:3}" | filter-runs --time 1:2 | total; }
	same 12 "$(chained --time 0.5: cat)"
	same 12 "$(chained --comm worker join-runs)"
}

@test "processes and CPUs can be kept or dropped" {
	printf 'app %s [%s] 1.000000: %s cycles: 1000 f+0x1 (/app)\n' 7/8 000 1 7/9 001 2 9/9 001 4 | parse-perf >in.prs
	same 3 "$(filter-runs --process '^7$' in.prs | total)"
	same 4 "$(filter-runs --not-process '^7$' in.prs | total)"
	same 6 "$(filter-runs --cpu '^1$' in.prs | total)"
	same 1 "$(filter-runs --not-cpu '^1$' in.prs | total)"
}

@test "an expression with a repetition keeps its anchors, groups and back-references" {
	printf '%s\n' 'xalloc_y 1' 'alloc 2' 'abab 4' 'f) 8' | parse-folded >in.prs
	while read -r weight expression; do
		same "$weight" "$(filter-runs --symbol "$expression" in.prs | total)"
	done <<-'END'
		3 .*alloc.*
		6 ^al+|b+$
		4 (ab)\1+
		10 z*f)|^al
	END
}

@test "after join-runs, a filter sees the agreed names" {
	printf 'module,function,n\n/a/libz.so.1,f,1\n/a/libz.so.1,g,2\n' >a.csv
	printf 'module,function,n\n/b/libz.so.1,f.cold,4\n/b/libz.so.1,g,8\n' >b.csv
	join-runs a.csv two=b.csv | filter-runs --run two --module ^/a/ --symbol '^f$' >out.prs
	same 4 "$(total out.prs)"
}

@test "optional blocks, notes and build ids pass through filters and joins" {
	extras() { grep -aoE 'the (outer block|inner block|note)|0123456789abcdef' | sort -u; }
	make-extras >in.prs
	[ "$(extras <in.prs | wc -l)" -eq 4 ]
	same "$(extras <in.prs)" "$(filter-runs in.prs | join-runs | join-runs | filter-runs --symbol f | extras)"
	same 'the outer block' "$(filter-runs --not-run extras in.prs | extras)"
}

@test "a sum that loses its first rank stays one profile, among other benchmarks" {
	for rank in 0 1 2; do for bench in x y; do echo 'f 1' | parse-folded --bench $bench --run $rank; done; done |
		join-runs --sum | filter-runs --not-rank 0 | summarize -f json | holds '[.cells[].value] == [2, 2]'
}
