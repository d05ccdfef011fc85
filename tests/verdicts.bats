#!/usr/bin/env bats
# What a verdict may say. The four properties are tried on seeded random runs.
load common

TRIALS=25

# repeats SEED RUN EDIT: five noisy repeats of a program with 16 functions under four callers.
# The seed fixes the program and, with the run's name, the noise. EDIT is awk that may change
# stack[i] and cost[i], and add more after n; pick() gives random numbers that the seed fixes.
repeats() {
	awk -v seed="$1" -v run="$2" '
		function pick() { return (state = state * 16807 % 2147483647) / 2147483647 }
		function normal() { return sqrt(-2 * log(pick())) * cos(6.283185 * pick()) }
		BEGIN {
			state = 7919 * seed; pick(); pick(); n = 16
			drift = 0.06 * pick()
			for (i = 1; i <= n; i++) { stack[i] = "main;part" i % 4 ";f" i; cost[i] = 3000 + 30000 * pick() ^ 2 }
			'"$3"'
			state = 104729 * seed + (run == "old"); pick(); pick()
			for (r = 1; r <= 5; r++) {
				speed = exp(drift * normal())
				for (i = 1; i <= n; i++)
					if (cost[i] > 0)
						printf "%s %d\n", stack[i], cost[i] * speed * (1 + 0.015 * normal()) >(run r ".folded")
			}
		}'
	parse-folded --unit samples --run "$2" "$2"?.folded
}

# judge SEED EDIT [OPTION...]: check-runs' JSON for the program against its edited self.
judge() {
	{ repeats "$1" old "" && repeats "$1" new "$2"; } >both.prs
	check-runs --format json --min-cost 0 "${@:3}" both.prs || [ $? -ne 2 ]
}

# counted RUN STACK=COUNT...
counted() {
	printf '%s\n' "${@:2}" | tr '=' ' ' | parse-folded --unit samples --run "$1"
}

verdicts() {
	{ check-runs --format json "$@" || [ $? -ne 2 ]; } |
		jq -r '[.findings[] | "\(.symbol | if . == "" then "total" else . end) \(.verdict)"] | sort | join(", ")'
}

@test "making functions faster makes no verdict worse" {
	for ((seed = 1; seed <= TRIALS; seed++)); do
		judge $seed 'part = pick(); gain = 0.03 + 0.4 * pick(); for (i = 1; i <= n; i++) if (pick() < part) cost[i] *= 1 - gain'
	done | holds 'length > 0 and all(.passed) and (map(.cells[].verdict) | index("better"))' -s
}

@test "a verdict never contradicts the change of the mean" {
	for ((seed = 1; seed <= TRIALS; seed++)); do
		judge $seed 'all = 0.85 + 0.35 * pick(); for (i = 1; i <= n; i++) cost[i] *= pick() < 0.7 ? all : 0.7 + 0.6 * pick()'
	done | holds '[.[] | .cells[], .totals[] | select(.verdict)] |
		(map(.verdict) | contains(["better", "same", "unsure", "worse"])) and
		all(.net_low >= -1 and if .change > 0.05 then .verdict | IN("same", "better") | not else .verdict != "worse" end)' -s
}

@test "a rename, inlining and a split are moved, and pass" {
	edits=(
		'stack[k] = "main;part" k % 4 ";fresh"'
		'stack[k] = "main;part" k % 4'
		'stack[++n] = stack[k] ";fresh"; cost[n] = cost[k] * 0.6; cost[k] *= 0.4'
		'stack[++n] = stack[k] "_a"; cost[n] = cost[k] / 3; stack[k] = stack[k] "_b"; cost[k] *= 2 / 3'
	)
	for ((seed = 1; seed <= TRIALS; seed++)); do
		judge $seed "k = 1 + $seed % n; ${edits[seed % 4]}" | jq --arg from "f$((1 + seed % 16))" '
			[.findings[] | select(.symbol | test("fresh|part|_[ab]"))] | length > 0 and
			all(.verdict == "moved" and .moved_from == $from)'
	done | holds 'length > 0 and all' -s
}

