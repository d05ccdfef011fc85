#!/usr/bin/env bats
load common

# counted RUN NAME=COUNT...: one profile of sampled counts.
counted() {
	printf '%s\n' "${@:2}" | tr '=' ' ' | parse-folded --unit samples --run "$1"
}

# Prints the rows, and "total", that got a verdict.
with_verdict() {
	{ check-runs --format json "${@:2}" || [ $? -eq 1 ]; } |
		jq -r --arg v "$1" '[.cells[], .totals[] | select(.verdict == $v) | .symbol // "total"] | join(" ")'
}

@test "single recordings are judged with an assumed noise, and say so" {
	counted old big=10000 small=100 rest=100000 >all.prs
	counted new big=12000 small=120 rest=100000 >>all.prs
	run -1 check-runs all.prs
	[[ $output == *"Single runs"*"a noise of 5% is assumed"*"big"*"+20.0%"*"worse"* ]]
	check-runs --assume-noise 10 all.prs
	same "big" "$(with_verdict worse --min-share 0 all.prs)"
	check-runs --threshold 25% all.prs
}

@test "an unsure row is listed, and fails only under --strict" {
	{ counted old f=1000 g=10000 && counted new f=1200 g=10000; } >all.prs
	check-runs all.prs | grep -E '^f .*unsure \(need [0-9]+\)'
	run -1 check-runs --strict all.prs
}

@test "dust is not tested; a new hot function is a regression; a faster one is not" {
	{ counted old f=1000000 dust=100 && counted new f=1000000 dust=4000; } | check-runs
	{ counted old f=1000 && counted new f=980 fresh=50; } >all.prs
	same "fresh" "$(with_verdict worse all.prs)"
	{ counted old f=10000 g=9000 && counted new f=5000 g=9000; } >all.prs
	check-runs all.prs
	same "f total" "$(with_verdict better all.prs)"
}

@test "a metric of which less is worse is judged that way" {
	{ echo $'function,gflops\nf,100' | parse-table --run old && echo $'function,gflops\nf,50' | parse-table --run new; } >all.prs
	run -1 check-runs all.prs
	check-runs --baseline new all.prs
}

@test "the default metric is time rather than coverage, which hides a run that is slower everywhere" {
	printf 'function,coverage (%%),time\nf,75,3\ng,25,1\n' >old.csv
	printf 'function,coverage (%%),time\nf,75,6\ng,25,2\n' >new.csv
	join-runs old.csv new.csv >all.prs
	same "f g total" "$(with_verdict worse all.prs)"
	check-runs --metric coverage all.prs
}

@test "a hot row that a partial baseline lacks is unsure" {
	printf 'function,time\nf,10\n' >old.csv
	printf 'function,time\nf,10\ng,1\n' >new.csv
	join-runs old.csv new.csv >all.prs
	check-runs all.prs | grep -E '^g .*partial baseline'
	run -1 check-runs --strict all.prs
	printf 'function,time\nf,10\ng,40\n' >new.csv
	refuses "80% of run 'new' could not be judged" check-runs < <(join-runs old.csv new.csv </dev/null)
}

@test "nothing to compare is an error" {
	counted old f=100 >old.prs
	refuses "nothing to compare" check-runs old.prs
	refuses "nothing to compare" check-runs < <(printf 'function,time\nf,1\n' | join-runs old.prs)
	refuses "no row in common" check-runs < <(join-runs <(printf 'function,time\nf,1\n') <(printf 'function,time\ng,1\n'))
}

# SciPy: Welch's interval at 98% on the logarithms, with 7.6 degrees of freedom.
@test "the interval and the deviation agree with SciPy" {
	for time in 100 103 98 101 99; do echo $'function,time\nf,'$time | parse-table --run old; done >all.prs
	for time in 110 115 108 112 113; do echo $'function,time\nf,'$time | parse-table --run new; done >>all.prs
	summarize --format json all.prs | holds '(.cells[0].deviation | near(1.9235384061671343)) and (.totals[1] |
		(.value | near(111.6)) and .verdict == "worse" and (.net_low - 0.0694333 | fabs) < 1e-5 and (.net_high - 0.1597453 | fabs) < 1e-5)'
}

@test "identical repeats do not make the noise less than the sampling error" {
	for _ in 1 2 3 4 5; do counted old f=20 g=1000 && counted new f=24 g=1000; done >all.prs
	same "" "$(with_verdict worse all.prs)"
}

