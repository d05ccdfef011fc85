#!/usr/bin/env bats
# check-runs from the top down: whether runs can be judged, their totals, and the causes.
load common

GATE=$CORPUS/gate

pair() {
	need_corpus
	{ parse-perf -r old "$GATE/$1"/old-* && parse-perf -r new "$GATE/$1"/new-*; } | join-runs >both.prs
}

json() {
	check-runs --format json "$@" || [ $? -ne 2 ]
}

# Prints the findings that are not totals.
causes() {
	json "$@" | jq -r '[.findings[] | select(.total | not) | "\(.symbol) \(.verdict)"] | join(", ")'
}

# recorded RUN STACK=SAMPLES...: three repeats at 1 kHz, each 1% slower than the last.
# A stack has its root first, and a frame is [MODULE!]SYMBOL[@FILE:LINE]. THREADS take the samples
# by turns; STEP is the milliseconds from one sample to the next. STACK=MILLISECONDS=wait is a wait.
recorded() {
	for repeat in 0 1 2; do
		printf '%s\n' "${@:2}" | awk -F = -v scale="1.0$repeat" -v step="${STEP:-1}" -v threads="${THREADS:-1}" '{
			text = ""
			for (i = split($1, frames, ";"); i > 0; i--) {
				split(frames[i], place, "@")
				if (split(place[1], names, "!") == 1) { names[2] = names[1]; names[1] = "/opt/app" }
				text = text sprintf("\t1000 %s (%s)\n", names[2], names[1]) (place[2] ? "  " place[2] "\n" : "")
			}
			if ($3)
				printf "app 7 1.000000: %d off-cpu:\n%s\n", $2 * scale * 1e6, text
			else for (i = 0; i < $2 * scale; i++)
				printf "app %d %.6f: 1000000 cpu-clock:\n%s\n", 7 + n % threads, 1 + ++n * step / 1000, text
		}' | parse-perf --run "$1"
	done
}

LIBC=/usr/lib/libc.so.6

@test "a lock that doubles the elapsed time fails, though the CPU time stayed" {
	pair lock
	run -1 check-runs both.prs
	[[ $output == "FAILED: new is slower than old: elapsed time"*"355 ms to 701 ms"*"one after another"* ]]
	json both.prs | holds '.outcome == "failed" and (.totals[] | select(.metric == "elapsed") | .estimated and .verdict == "worse")'
}

@test "a sleep that perf stat times fails" {
	need_corpus
	run -1 check-runs < <(parse-stat "$GATE"/sleep-{old,new}.stat.txt)
	[[ ${lines[0]} == "FAILED: "*"elapsed time 293 ms to 1.03 s"* ]]
	check-runs --fail-on cpu-time < <(parse-stat "$GATE"/sleep-{old,new}.stat.txt)
}

@test "a build that crashed at its start cannot be judged" {
	pair crash
	refuses "run 'new' has too few samples" check-runs both.prs
}

@test "a large rise on a noisy machine is undecided" {
	pair noisy
	run -3 check-runs both.prs
	[[ $output == "undecided: new may be slower than old: CPU time 505 ms to 588 ms (+17%, "*"repeats of each run would decide"* ]]
	json both.prs | holds '.outcome == "undecided" and .passed == false'
	run -1 check-runs --strict both.prs
}

@test "helpers that are no longer inlined pass" {
	pair noinline
	check-runs both.prs
}

@test "one added malloc is one cause, with the lines that are new" {
	pair malloc-lines
	same "parse_number worse" "$(causes both.prs)"
	json both.prs | holds '[.causes[].callee | values] == ["malloc", "free"] and
		[.causes[].line | values] == ["cJSON.c:357", "cJSON.c:406"] and ([.causes[] | select(.line).share] | add) <= 1'
	run -1 check-runs --format markdown both.prs
	[[ ${lines[0]} == "### FAILED: new is slower than old: CPU time 281 ms to 331 ms "* && $output != *malloc.c* ]]
}

@test "with frame pointers, the same change fails and nothing has moved" {
	pair malloc-fp
	run -1 check-runs both.prs
	[[ $output == *"[no caller]"*libc.so.6*malloc*parse_value* && $output != *moved* ]]
}

@test "a run, a metric or a filtered profile without its counterpart cannot be judged" {
	need_corpus
	refuses "run 'clang' has no result of benchmark 'b1', 'b2'" check-runs < <(join-runs "$GATE/third-run.csv" </dev/null)
	join-runs "$GATE"/with{,out}-bytes.csv </dev/null >both.prs
	refuses "run 'without-bytes' lacks the metric 'bytes'" check-runs -m time,bytes both.prs
	check-runs both.prs
	refuses "run 'main-new' has no records" check-runs < <(parse-folded "$GATE"/main-{old,new}.folded | filter-runs --stack main)
}

