#!/usr/bin/env bats
# Why, where and when: the views by caller, stack, tree, part and time.
load common
load compose

# The samples of perf's text, as "TIME THREAD PERIOD ROOT;...;LEAF".
unfold() {
	awk 'BEGIN { RS = ""; FS = "\n" } { split($1, h, " "); stack = ""
		for (i = NF; i > 1; i--) { split($i, f, " "); sub(/\+0x.*/, "", f[2]); stack = stack (i < NF ? ";" : "") f[2] }
		sub(/:/, "", h[3]); print h[3], h[2], h[4], stack }' "$@"
}

# listed KEY-FIELDS OPTION...: the cells that are not 0, as sorted lines.
listed() {
	summarize --format json "${@:2}" | jq -r ".cells[] | select(.value > 0) | [$1, .value] | join(\" \")" | sort
}

sums() {
	awk "$1"' END { for (k in sum) printf "%s %.0f\n", k, sum[k] }' samples | sort
}

record() {
	make-profile perf --seed 4 --samples 600 --symbols 12 --threads 3 --depth 9 >text
	parse-perf text >a.prs
	unfold text >samples
}

# shellcheck disable=SC2016 # the programs are awk's
@test "callers and stacks equal sums made from the text, recursion included" {
	record
	grep -qE '(^|[ ;])([^ ;]+);(.*;)?\2(;|$)' samples
	same "$(sums '{ sum[$4] += $3 }')" "$(listed .stack --by stack a.prs)"
	same "$(sums '{ n = split($4, f, ";"); sum[(n > 1 ? f[n - 1] : "[unknown]") " " f[n]] += $3 }')" \
		"$(listed .caller,.symbol --by caller,symbol a.prs)"
	same "$(sums '{ n = split($4, f, ";"); delete seen
		for (i = 1; i <= n; i++) if (!seen[k = (i > 1 ? f[i - 1] : "[unknown]") " " f[i]]++) sum[k] += $3 }')" \
		"$(listed .caller,.symbol --by caller,symbol --metric inclusive a.prs)"
	same "$(sums '{ n = split($4, f, ";"); k = ""; for (i = 1; i <= n; i++) sum[k = k (i > 1 ? ";" : "") f[i]] += $3 }')" \
		"$(summarize --tree --min-share 0 --format json a.prs | jq -r '.cells[] | select(.metric == "inclusive") | "\(.stack) \(.value)"' | sort)"
}

@test "callers are callgrind's exact edges" {
	parse-callgrind "$DATA/callgrind/app.out" >a.prs
	same "$(export-runs -f jsonl a.prs | jq -rs 'map(select(.values.calls > 0)) | group_by([.stack[].symbol])[] |
		"\(.[0].stack | map(.symbol) | join(" ")) \(map(.values.calls) | add)"' | sort)" "$(listed .caller,.symbol --by caller,symbol a.prs)"
	refuses "record stacks with perf record -g" summarize --tree a.prs
}

@test "the tree folds callers that say the same, and leaves out dust" {
	printf '%s\n' 'start;init;main;solve;dot 6000' 'start;init;main;solve 1000' 'start;init;main;load 2990' 'start;init;main;dust 10' |
		parse-folded --run a >a.prs
	same "$(
		cat <<-'END'
			start > init > main     10,000  100.00%       0
			  solve                  7,000   70.00%   1,000
			    dot                  6,000   60.00%   6,000
			  load                   2,990   29.90%   2,990
		END
	)" "$(summarize --tree a.prs | grep %)"
	same 2 "$(summarize --tree --top 2 a.prs | grep -c %)"
	refuses "takes no --by" summarize --tree --by symbol a.prs
}

@test "in a comparison the tree opens the branches that changed, and inclusive rows skip mere callers" {
	printf '%s\n' 'start;main;big;a 50000' 'start;main;big;b 40000' 'start;main;small;mid;leaf 1000' 'start;main;other 3000' | parse-folded --run old >all.prs
	printf '%s\n' 'start;main;big;a 50000' 'start;main;big;b 40000' 'start;main;small;mid;leaf 9000' 'start;main;other 5000' | parse-folded --run new >>all.prs
	summarize --tree all.prs >out
	grep -F '  small > mid > leaf' out
	run ! grep big out
	summarize --metric inclusive --format json all.prs | holds '[.cells[] | select(.run == "new").symbol][:3] == ["main", "leaf", "other"]'
}