@test "the rest of a rise, and a slowdown elsewhere, are judged" {
	for ((seed = 1; seed <= TRIALS; seed++)); do
		judge $seed 'stack[1] = "main;part1;fresh"; cost[1] *= 1.5; stack[2] = "main;part2;renamed"; cost[3] *= 1.5'
	done | holds 'length > 0 and (map([.findings[] | select(.symbol | IN("fresh", "renamed", "f3")) | "\(.symbol) \(.verdict)"] | sort) |
		all(.[0] == "f3 worse" and (.[1] | IN("fresh worse", "fresh unsure")) and .[2] == "renamed moved") and
		(map(select(.[1] == "fresh worse")) | length) >= 23)' -s
}

@test "the gate does not pass when a partial run lacks much of the baseline" {
	for ((seed = 1; seed <= TRIALS; seed++)); do
		awk -v seed=$seed 'BEGIN { srand(seed); print "function,time" >"old.csv"; print "function,time" >"new.csv"
			for (i = 0; i < 9; i++) { t = 1 + int(100 * rand()); all += t; print "f" i "," t >"old.csv"
				if (i && rand() < 0.3) lost += t; else print "f" i "," t >"new.csv" }
			print (lost / all > 0.2 ? 2 : 0) }' >expected
		join-runs old.csv new.csv </dev/null >both.prs
		run "-$(<expected)" check-runs both.prs
	done
	join-runs "$DATA"/compare/{whole,lost-row}.csv </dev/null >both.prs
	refuses "83% of the baseline could not be judged, as not every run lists 'solve'" check-runs both.prs
	[ ! -s refused.out ]
}

@test "nor when benchmarks of the baseline were not run again" {
	for bench in a b; do echo 'f 1000' | parse-folded --bench $bench --run old; done >all.prs
	echo 'f 1000' | parse-folded --bench a --run new >>all.prs
	refuses "run 'new' has no result of benchmark 'b'" check-runs all.prs
}

# drifting RUN FACTOR: six functions change by the factor, and u1 and u2 stay.
drifting() {
	for speed in 88 100 112 94 106; do
		counted "$1" {a,b,c,d,e,f}"=$((speed * $2))" {u1,u2}"=$((speed * 1000))"
	done
}

@test "when most functions change, those that stayed are neither better nor worse" {
	{ drifting old 1000 && drifting new 860; } >faster.prs
	same "" "$(verdicts faster.prs)"
	{ drifting old 1000 && drifting new 1140; } | summarize --format json | holds '.cells | map(select(.verdict)) |
		length == 8 and all(.verdict | if . == "same" then false else IN("worse", "unsure") end)'
}

@test "identical code is a plain pass, however the machine drifted" {
	slower() { for speed in 92 108 121 99 115; do counted new {a,b,c,d,e,f,u1,u2}"=$((speed * 1000))"; done; }
	{ drifting old 1000 && drifting new 1000; } | check-runs >out
	[[ $(head -n 1 out) == "passed: new does not clearly differ from old: samples 800,000 to 800,000 (0.0%, "* ]]
	same 2 "$(wc -l <out)"
	{ drifting old 1000 && slower; } >all.prs
	same "total unsure" "$(verdicts all.prs)"
}

@test "a fall within the noise is no source, and leaves a new function unsure" {
	counted old 'main;work=3000' 'main;rest=2000' >all.prs
	counted new 'main;work=2900' 'main;work;helper=100' 'main;rest=2000' >>all.prs
	same "helper unsure" "$(verdicts all.prs)"
	check-runs --format json all.prs | holds '.findings[0].moved_from == null'
}

@test "no interval goes below -100%" {
	{ counted old f=2 g=100 && counted new g=100; } >all.prs
	check-runs --format json all.prs | holds '.cells[] | select(.symbol == "f" and .verdict) | .net_low == -1'
	{ cat all.prs all.prs | summarize; } | grep -E '^f .* -100.0% \(at most [-+][0-9]+%\)'
}

@test "a speed-up elsewhere in the call tree does not excuse a slowdown" {
	counted old 'main;read;parse=10000' 'main;write;emit=10000' 'main;write;gone=5000' >all.prs
	counted new 'main;read;parse=14000' 'main;write;emit=5000' >>all.prs
	same "parse worse" "$(verdicts all.prs)"
	{ counted old 'main;f=10000' 'main;g=10000' && counted new 'main;f=14000' 'main;g=6000'; } >all.prs
	same "f worse" "$(verdicts all.prs)"
}