@test "one repeat that was cut short stops the gate" {
	{ recorded old main=300 && recorded new main=300; } >both.prs
	check-runs both.prs
	recorded new main=3 >>both.prs
	refuses "too few samples to judge: 3 in a repeat" check-runs both.prs
}

@test "a benchmark that only the new run has needs --allow-new" {
	for run in old new; do echo 'f 1000' | parse-folded --bench a --run $run; done >all.prs
	echo 'f 1000' | parse-folded --bench b --run new >>all.prs
	refuses "run 'old' has no result of benchmark 'b'" check-runs all.prs
	run -0 check-runs --allow-new all.prs
	[[ $output == *"not judged: 1"* ]]
}

@test "samples that span more time with gaps are undecided, and without gaps show a lock" {
	{ recorded old main=300 && STEP=3 recorded new main=300; } >both.prs
	run -3 check-runs both.prs
	[[ $output == *"samples alone cannot tell"* ]]
	check-runs --fail-on cpu-time,causes both.prs
	{ THREADS=2 STEP=0.5 recorded old main=300 && THREADS=2 recorded new main=300; } >both.prs
	run -1 check-runs both.prs
}

@test "with waits, a longer span is the sleep's, and not that of the threads that it holds up" {
	others=("main;finish;$LIBC!pthread_join=600=wait" "worker;next_job;$LIBC!pthread_cond_wait=600=wait")
	{ recorded old main=300 && STEP=3 recorded new main=300 "main;back_off;$LIBC!nanosleep=600=wait" "${others[@]}"; } >both.prs
	run -1 check-runs both.prs
	[[ $output == *"waiting time"*back_off*"in nanosleep (+606 ms)"* ]]
	same "back_off worse" "$(causes both.prs)"
	{ recorded old main=300 && STEP=3 recorded new main=300 "${others[@]}"; } >both.prs
	run -3 check-runs both.prs
	same "next_job worse" "$(causes both.prs)"
}

@test "with waits that stayed, a longer span is the machine's" {
	{ recorded old main=300 "main;$LIBC!read=5=wait" && STEP=3 recorded new main=300 "main;$LIBC!read=5=wait"; } >both.prs
	run -0 check-runs both.prs
	[[ $output == *"busy machine"* ]]
}

@test "a gain gets the opening sentence too, in summarize as well" {
	{ recorded old main=400 && recorded new main=200; } >both.prs
	[[ $(check-runs both.prs) == "passed: new is faster than old: CPU time 404 ms to 202 ms (-50%, "* ]]
	[[ $(summarize both.prs) == "new is faster than old: CPU time 404 ms to 202 ms (-50%, "* ]]
}

@test "with three runs, the sentence about the run that fails comes first" {
	{ recorded old main=400 && recorded fast main=200 && recorded slow main=8000; } >all.prs
	run -1 check-runs all.prs
	[[ ${lines[0]} == "FAILED: slow is slower than old: "*"(20×, "* && ${lines[1]} == "fast is faster than old"* ]]
}

@test "time in the C library, the kernel and a language's library stands under the caller" {
	for callee in "$LIBC!malloc;$LIBC!_int_malloc" "$LIBC!write;[kernel.kallsyms]!ksys_write" \
		'std::vector<int>::push_back;std::__copy' 'runtime.growslice;runtime.mallocgc' "xmalloc;$LIBC!malloc" '/usr/lib/libz.so.1!deflate'; do
		{ recorded old 'main;load=100' 'main;rest=500' && recorded new 'main;load=100' "main;load;$callee=100" 'main;rest=500'; } >both.prs
		same "load worse" "$(causes both.prs)"
	done
	json both.prs | holds '[.causes[].callee | values] == ["deflate"]'
	same "deflate worse" "$(causes --by symbol both.prs)"
}

@test "a function that calls all its helpers more often is the one cause" {
	{ recorded old 'main;step;'{a,b,c}=150 'main;rest=600' && recorded new 'main;step;'{a,b,c}=300 'main;rest=600'; } >both.prs
	same "step worse" "$(causes both.prs)"
	json both.prs | holds '.findings[1].kind == "subtree" and ([.causes[].callee | values] | sort) == ["a", "b", "c"]'
	{ recorded old 'main;step;'{a,b,c}=150 'main;step;d=600' && recorded new 'main;step;'{a,b}=300 'main;step;c=150' 'main;step;d=600'; } >both.prs
	same "a worse, b worse" "$(causes both.prs)"
}

@test "stacks that reach further in one run are no rise" {
	recorded old 'main;load=300' "$LIBC!malloc=300" 'main;rest=300' >both.prs
	recorded new 'main;load=300' "main;load;$LIBC!malloc=300" 'main;rest=300' >>both.prs
	check-runs both.prs
}

