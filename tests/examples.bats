#!/usr/bin/env bats
load common

EXAMPLES=(calls compilers gate history ranks)

# copy FOLDER: the examples as they are kept, without what a user has built in them.
copy() {
	mkdir -p "$1"
	tar -C "$ROOT/examples" --exclude=build -c common.mk "${EXAMPLES[@]}" | tar -C "$1" -x
}

# sabotage PROGRAM...: puts in ./broken a stand-in for each, which writes a little and fails.
sabotage() {
	local program
	rm -rf broken && mkdir broken
	for program; do
		printf '#!/bin/sh\necho partial\nexit 2\n' >"broken/$program"
		chmod +x "broken/$program"
	done
}

# period FUNCTION FILE...: the function's summed period in recordings without stacks.
period() {
	zstdcat "${@:2}" | awk -v name="^$1[.+]" '$7 ~ name { sum += $4 } END { printf "%.0f\n", sum }'
}

# same_under VARIABLE=VALUE...: that environment changes no byte of any output.
same_under() {
	copy one && copy other/place
	for example in "${EXAMPLES[@]}"; do
		LC_ALL=C TZ=UTC0 make -C "one/$example"
		env "$@" make -C "other/place/$example"
	done
	diff -r one other/place
}

need_perf() {
	need_program perf
	perf record -q -N -e cpu-clock:u -o probe.data true || skip "perf cannot record here"
}

# records EXAMPLE [VARIABLE=VALUE...]: after `make record`, make rebuilds from the new recordings.
records() {
	need_plain_build
	copy .
	make -C "$@"
	make -C "$@" record
	rm -r "$1/data"
	make -C "$@"
	make -C "$@" --question
	for stream in "$1"/build/{joined,job}.prs; do
		[ ! -e "$stream" ] || summarize --format json "$stream"
	done | holds '(.profiles | length > 0) and all(.totals[]; .value > 0)'
}

@test "an example needs no profiler or compiler, and writes only into build/" {
	copy kept && copy used
	sabotage perf valgrind cc gcc clang mpicc mpirun zstd zstdcat
	for example in "${EXAMPLES[@]}"; do
		PATH=$PWD/broken:$PATH make -C "used/$example"
	done
	diff -r --exclude=build kept used
	for example in "${EXAMPLES[@]}"; do
		make -C "used/$example" clean
	done
	diff -r kept used
}

@test "a second make does nothing" {
	copy .
	for example in "${EXAMPLES[@]}"; do
		make -C "$example"
		make -C "$example" --question
	done
}

@test "a failed step leaves no target behind" {
	for step in {calls,compilers,gate,ranks}:{parse-perf,join-runs,summarize} \
		calls:parse-callgrind gate:check-runs history:{join-runs,trend-runs}; do
		copy "$step"
		sabotage "${step#*:}"
		ln -sfn "$step/${step%:*}" example
		PATH=$PWD/broken:$PATH run -2 make -C example --keep-going
		run -1 grep -rlx partial example/build
	done
}

@test "a cut recording stops the analysis, and is named" {
	copy .
	truncate -s -20 ranks/data/rank-2.txt.zst
	run -2 make -C ranks --keep-going --silent
	[[ $output == *"parse-perf: data/rank-2.txt.zst"* ]]
	same "$(printf 'rank-%s.prs\n' 0 1 3)" "$(ls ranks/build)"
}

@test "outputs are the same bytes in any folder, time zone, terminal and order of work" {
	same_under LC_ALL=C.UTF-8 TZ=NPT-5:45 COLUMNS=60 MAKEFLAGS=-j4
}

@test "outputs are the same bytes in a locale with a decimal comma" {
	need_plain_build # glibc's newlocale leaks its copy of LOCPATH
	localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip "cannot build a German locale"
	same_under LOCPATH="$PWD" LC_ALL=de_DE.UTF-8
}

@test "calls: each program's estimate stands beside the calls that its source makes" {
	copy . && make -C calls
	# shellcheck disable=SC2016
	holds 'def cell(b; m; r): .cells[] | select(.bench == b and (.module | test(m)) and .run == r);
		(cell("packets"; "libz"; "exact").value - 2 * 50000 | . >= 0 and . < 10) and
		(cell("packets"; "libz"; "sampled") | .share_low < 2 / 3 and 2 / 3 < .share_high) and
		(cell("orbit"; "libm"; "exact").share as $exact |
			cell("orbit"; "libm"; "sampled") | .share_low < $exact and $exact < .share_high) and
		[.agreement[].bench] == ["orbit", "packets", "words"]' <calls/build/report.json
	grep -q 'overview of all benchmarks' calls/build/report.txt
}