@test "drift does not hide one function's change, and slower everywhere still shows" {
	repeats() {
		for speed in 85 100 115 92 108; do
			counted "$1" "a=$((speed * $2))" {b,c,d,e,f,g,h,i,j}"=$((speed * $3))"
		done
	}
	{ repeats old 1000 1000 && repeats new 1100 1000; } >all.prs
	same "a" "$(with_verdict worse all.prs)"
	{ repeats old 1000 1000 && repeats new 1300 1300; } >all.prs
	[[ $(with_verdict worse all.prs) == *total ]]
}

@test "a table of noise widens a row's threshold, and the total's" {
	for count in 80000 100000 120000; do counted old noisy=$count steady=50000; done | summarize --variation >noise.csv
	counted old noisy=100000 steady=50000 >old.prs
	counted new noisy=120000 steady=50000 | check-runs --noise noise.csv old.prs -
	counted new noisy=100000 steady=60000 >new.prs
	same "steady" "$(with_verdict worse --noise noise.csv old.prs new.prs)"
	refuses "no values" check-runs --noise <(printf 'function,time\nf,1\n') old.prs new.prs
}

@test "five real repeats against five name only the function that changed" {
	need_corpus
	for run in base same slow03 slow07; do parse-perf --run $run "$CORPUS/repeats/$run"-*.zst >$run.prs; done
	check-runs base.prs same.prs
	same stage03 "$(with_verdict worse base.prs slow03.prs)"
	run -1 check-runs base.prs slow03.prs
	[[ ${lines[0]} == "FAILED: stage03 is slower in slow03"* ]]
	run -0 check-runs base.prs slow07.prs
	[[ $output == *"1 smaller rise costs less than 1% of the whole"* ]]
	run -1 check-runs --min-cost 0.1 base.prs slow07.prs
	[[ ${lines[0]} == "FAILED: stage07 is slower in slow07"* ]]
	for packed in "$CORPUS"/repeats/same-*.zst; do
		zstdcat "$packed" | sed 's/ 100000 cpu-clock/ 130000 cpu-clock/' | parse-perf --run raised
	done >raised.prs
	[[ $(with_verdict worse base.prs raised.prs) == *total ]]
}

@test "of all 252 splits of ten like recordings, at most 3.5% raise an alarm" {
	need_corpus
	need_plain_build
	n=0
	for packed in "$CORPUS"/repeats/{base,same}-*.zst; do
		for run in 0 1; do parse-perf --run $run "$packed" >$n-$run.prs; done
		n=$((n + 1))
	done
	alarms=$(awk 'BEGIN { for (s = 0; s < 1024; s++) { files = ""; ones = 0
			for (i = 0; i < 10; i++) { bit = int(s / 2 ^ i) % 2; ones += bit; files = files " " i "-" bit ".prs" }
			if (ones == 5) print files } }' | { xargs -L 1 check-runs --baseline 0 || true; } |
		awk '/^FAILED/ { failed++ } /^(FAILED|passed|undecided)/ { all++ } END { print all == 252 ? failed + 0 : 999 }')
	echo "# alarms: $alarms of 252" >&3
	[ "$alarms" -le 8 ]
}

@test "of all 90 pairs of ten like single recordings, at most 3.5% raise an alarm" {
	need_corpus
	need_plain_build
	for packed in "$CORPUS"/repeats/{base,same}-*.zst; do parse-perf "$packed" >"${packed##*/}.prs"; done
	for old in *.prs; do
		for new in *.prs; do [ "$old" = "$new" ] || check-runs "$old" "$new" || true; done
	done >outcomes
	echo "# alarms: $(grep -c ^FAILED outcomes) of 90" >&3
	same 90 "$(grep -cE '^(FAILED|passed|undecided)' outcomes)"
	[ "$(grep -c ^FAILED outcomes)" -le 3 ]
}

@test "in simulations of unequal counts, unequal spreads and skew, at most 3.5% of trials raise an alarm" {
	need_plain_build
	simulate-gate --trials 400 | tee rates
	awk -F '\t' '$2 > 3.5 { exit 1 } END { exit NR < 12 }' rates
}

@test "with 5,000 simulated symbols, at most 3.5% of trials raise an alarm" {
	need_plain_build
	for ((trial = 1; trial <= 60; trial++)); do
		make-profile repeats --symbols 5000 --samples 2000000 --runs 2 --repeats 5 --seed $trial |
			check-runs --min-share 0 --min-cost 0 || [ $? -ne 2 ]
	done >outcomes
	[ "$(grep -c ^FAILED outcomes)" -le 2 ]
}