@test "cost that shifts between the callees of one small caller has moved" {
	counted old 'main;sort;compare=1000' 'main;sort;strcmp=20000' 'main;rest=50000' >all.prs
	counted new 'main;sort;compare=3000' 'main;sort;strcmp=17000' 'main;rest=50000' >>all.prs
	same "compare moved" "$(verdicts all.prs)"
}

@test "without stacks, what vanished may account for a rise, but is not named as its source" {
	{ counted old caller=10000 callee=5000 && counted new caller=15000; } >all.prs
	same "caller unsure" "$(verdicts all.prs)"
	run -0 check-runs all.prs
	[[ $output == *"may be cost that only moved here"* && $output != *callee* ]]
}

@test "every view gives a move the same verdict" {
	counted old 'main;work=20000' 'main;named;leaf=9000' 'main;named=5000' >all.prs
	counted new 'main;work=12000' 'main;work;helper=8000' 'main;renamed;leaf=9000' 'main;renamed=5000' >>all.prs
	for view in "" "--by caller,symbol" "--by stack" "--metric inclusive" "--by stack --metric inclusive"; do
		# shellcheck disable=SC2086 # the options are words
		check-runs --format json $view all.prs | holds '.findings | length >= 2 and all(.verdict == "moved")'
	done
}

@test "--fail-on total fails on totals alone, and lists the rows that explain them" {
	{ counted old f=10000 g=90000 && counted new f=13000 g=90000; } >all.prs
	run -0 check-runs --fail-on total all.prs
	[[ $output == "passed: "*"+30.0%"*"Only totals can fail"* ]]
	run -1 check-runs --fail-on any all.prs
	{ counted old f=10000 g=90000 && counted new f=40000 g=90000; } >all.prs
	run -1 check-runs --fail-on total all.prs
	same "f worse, total worse" "$(verdicts --fail-on total all.prs)"
	refuses "expects any, total, causes" check-runs --fail-on rows all.prs
}

@test "findings name their call paths, and come in order of their cost" {
	counted old 'main;load;hash;cmp=1000' 'main;save;hash;cmp=1000' 'main;load;hash=1000' 'main;draw;fill=9000' 'main=50000' >all.prs
	counted new 'main;load;hash;cmp=8000' 'main;save;hash;cmp=4000' 'main;load;hash=1000' 'main;draw;fill=14000' 'main=50000' >>all.prs
	run -1 check-runs all.prs
	[[ $output == *"cmp "*"70% of the rise is under hash ← load ← main"*"30% of the rise is under hash ← save ← main"*"fill "* ]]
	{ check-runs --format json all.prs || true; } | holds '(.findings | map([.symbol, .group])) == [["", 1], ["cmp", 2], ["fill", 3]]
		and (.causes[0] | .symbol == "cmp" and .callers == "main;load;hash" and (.share | near(0.7)))'
	{ check-runs --format markdown all.prs || true; } | grep -F "under hash"
}

@test "on Lua, the slowed functions are named with their callers and lines, and a rename passes" {
	need_corpus
	for run in old new plain renamed; do parse-perf --run $run "$CORPUS/lua/$run"-?.txt.zst >$run.prs; done
	join-runs old.prs new.prs </dev/null >slower.prs
	same "getgeneric worse, internshrstr worse, luaH_get worse, luaO_tostring worse, luaV_concat.part.0 worse, total worse" \
		"$(verdicts slower.prs)"
	same "__memcmp_avx2_movbe worse, getgeneric worse, internshrstr worse, luaH_get worse, total worse" \
		"$(verdicts --by module,symbol slower.prs)"
	run -1 check-runs old.prs new.prs
	[[ $output == *"moved here from luaH_get in lua-old"* ]]
	run -1 check-runs slower.prs
	[[ $output == *luaV_concat*"through __memcmp_avx2_movbe"*getgeneric*"under luaH_next"* ]]
	parse-perf "$CORPUS"/lua/{old,new}-srcline.txt.zst | join-runs >lines.prs
	run -1 check-runs lines.prs
	[[ $output == *"ltable.c:762"* && $output == *"lstring.c:196"* ]]
	run -0 check-runs < <(join-runs plain.prs renamed.prs </dev/null)
	[[ $output == *"judged on CPU time"*'moved here from internshrstr'* ]]
}