@test "compilers: a function and its clone share a row, with the mean of each compiler's repeats" {
	copy . && make -C compilers
	for cc in gcc clang; do
		same $(($(period blur compilers/data/"$cc"-*) / 5)) \
			"$(awk -F , -v cc="$cc" '$2 ~ /^blur/ && $3 == cc { print $5 }' compilers/build/report.csv)"
	done
	grep -q 'blur.* better' compilers/build/report.txt
}

@test "gate: the check fails on the slower function alone, and passes without it" {
	copy .
	run -2 make -C gate check
	[[ $output == *"FAILED: lookup"* ]]
	grep -q 'lookup.* 22.5 ms | 39.7 ms | +17.2 ms | +76.4%.*worse' gate/build/comment.md
	grep -q '^,\[\.\] lookup[^,]*,11\.439' gate/build/noise.csv
	for n in 1 2 3 4 5; do
		cp "gate/data/old-$n.txt.zst" "gate/data/new-$n.txt.zst"
	done
	make -C gate clean
	make -C gate check
}

@test "history: the two slower functions are named with their revisions, and the rename is not" {
	copy . && make -C history
	holds '[.changes[] | [(.symbol // "total" | sub("[.].*"; "")), .run, .verdict]] ==
		[["total", "r14", "worse"], ["checksum", "r14", "worse"], ["dither", "r22", "worse"]] and
		(.changes[1].change - 0.3 | fabs < 0.02) and (.changes[2].change - 0.1 | fabs < 0.02) and
		[.moves[] | [.run, .renamed]] == [["r08", true]]' <history/build/report.json
	same "$(trend-runs history/data/*.prs)" "$(trend-runs "$ROOT/examples/data/history.prs.zst")"
}

@test "ranks: the function with three times the work on one rank is the first row" {
	copy . && make -C ranks -j4
	local samples
	samples=$(zstdcat ranks/data/rank-3.* | grep -A1 cpu-clock | grep -c ' move_particles+')
	holds '(.cells[0] | .symbol == "move_particles" and .slowest == "rank-3" and
		.max == '"$samples"' * 500000 and (.max / .min - 3 | fabs < 0.2)) and
		any(.cells[]; .symbol == "[MPI runtime]")' <ranks/build/imbalance.json
	grep -q 'max over mean of 4' ranks/build/ranks.txt
}

@test "ranks: the tasks of the job array leave nothing to parse" {
	copy . && cd ranks
	for task in $(seq 0 "$(sed -n 's/^#SBATCH --array=0-//p' parse.sbatch)"); do
		SLURM_ARRAY_TASK_ID=$task sh parse.sbatch
	done
	sabotage parse-perf
	PATH=$PWD/broken:$PATH make
}

@test "a failed recording leaves the last whole set in use" {
	copy .
	mkdir history/build && mv history/data history/build/data
	make -C history
	sabotage perf
	PATH=$PWD/broken:$PATH run -2 make -C history record
	diff -r "$ROOT/examples/history/data" history/build/data
	make -C history --question
}

@test "calls: make reads what make record recorded" {
	need_perf && need_program valgrind
	records calls PROGRAMS=packets ROUNDS=5
}

@test "compilers: make reads what make record recorded" {
	need_perf && need_program gcc && need_program clang
	records compilers REPEATS=1
}

@test "gate: make reads what make record recorded" {
	need_perf
	records gate REPEATS='1 2'
}

@test "history: make reads what make record recorded" {
	need_perf
	records history REVISIONS='01 02 03 04' CFLAGS='-O2 -DFRAMES=50'
}

@test "ranks: make reads what make record recorded" {
	need_perf && need_program mpicc && need_program mpirun
	if [[ $(mpirun --version) == *HYDRA* ]]; then
		records ranks RANKS='0 1' LAUNCH='mpirun -n 2' RANK_VARIABLE=PMI_RANK
	else
		[ "$EUID" -ne 0 ] || skip "Open MPI's mpirun is not for root"
		records ranks RANKS='0 1'
	fi
}