@test "--across gives each function's spread, with the costliest imbalance first" {
	for rank in 1 2 10; do
		{ sample -p 9000 '/a!even' && sample -p $((rank == 10 ? 3000 : 1000)) '/a!skewed'; } | parse-perf --run rank-$rank
	done >ranks.prs
	sample -p 400 '/a!rare' | parse-perf --run rank-3 >>ranks.prs
	join-runs --sum --run job ranks.prs </dev/null >job.prs
	summarize --across rank --format json job.prs | holds '.cells | map([.symbol, .min, .mean, .max, .slowest]) ==
		[["even", 0, 6750, 9000, "rank-1"], ["skewed", 0, 1250, 3000, "rank-10"], ["rare", 0, 100, 400, "rank-3"]] and .[2].imbalance == 4'
	same "rank-1 rank-2 rank-10 rank-3" "$(filter-runs --symbol even job.prs | listed_ranks)"
}

listed_ranks() {
	summarize --by rank --format json | jq -r '[.cells[].rank] | join(" ")'
}

@test "an idle rank counts toward the imbalance" {
	parse-perf "$DATA"/compare/idle-rank-* | join-runs --sum --run job | filter-runs --symbol write_output | summarize --by rank |
		grep -F 'imbalance 2.00 (max over mean of 4)'
}

@test "waiting in a parallel runtime does not pass for work" {
	{
		sample -t 1 -p 3000 '/a!loop._omp_fn.0' '/lib/libgomp.so.1!GOMP_parallel' '/a!main'
		sample -t 2 -p 1000 '/a!loop._omp_fn.0' '/lib/libgomp.so.1![unknown]'
		sample -t 2 -p 1500 '/lib/libgomp.so.1![unknown]' '/lib/libgomp.so.1![unknown]'
		sample -t 2 -p 500 '[kernel.kallsyms]!schedule!ffffffff81000000' '/lib/libc.so.6!sched_yield' '/lib/libgomp.so.1![unknown]'
	} | parse-perf >a.prs
	summarize --across thread --format json a.prs | holds '(.cells | map([.symbol, .value, .imbalance])) ==
		[["loop._omp_fn.0", 4000, 1.5], ["[OpenMP runtime]", 2000, 2]] and (.totals[0] | .imbalance == 1 and .work_imbalance == 1.5)'
	COLUMNS=300 summarize --by thread a.prs | grep -E 'imbalance 1.00.*33.3% is in the OpenMP or MPI runtime.*imbalance of 1.50'
}

@test "the spread of a total is that of what the total counts" {
	{
		sample -t 1 -n 30 '/a!f+0x0' '/a!main+0x40!2040'
		sample -t 2 -n 10 '/b!g+0x0!3000' '/a!f+0x80!1080' '/a!main+0x40!2040'
	} | parse-perf >a.prs
	summarize --by total --metric calls --across thread --format json a.prs | holds '.cells[0] | [.value, .min, .max] == [40, 10, 30]'
	summarize --tree --across thread --format json a.prs | holds '.totals | map(.imbalance) == [1.5, 1.5]'
}

@test "with repeats, the spread is the mean of theirs, whatever the thread ids" {
	for first in 10 20; do
		{ sample -t $first -p $((first * 30)) '/a!f' && sample -t $((first + 1)) -p 100 '/a!f'; } | parse-perf --run a
	done | summarize --across thread --format json | holds '.cells[0] | [.min, .mean, .max, .slowest] == [100, 275, 450, "20"]'
}

