#!/usr/bin/env bats
# Tables of benchmarks, and profiles that are scaled to the time per operation.

load common

PACK=$DATA/bench/pack
GO='testing.(*B).launch;testing.(*B).runN'

# both RESULTS STACKS [PARSE-FOLDED-OPTION...]: a stream of one run with both.
both() {
	printf '%b' "$2" | parse-folded -r "${RUN:-a}" "${@:3}"
	printf '%b' "$1" | parse-bench -r "${RUN:-a}"
}

# rows: "BENCH:SYMBOL=VALUE" for each cell of the stream on standard input.
rows() {
	summarize -f json "$@" | jq -r '[.cells[] | select(.symbol != "[unknown]") | "\(.bench):\(.symbol)=\(.value * 1000 | round / 1000)"] | sort | join(" ")'
}

pack() {
	for run in old new; do
		parse-pprof -r $run "$PACK"/$run-?.pprof
		[ "$1" = profiles ] || parse-bench -r $run "$PACK/$run.txt"
	done | join-runs
}

@test "benchmarks are one table, with the geometric mean of those that every run has" {
	printf 'BenchmarkA 1 100 ns/op\nBenchmarkB 1 10000 ns/op\nBenchmarkGone 1 5 ns/op\nBenchmarkC 1 7 ns/op\n' >old
	printf 'BenchmarkA 1 200 ns/op\nBenchmarkB 1 80000 ns/op\nBenchmarkNew 1 9 ns/op\n--- FAIL: BenchmarkC\n' >new
	join-runs old new </dev/null | summarize -f markdown | tee page.md
	# shellcheck disable=SC2016
	same '| `BenchmarkA` | 100 ns | 200 ns | +100.0% |
| `BenchmarkB` | 10.0 us | 80.0 us | +700.0% |
| `BenchmarkGone` | 5 ns | NA |  |
| `BenchmarkC` | 7 ns | failed |  |
| `BenchmarkNew` | NA | 9 ns |  |
| geomean of 2 | 1.00 us | 4.00 us | +300.0% |' "$(grep -E '^\| (`|geomean)' page.md)"
	same 'BenchmarkC BenchmarkB (3 geomean' \
		"$(join-runs old new </dev/null | summarize --top 2 | awk '/^(Benchmark.  |\(|geomean)/ { print $1 }' | paste -sd' ')"
}

@test "each metric has its own table, of the benchmarks that have it" {
	parse-bench "$DATA/bench/cases/jmh-mixed-modes.csv" | summarize >page
	same 'throughput (ops/s) by benchmark; higher is better,io.Zip.pack,time by benchmark,io.Zip.open' \
		"$(grep -oE '.* by benchmark.*|^io[^ ]*' page | paste -sd,)"
}

@test "a change is shown only against the baseline" {
	printf 'BenchmarkA 1 1 ns/op\n' >a && printf 'BenchmarkB 1 1 ns/op\n' >b && printf 'BenchmarkB 1 2 ns/op\n' >c
	join-runs a b c </dev/null | summarize | grep -E '^BenchmarkB +NA +1 ns +2 ns$'
}

@test "profiles under a timed harness cannot be judged alone" {
	pack profiles >stream
	refuses parse-bench check-runs stream
}

@test "with the results, the total is the harness's and the rows are per operation" {
	pack results >stream
	run -1 check-runs stream
	[[ $output == *'9.05 ms to 18.0 ms'*BenchmarkPack*findMatch* ]]
	summarize -f json stream | holds '([.totals[].value | round] == [9048642, 17964124]) and
		([.cells[] | select(.symbol | endswith("findMatch")) | .value / 1e5 | round] == [72, 147])'
	summarize -m allocated -k total -f json stream | holds '[.cells[].value | . * 10 | round] == [518, 1098]'
}

@test "one profile is split among benchmarks by their functions, closures included" {
	both 'BenchmarkA-2 1 100 ns/op\nBenchmarkB-2 1 8 ns/op\n' \
		"$GO;p.BenchmarkA;f 30\n$GO;p.BenchmarkA;g 10\n$GO;p.BenchmarkB.func1;f 50\n$GO;p.BenchmarkB;p.BenchmarkA;h 50\ngc 20\n" >stream
	same 'BenchmarkA-2:f=75 BenchmarkA-2:g=25 BenchmarkB-2:f=4 BenchmarkB-2:h=4' "$(rows stream)"
	summarize stream | grep "1[23]% of the samples are under no benchmark's function"
}

@test "Google Benchmark's fixtures, JMH's stubs and libtest's functions are found" {
	local run='main;benchmark::internal::BenchmarkInstance::Run'
	same 'BM_Zero<char>:f=10 Pool/Take:g=20 main:h=30' "$(both \
		'Benchmark Time CPU Iterations\nBM_Zero<char> 10 ns 1 ns 9\nPool/Take 20 ns 1 ns 9\nmain 30 ns 1 ns 9\n' \
		"$run;ns::BM_Zero<char>;f 5\n$run;Pool_Take_Benchmark::BenchmarkCase;g 5\n$run;ns::main;h 5\n" | rows)"
	same 'Cart.price:f=10 Cart.tax:g=500' "$(both \
		'Benchmark Mode Cnt Score Error Units\nCart.price avgt 3 10.0 ± 1.0 ns/op\nCart.tax thrpt 3 2.0 ± 0.1 ops/us\n' \
		'run;shop/jmh_generated/Cart_price_jmhTest.price_avgt_jmhStub;f 5\nrun;shop/jmh_generated/Cart_tax_jmhTest.tax_thrpt_jmhStub;g 5\n' | rows)"
	same 'a::large:g=20 a::small:f=10' "$(both \
		'test a::small ... bench: 10 ns/iter (+/- 1)\ntest a::large ... bench: 20 ns/iter (+/- 1)\n' \
		'test::bench::benchmark;c::a::small;f 5\ntest::bench::benchmark;c::a::large;g 5\n' | rows)"
}

@test "a lone benchmark gets other threads' samples, but not the harness's statistics" {
	same 'sum:f=6 sum:worker=2' "$(both 'sum time: [7 ns 8 ns 9 ns]\n' \
		'criterion::analysis::common;criterion::bencher::Bencher<M>::iter;f 3\nworker 1\ncriterion::analysis::common;sort 9\n' | rows)"
}

@test "where the stacks do not settle whose a sample is, a note says so and nothing is guessed" {
	local two='BenchmarkA-2 1 100 ns/op\nBenchmarkB-2 1 8 ns/op\n'
	unsplit() {
		both "$2" "$3" | COLUMNS=300 summarize | tee page
		grep -F "no functions are shown for $1" page
		run ! grep 'time by module\|time by symbol' page
	}
	unsplit 'BenchmarkA/1-2, BenchmarkA/2-2: several benchmarks run the same function' \
		'BenchmarkA/1-2 1 1 ns/op\nBenchmarkA/2-2 1 2 ns/op\n' "$GO;p.BenchmarkA.func1;f 9\n"
	unsplit 'BenchmarkA-2, BenchmarkB-2: the stacks do not always show' "$two" "$GO;p.BenchmarkA 9\n$GO;p.BenchmarkB 9\n$GO;f 9\n"
	unsplit 'BenchmarkA-2, BenchmarkB-2: most samples are under no' "$two" "$GO;p.BenchmarkA 1\n$GO;p.BenchmarkB 1\nworker 9\n"
}

@test "a profile's label names its benchmark" {
	same 'BenchmarkA/2-2:f=2' "$(both 'BenchmarkA/1-2 1 1 ns/op\nBenchmarkA/2-2 1 2 ns/op\n' "$GO;p.BenchmarkA.func1;f 9\n" -B BenchmarkA/2 | rows)"
}

@test "a benchmark is scaled in all of its runs or in none" {
	{ RUN=old both 'BenchmarkA 1 5 ns/op\n' "$GO;f 9\n" && echo 'BenchmarkA 1 5 ns/op' | parse-bench -r new; } | join-runs >stream
	COLUMNS=300 summarize stream | grep 'BenchmarkA: only some of the runs have a profile'
	check-runs stream
}

@test "repeats share a profile's samples, and several profiles are pooled for one result" {
	both 'BenchmarkA 1 10 ns/op\nBenchmarkA 1 30 ns/op\n' "$GO;f 30\n$GO;g 10\n" | summarize -f json |
		holds '(.totals[0] | .value == 20 and .samples == 40) and .cells[0].value == 15'
	same 'BenchmarkA:f=6 BenchmarkA:g=2' "$({ echo "$GO;g 10" | parse-folded -r a && both 'BenchmarkA 1 8 ns/op\n' "$GO;f 30\n"; } | rows)"
}

@test "a profile of something else keeps a table of its own" {
	same 'profile:f=7' "$(both 'BenchmarkA 1 1 ns/op\nBenchmarkB 1 2 ns/op\n' 'main;f 7\n' | rows)"
	{ parse-pprof -r a "$ROOT/examples/data/heap.pprof" && echo 'BenchmarkA 1 5 ns/op' | parse-bench -r a; } |
		summarize -f json | holds '[.totals[] | [.bench, .unit]] | sort == [["BenchmarkA", "ns"], ["profile", "B"]]'
}