@test "a rise under --min-cost is counted in one line, and passes" {
	for run in old=1000 new=1800; do
		for _ in 1 2 3; do printf 'main;big 100000\nmain;small %d\n' "${run#*=}" | parse-folded --unit samples --run "${run%=*}"; done
	done >both.prs
	run -0 check-runs both.prs
	[[ $output == *"1 smaller rise costs less than 1%"* && $output != *"small "* ]]
	same "small worse" "$(causes --min-cost 0.5 both.prs)"
}

lines_named() {
	json both.prs | jq -r '[.causes[].line | values] | join(" ")'
}

@test "lines that only shifted are not named" {
	recorded old "f@a.c:10;$LIBC!strtod=400" f@a.c:11=100 f@a.c:12=30 >both.prs
	recorded new "f@a.c:10;$LIBC!malloc=200" "f@a.c:13;$LIBC!strtod=400" f@a.c:14=100 f@a.c:15=30 >>both.prs
	same "a.c:10" "$(lines_named)"
	{ recorded old f@a.c:10=400 f@a.c:11=50 && recorded new f@a.c:20=400 f@a.c:21=250; } >both.prs
	same "a.c:21" "$(lines_named)"
}

@test "where lines cannot be paired, none is named" {
	{ recorded old f@a.c:10=300 && recorded new f@a.c:12=300 f@a.c:16=310; } >both.prs
	same "f worse" "$(causes both.prs)"
	same "" "$(lines_named)"
	{ recorded old f=300 && recorded new f@a.c:12=600; } >both.prs
	same "" "$(lines_named)"
}

@test "inlining passes where callers share a callee, in a chain, and in reverse" {
	recorded old 'main;a=20' 'main;a;h=200' 'main;a;g=100' 'main;b=20' 'main;b;h=100' 'main;z;h=200' >shared.prs
	recorded new 'main;a=320' 'main;b=120' 'main;z;h=200' >>shared.prs
	same "a moved, b moved" "$(causes shared.prs)"
	check-runs --baseline new shared.prs
	recorded old 'main;a=20' 'main;a;b=20' 'main;a;b;c=200' 'main;z;b=200' 'main;z;b;c=200' >chain.prs
	recorded new 'main;a=240' 'main;z;b=200' 'main;z;b;c=200' >>chain.prs
	same "a moved" "$(causes chain.prs)"
	check-runs --baseline new chain.prs
	recorded old 'main;a=20' 'main;a;h=200' 'main;z=600' >slower.prs
	recorded new 'main;a=420' 'main;z=600' >>slower.prs
	same "a worse" "$(causes slower.prs)"
}

@test "stacks that are cut short in one run are no rise" {
	recorded old 'main;load=300' "main;load;$LIBC!malloc=300" 'main;rest=300' >both.prs
	recorded new 'main;load=300' "$LIBC!malloc=300" 'main;rest=300' >>both.prs
	check-runs both.prs
}

@test "a crash after many samples cannot be judged, but a large gain can" {
	recorded old 'main;'{a,b,c,d}=500 'main;start=100' >old.prs
	refuses "lacks 4 of its 5 hot rows" check-runs old.prs - < <(recorded new 'main;start=100')
	recorded new 'main;'{a,b,c,d}=25 'main;start=100' | check-runs old.prs -
	refuses "a repeat of run 'old' has only" check-runs old.prs - < <(recorded old 'main;start=110' && recorded new 'main;a=2100')
}

@test "the span of a filtered recording is not judged" {
	{ recorded old 'main;f=100' 'main;g=100' 'main;f=100' && recorded new 'main;f=100' 'main;g=400' 'main;f=100'; } >both.prs
	filter-runs --stack '^f$' both.prs | check-runs
}

@test "like tables of many benchmarks seldom fail, however few and uneven their repeats" {
	for seed in {1..20}; do
		awk -v seed="$seed" 'function pick() { return (state = state * 16807 % 2147483647) / 2147483647 }
			BEGIN { state = 7919 * seed; pick(); pick(); print "benchmark,run,repeat,time (ms)"
				for (b = 0; b < 20; b++) for (r = 0; r < 12; r++)
					printf "b%d,%s,%d,%f\n", b, r < 10 ? "old" : "new", r, 100 * (1 + (r < 10 ? 0.03 : 0.35) * (pick() - 0.5)) }' |
			parse-table | check-runs || [ $? -ne 2 ]
	done >outcomes
	same 20 "$(grep -cE '^(passed|undecided|FAILED)' outcomes)"
	[ "$(grep -c '^FAILED' outcomes)" -le 1 ]
}

@test "new code that costs more than its caller saved is the cause, not a move" {
	recorded old 'main;run=500' 'main;other;allocate=50' >both.prs
	recorded new 'main;run=400' 'main;run;create=60' 'main;run;create;allocate=140' 'main;other;allocate=50' >>both.prs
	same "create worse" "$(causes both.prs)"
}