# timed SECONDS SYMBOL...: a sample of period 10 for each pair.
timed() {
	while (($#)); do
		printf 'app 7/%d %12.6f: 10 cpu-clock: \n\t1000 %s (/a)\n\n' $(($# / 2)) "$1" "$2"
		shift 2
	done
}

@test "intervals count from the first sample, and can be passed to filter-runs" {
	timed 50 f 50.099999 f 50.1 g 50.35 g 50.36 f | parse-perf >a.prs
	summarize --by time --step 100ms --format json a.prs | holds '.cells | map([.time, .value]) == [["0", 20], ["0.1", 10], ["0.2", 0], ["0.3", 20]]'
	summarize --by time --step 100ms a.prs >out
	grep -E '^/a +f .* █··▄$' out
	range=$(grep -oE '^0.3:[0-9.]+' out)
	same $'/a f 10\n/a g 10' "$(filter-runs --time "$range" a.prs | rows)"
	same "$(printf '%s\n' '0 f 20' '0.1 g 10' '0.3 f 10' '0.3 g 10')" "$(listed .time,.symbol --by time,symbol --step 0.1 a.prs)"
	summarize --by symbol,time --step 0.1 a.prs | grep -E '^g .* ·█·█$'
}

# shellcheck disable=SC2016 # the program is awk's
@test "the default step gives a screenful, and the same sums as naming it" {
	for length in 0.013 0.9 7 250; do
		awk -v length_s=$length 'BEGIN { srand(1); for (t = 0; t < length_s; t += rand() * length_s / 200)
			printf "app 7 %.6f: 10 cpu-clock: \n\t1000 f (/a)\n\n", 100 + t }' | parse-perf >a.prs
		summarize --by time --format json a.prs >default.json
		holds '.cells | length >= 10 and length <= 25' <default.json
		summarize --by time --step "$(jq -r '.cells[1].time' default.json)" --format json a.prs | cmp - default.json
	done
}

@test "--by process goes by process id" {
	timed 1 f 2 f 3 g | parse-perf >a.prs
	same "7 30" "$(listed .process --by process a.prs)"
	summarize --across process --format json a.prs | holds '.cells[0] | .max == 20 and .imbalance == 1'
}

@test "a key that the data lacks is an error that says how to record it" {
	profile a '/a!f=1'
	refuses "parse-perf --lines" summarize --by symbol,source a.prs
	refuses "use --by time" summarize --by window a.prs
	refuses "perf record -g" summarize --by caller,symbol a.prs
	refuses "join-runs --sum" summarize --across rank a.prs
	refuses "-F +pid" check-runs --by process a.prs
	refuses "times come with perf's samples" summarize --by time < <(echo 'f 1' | parse-folded)
	refuses "--step goes with --by time" summarize --step 1 a.prs
}

@test "a module's path is shortened before a column is dropped" {
	for run in a a b b; do sample -p 1000 '/usr/lib/x86_64-linux-gnu/libc.so.6!memcpy' | parse-perf --run $run; done >all.prs
	COLUMNS=120 summarize all.prs | grep -E '^module .*sd +share .*sd +share'
}

@test "a pipeline needs no temporary file" {
	record
	TMPDIR=/nonexistent summarize --tree < <(cat a.prs) >/dev/null
	same "$(summarize a.prs)" "$(TMPDIR=/nonexistent summarize < <(cat a.prs))"
}

@test "a chosen step gives the same intervals as the same step asked for, as a recording grows" {
	awk 'BEGIN { for (i = 0; i < 4000; i++)
		printf "app %d %.6f: %d cpu-clock:\n\t1 f%d+0x1 (/app)\n\t2 main+0x1 (/app)\n\n", i % 2, 1 + i * i / 5e5, 1 + i % 7, i % 5 }' |
		parse-perf >a.prs
	for metric in period,samples stack-changes; do
		same "$(listed .time,.symbol,.metric --by time,symbol --metric $metric --step 2 a.prs)" \
			"$(listed .time,.symbol,.metric --by time,symbol --metric $metric a.prs)"
	done
	same 16 "$(listed .time --by time a.prs | wc -l)"
}

@test "a user's function that only starts like one of MPI's is work" {
	printf '%s\n' '[a tid=1];main;opal_track 9' '[b tid=2];main;opal_track 5' '[b tid=2];main;opal_progress 4' |
		parse-folded >a.prs
	same $'[MPI runtime] 4\nopal_track 14' "$(LC_ALL=C listed .symbol --across thread a.prs)"
}
