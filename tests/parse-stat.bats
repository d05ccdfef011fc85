#!/usr/bin/env bats

load common

REPORT=$ROOT/examples/data/stat.txt

# totals [FILE]: an object with the total of each metric.
totals() {
	parse-stat "$@" | export-runs -f jsonl | jq 'select(.view == 0).values'
}

# report LINE...: as text, for one run of ./app.
report() {
	printf '%s\n' " Performance counter stats for '${SUBJECT:-./app}'${RUNS:-}:" '' "$@" '' '  1.500000000 seconds time elapsed'
}

# csv COUNT EVENT [RUNNING]
csv() {
	echo "$1,,$2,1000,${3:-100.00},,"
}

@test "each counter is a metric, with instructions first and the ratios worked out" {
	totals "$REPORT" | holds '(keys_unsorted[0] == "instructions") and . == {
		"instructions": 6000000000, "task-clock": 1250.4, "context-switches": 12, "page-faults": 2749,
		"cycles": 4000000000, "branches": 1200000000, "branch-misses": 18000000,
		"time-elapsed": 1.26048421, "user-time": 1.238, "system-time": 0.012,
		"instructions-per-cycle": 1.5, "branch-miss-rate": 1.5}'
	parse-stat "$REPORT" | summarize -f json -m task-clock | holds '.totals[0].unit == "ms"'
	{ csv 200 L1-dcache-loads:u && csv 5 L1-dcache-load-misses:u && csv 9 LLC-load-misses && csv 7 LLC-loads:k; } |
		totals | holds 'with_entries(select(.key | test("rate"))) == {"L1-dcache-load-miss-rate:u": 2.5}'
}

@test "what was not supported or not counted is missing, and is named" {
	parse-stat "$REPORT" 2>said | export-runs -f jsonl | holds '.values["LLC-loads"] == null'
	grep -q 'Not supported or not counted: LLC-loads' said
	{ csv a-1,5 cycles && csv 'b-2,<not counted>' cycles 0.00 && csv a-1,3 cs && csv b-2,0 cs; } | parse-stat |
		summarize -f json --by thread -m cycles | holds '[.cells[] | select(.thread == "2").value] | all(. == null)'
	refuses "none of the events was counted" parse-stat < <(csv '<not supported>' cycles)
}

@test "a multiplexed count is an estimate, and so is its ratio" {
	parse-stat "$REPORT" | summarize -f json -m cycles,instructions,instructions-per-cycle,branches |
		holds '[.totals[].estimated] == [true, true, true, false]'
	{ csv 5 cycles 49.90 && csv 6 branches; } | parse-stat | summarize -f json |
		holds '[.totals[].estimated] == [true, false]'
}

@test "numbers are read in any locale" {
	local style group point
	for style in ',|.' '.|,' ' |,' $'\u202f|,' $'\u00a0|,' $'\u2019|.' "'|." '|.'; do
		group=${style%|*} point=${style#*|}
		[[ $group != \\* ]] || continue # this locale cannot spell it
		report "1${group}250${point}40 msec task-clock  # 0${point}992 CPUs" "12${group}345${group}678      cycles  (50${point}00%)" |
			totals | holds '[.["task-clock"], .cycles] == [1250.4, 12345678]'
	done
	report '1,23,45,678      cycles' | totals | holds '.cycles == 12345678'
	totals <<<'250,10,msec,task-clock,3,92%,250100000,100,00,0,990,CPUs utilized' |
		holds '. == {"task-clock": 250.1, "task-clock-spread": 3.92}'
}

@test "-x takes the usual separators, and an event may hold commas" {
	for separator in ';' '|' $'\t'; do
		same "$(totals "$DATA/stat/cores.csv")" "$(tr , "$separator" <"$DATA/stat/cores.csv" | totals)"
	done
	csv 50 cpu/event=0x3c,umask=1/u | totals | holds '. == {"event=0x3c:umask=1:u": 50}'
}

@test "units, cgroups and the layouts of older versions are told apart" {
	report '   5.25 Joules power/energy-pkg/' '   7      cycles                    web  [50.00%]' \
		'   8 cpu-cycles    #  1 GHz  (scaled from 66.00%)' '   2.500000      task-clock (msec)   # 1 CPUs' | totals |
		holds 'del(.["time-elapsed"]) == {"power:energy-pkg": 5.25, "cycles@web": 7, "cycles": 8, "task-clock": 2.5}'
	csv 2500000 task-clock | parse-stat | summarize -f json | holds '.totals[0].unit == "ns"'
}

@test "-r keeps each spread, which does not add up" {
	totals "$DATA/stat/repeated.txt" | holds '[.["task-clock", "task-clock-spread", "time-elapsed", "time-elapsed-spread"]] ==
		[64.29, 14.77, 0.07532, 12.62]'
	totals "$DATA/stat/repeated.csv" | holds '[.["page-faults", "page-faults-spread"]] == [92, 0.72]'
}

@test "threads add up to the total, and each has its own ratio" {
	report ' Web Content-11   300      instructions' ' 7z-x-12   100      instructions' \
		' Web Content-11   100      cycles' ' 7z-x-12   100      cycles' | parse-stat >threads.prs
	summarize -f json -m instructions,instructions-per-cycle threads.prs | holds '[.totals[].value] == [400, 2]'
	summarize -f json -m instructions-per-cycle --by thread,comm threads.prs |
		holds '[.cells[] | [.thread, .comm, .value]] == [["11", "Web Content", 3], ["12", "7z-x", 1]]'
}

@test "CPUs, cores and intervals are keys" {
	parse-stat "$DATA/stat/cores.txt" | summarize -f json -m task-clock --by window |
		holds '[.cells[] | [.window, (.value * 100 | round)]] | sort == [["1", 10068], ["2", 2301]]'
	parse-stat "$DATA/stat/cpus.txt" | summarize -f json -m page-faults --by cpu |
		holds '[.cells[] | [.cpu, .value]] == [["1", 76], ["0", 5]]'
	parse-stat "$DATA/stat/cores.txt" | summarize -f json -m task-clock --by cpu,window |
		holds '[.cells[] | select(.cpu == "S0-D0-C1") | [.window, .value]] == [["1", 50.35], ["2", 11.5]]'
	totals "$DATA/stat/cpus.csv" | holds '.["page-faults"] == 83'
	totals "$DATA/stat/cpus.json" | holds '(.["task-clock"] | near(123.546056)) and (.["time-elapsed"] | near(0.061635276))'
}

@test "the summary after intervals is not counted again" {
	totals "$DATA/stat/summary.txt" | holds '.["page-faults"] == 90'
	totals "$DATA/stat/summary.csv" | holds '.["page-faults"] == 91'
}

@test "kinds of core are one event, without counting a task's time twice" {
	local lines=('1,000      cpu_atom/instructions/  (10.00%)' '6,000      cpu_core/instructions/  (90.00%)'
		'<not counted>      cpu_atom/cycles/u  (0.00%)' '2,000      cpu_core/cycles/u'
		'TopdownL1 (cpu_core)    #  0.4 %  tma_backend_bound' '#  37.6 %  tma_retiring  (9.00%)')
	report "${lines[@]}" | parse-stat | summarize -f json -m instructions,cycles:u |
		holds '[.totals[] | [.value, .estimated]] == [[5500, true], [2000, false]]'
	SUBJECT='system wide' report "${lines[@]}" | totals | holds '.instructions == 7000'
}

@test "runs in one file are repeats, but an event in two groups counts once" {
	{ report '100      cycles' && echo 'output: 12 things' && report '200      cycles'; } >text
	{ csv 100 cycles && csv 1 cs && csv 101 cycles && csv 200 cycles && csv 1 cs && csv 202 cycles; } >fields
	{ csv 0.500000000,100 cycles && csv 0.400000000,200 cycles; } >intervals
	for file in text fields intervals; do
		parse-stat "$file" | summarize -f json -m cycles | holds '.totals | map([.value, .repeats]) == [[150, 2]]'
	done
}

@test "repeats of other commands, or in other folders, stay apart" {
	{ report '100      cycles' && SUBJECT='./app -x' report '200      cycles'; } | parse-stat |
		summarize -f json -m cycles | holds '[.totals[] | [.bench, .value]] == [["./app", 100], ["./app -x", 200]]'
	mkdir old new
	{ csv 1 cycles && csv 3 cycles; } | tee old/stat.csv >new/stat.csv
	parse-stat {old,new}/stat.csv | summarize -f json | holds '[.totals[].repeats] == [2, 2]'
}

# runs INSTRUCTIONS MILLISECONDS: five repeats.
runs() {
	local i
	for i in 1 2 3 4 5; do
		echo "$2$i.00,msec,task-clock,1000,100.00,," && csv "$1$i" instructions
	done
}

@test "repeats gate on instructions and time, or on the metric that is named" {
	runs 100000 10 >old && runs 100000 20 >noisy && runs 110000 10 >slower
	parse-stat old noisy | check-runs -m instructions
	run -1 check-runs < <(parse-stat old noisy)
	[[ $output == *"CPU time 103 ms to 203 ms"* ]]
	run -1 check-runs < <(parse-stat old slower)
	[[ $output == *instructions* ]]
}

@test "output that is cut or garbled is refused" {
	refuses "standard input:9: the report is cut off" parse-stat < <(head -n 9 "$REPORT")
	refuses ":2: expected a count and an event, found '12,,instr'" parse-stat < <(csv 5 cycles && echo 12,,instr)
	refuses ":3: expected a count and an event" parse-stat < <(report '12x4      cycles')
	refuses ":2: expected a count and an event" parse-stat < <(csv CPU0,5 cycles && csv CPU1,NaN cycles)
	refuses "fewer counters" parse-stat < <(runs 1 1 | head -n 9)
	refuses "found no counters" parse-stat <<<'hello'
}

@test "a live run of perf stat gives the figures that it printed" {
	need_program perf
	perf stat -x, -o live.csv -e page-faults true || skip "perf cannot count here"
	totals live.csv | holds "[.[]] == [$(grep page-faults live.csv | cut -d, -f1)]"
}

@test "ARM's kinds of core are one metric, as Intel's are" {
	report '100  armv8_cortex_a53/cycles/  (20.00%)' '200  armv8_cortex_a72/cycles/  (80.00%)' \
		'50  apple_icestorm_pmu/instructions/u  (20.00%)' '400  apple_firestorm_pmu/instructions/u  (80.00%)' |
		totals | holds '.cycles == 180 and ."instructions:u" == 330'
}

@test "an event that is counted for each core has no number of CPUs before it" {
	SUBJECT='system wide' report 'CPU0  1,000  instructions' 'S0-D0-C0  2,000,000  cpu/cycles,percore=1/' \
		'S0-D0-C1  3000000  cpu/cycles,percore=1/' | totals | holds '."cycles:percore=1" == 5000000'
	printf '%s\n' 'S0-D0-C0,20,,cpu/cycles,percore=1/,100,100.00,,' 'S0-D0-C1,30,,cpu/cycles,percore=1/,100,100.00,,' |
		totals | holds '."cycles:percore=1" == 50'
	report 'S0-D0-C0  2  n/a  cycles' | refuses "expected a count and an event" parse-stat
	echo 'S0-D0-C0,2,n/a,msec,task-clock,100,100.00,,' | refuses "expected a count and an event" parse-stat
}

@test "a cgroup's name may start with a digit" {
	local rest
	for rest in '5000,100.00,,' '5000,100,00,12,345,K/sec' '1.50%,5000,100.00'; do
		printf '%s\n' "1,,cycles,123,$rest" "2,,cycles,0.slice,$rest" "3,,cycles,7f3a,$rest" "4,,cycles,$rest" |
			totals | holds '[."cycles@123", ."cycles@0.slice", ."cycles@7f3a", .cycles] == [1, 2, 3, 4]'
	done
}
