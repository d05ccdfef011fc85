#!/usr/bin/env bats

load common

REAL=$DATA/bench
CASES=$DATA/bench/cases

# mains FILE [OPTION...]: a line for each benchmark with a time or a JMH throughput, in ns or ops/s.
mains() {
	parse-bench "$@" | summarize -f json | jq -r '{ns: 1, us: 1e3, ms: 1e6, s: 1e9, "ops/s": 1} as $factors |
		.cells[] | select(.value != null and (.metric == "time" or .unit == "ops/s" and .metric == "throughput")) |
		"\(.bench)=\(.value * $factors[.unit] * 1000 | round / 1000) x\(.repeats // 1)"'
}

# cell FILE BENCH METRIC FILTER [OPTION...]: the filter holds for that cell.
cell() {
	parse-bench "$1" "${@:5}" | summarize -f json |
		holds "first(.cells[] | select(.bench == \$b and .metric == \$m)) | $4" --arg b "$2" --arg m "$3"
}

# failures FILE
failures() {
	parse-bench "$@" | COLUMNS=300 summarize | sed -n 's/ failed in [^:]*:/:/p'
}

# gate STATUS OLD NEW [OPTION...]
gate() {
	local status=0
	join-runs "old=$2" "new=$3" </dev/null | check-runs "${@:4}" >gate.txt 2>&1 || status=$?
	cat gate.txt
	[ "$status" -eq "$1" ]
}

@test "Go's lines are repeats, also when a benchmark prints or two packages share a name" {
	same 'BenchmarkCopy/size=64-2=118.725 x2
BenchmarkCopy/size=4096-2=3896.5 x2
BenchmarkOwnUnits-2=26.835 x2
BenchmarkTalks-2 pkg=example.org/demo/ring=53.35 x2
BenchmarkTalks-2 pkg=example.org/demo/text=233.95 x2' "$(mains "$REAL/go.txt")"
	cell "$REAL/go.txt" BenchmarkCopy/size=64-2 allocated '.value == 64 and .unit == "B"'
	cell "$REAL/go.txt" BenchmarkOwnUnits-2 p99-ns '.value == 1500 and .unit == "ns"'
	same $'BenchmarkPush-8=131 x1\nBenchmarkPop-8=97.5 x1' "$(mains "$CASES/go-bench.txt")"
}

@test "Go's failures are named with their cause, and a skipped benchmark is left out" {
	local broken='BenchmarkUpload-2: b_test.go:9: no route
BenchmarkLate-2: b_test.go:12: full
BenchmarkTree/bad-2: b_test.go:21: wrong sum'
	same "$broken"$'\nexample.org/demo/crash: the package failed' "$(failures "$REAL/go-failed.txt")"
	same "$broken" "$(failures "$REAL/go-verbose.txt")"
	printf 'BenchmarkA-2 1 5 ns/op\nBenchmarkB-2 \tpanic: nil map\n\nFAIL\tp\t1s\nFAIL\tq [build failed]\n' >panic
	same $'BenchmarkB-2: panic: nil map\nq: [build failed]' "$(failures panic)"
}

@test "a setting tells benchmarks apart, unless it is ignored or names the runs" {
	printf 'note: a\nBenchmarkX 1 10 ns/op\nBenchmark results, later:\nnote: b\nBenchmarkX 1 30 ns/op\n' >notes
	same $'BenchmarkX note=a=10 x1\nBenchmarkX note=b=30 x1' "$(mains notes)"
	same 'BenchmarkX=20 x2' "$(mains notes --ignore note)"
	parse-bench --run-key note notes | summarize -f json | holds '[.cells[] | [.run, .change]] == [["a", null], ["b", 2]]'
	parse-bench --run-key command "$REAL/hyperfine.json" | summarize -f json |
		holds '.cells[1] | .run == "sleep 0.02" and .verdict == "worse"'
	refuses "no benchmark has a setting 'cpu'" parse-bench --run-key cpu notes
}

@test "a unit's direction comes from its name, a Unit line or an option, and is otherwise unknown" {
	verdicts() {
		printf '%b' "$1"'note: a\nBenchmarkX 1 10 hits/op 10 p9-ns 10 rows/s\nnote: b\nBenchmarkX 1 20 hits/op 20 p9-ns 20 rows/s\n' |
			sed '/^Bench/p' | parse-bench --run-key note "${@:2}" | summarize -f json |
			jq -r '[.cells[] | select(.run == "b") | .verdict] | join(",")'
	}
	same ,worse,better "$(verdicts '')"
	same better,worse,better "$(verdicts 'Unit hits/op better=higher\n')"
	same worse,better,better "$(verdicts '' --lower-is-better hits/op --higher-is-better p9-ns)"
}

@test "Google Benchmark's repetitions are repeats in each form, and its statistics are dropped" {
	local file
	for file in google.json google.txt; do
		same 'BM_Fill/64 x3,BM_Fill/65536 x3,BM_Zero<char, 4> x3,BM_Sort x3,BM_Count x3' \
			"$(mains "$REAL/$file" | sed 's/=[^ ]*//' | paste -sd,)"
		cell "$REAL/$file" BM_Fill/65536 time '.value | round == 41150'
		cell "$REAL/$file" BM_Fill/65536 throughput '.value / 1e5 | round == 15926'
		cell "$REAL/$file" BM_Count misses '.value == 1500'
	done
	cell "$REAL/google.csv" BM_Fill/65536 time '(.value | round == 21605) and .repeats == 3'
	for file in google.{json,txt,csv} google-means.txt; do
		same 'BM_Upload: no route' "$(failures "$REAL/$file")"
	done
}

@test "Google Benchmark's means stand in for repetitions that are not listed" {
	same 'BM_Fill/64=41 x3
BM_Fill/65536=40972 x3
BM_Zero<char, 4>=0.312 x3
BM_Sort=1040000 x3
BM_Count=0.353 x3' "$(mains "$REAL/google-means.txt")"
	cell "$CASES/gbench-comma-names.txt" 'BM_Zero<char, 4>' time '.value == 77 and (.deviation | near(1.5))'
	same $'BM_Fill/8=480 x3\nBM_Fill/64=3900 x3\nBM_Zero<char, 4>=77 x3' "$(mains "$CASES/gbench-comma-names.txt")"
}

@test "in Google Benchmark's console, labels and fits are no results, and BM_mean is a benchmark" {
	same $'BM_Copy/64=41 x1\nBM_Copy/4096=380 x1\nBM_Move=9 x1' "$(mains "$CASES/gbench-label.txt")"
	same $'BM_Find/64=130 x1\nBM_Find/512=1020 x1' "$(mains "$CASES/gbench-bigo.txt")"
	same 'BM_Mix=502 x3' "$(mains "$CASES/gbench-repeats-hint.txt")"
	printf '%s\n' 'Benchmark Time CPU Iterations' 'BM_mean 5 ns 5 ns 900' 'BM_median 7 ns 7 ns 800' \
		'BM_stddev 9 ns 9 ns 700 1.5GB/s 2k items/s' "BM_Disk SKIPPED: 'none'" >statistics
	same $'BM_mean=5 x1\nBM_median=7 x1\nBM_stddev=9 x1' "$(mains statistics)"
	cell statistics BM_stddev throughput '.value == 1.5 * 1024 * 1024 * 1024'
}

@test "JMH's JSON and text agree on parameters, modes, errors and profilers' rows" {
	same 'Cart.tax mode=thrpt=17302000 x3
Cart.price/kind=gift card/size=10=87.528 x3
Cart.price/kind=gift card/size=1000=9360.212 x3
Cart.tax mode=avgt=54 x3
Cart.ship=20160000 x9' "$(mains "$REAL/jmh.log")"
	# The text has only the error at 99.9%, from which the deviation of the JSON's iterations follows.
	cell "$REAL/jmh.log" 'Cart.price/kind=gift card/size=1000' time '.deviation | round == 3518'
	cell "$REAL/jmh.json" 'shop.Cart.price/kind=gift card/size=1000' time '(.deviation | round == 3518) and .repeats == 3'
	cell "$REAL/jmh.json" 'shop.Cart.price/kind=gift card/size=10' gc.alloc.rate.norm '(.value | round == 96) and .unit == "B"'
	cell "$REAL/jmh.log" Cart.ship p0.99 '.value == 20.185'
	failures "$REAL/jmh.log" >failed
	grep -x 'Cart.pay: java.lang.IllegalStateException: declined' failed
	grep '^Cart.tiny: its score is too small' failed
}

@test "JMH's commas are decimal, and its odd rows are no benchmarks" {
	mains "$REAL/jmh-de.csv" | grep -x 'shop.Cart.price/kind=gift card/size=10=86.173 x3'
	same $'Set.add=212.48 x3\nSet.has=148.915 x3' "$(mains "$CASES/jmh-comma-hint.txt")"
	same $'Sort.quick/size=100=2100 x5\nSort.quick/size=10000=480500 x5' "$(mains "$CASES/jmh-params.txt")"
	same 'Draw.disc=4000000 x5' "$(mains "$CASES/jmh-approx.txt")"
	same 'Hash.mix/bytes=32=18.3 x5' "$(mains "$CASES/jmh-nan.txt")"
	same "$(mains "$CASES/jmh-params.txt")" "$(sed 's/^/[info] /; s/±/?/' "$CASES/jmh-params.txt" | mains -)"
}

@test "each of JMH's modes has its own direction" {
	same $'io.Zip.pack=420 x5\nio.Zip.open=3200000 x5' "$(mains "$CASES/jmh-mixed-modes.csv")"
	sed 's/420.0/840.0/; s/3.2,/1.6,/' "$CASES/jmh-mixed-modes.csv" >faster.csv
	gate 0 "$CASES/jmh-mixed-modes.csv" faster.csv
	gate 1 faster.csv "$CASES/jmh-mixed-modes.csv"
	grep io.Zip.pack gate.txt
	grep io.Zip.open gate.txt
}

@test "hyperfine's four forms agree, and a command that failed has no time" {
	same $'sleep 0.01=11629372.75 x4\nsleep 0.02=21559148 x4' "$(mains "$REAL/hyperfine.json")"
	same $'sleep 0.01=11629372.75 x1\nsleep 0.02=21559148 x1' "$(mains "$REAL/hyperfine.csv")"
	same $'sleep 0.01=11600000 x1\nsleep 0.02=21600000 x1' "$(mains "$REAL/hyperfine.md")"
	same $'sleep 0.01=11600000 x4\nsleep 0.02=21600000 x4' "$(mains "$REAL/hyperfine.txt")"
	same './tidy a.txt=210000000 x3' "$(mains "$CASES/bench-json.json")"
	same 'false: exit status 1' "$(failures "$REAL/hyperfine-failed.json")"
	cell "$REAL/hyperfine-failed.json" false time '.value > 0' --ignore-exit-status
}

@test "a Markdown table ends before the next, and its section tells equal commands apart" {
	{ echo '# small' && cat "$REAL/hyperfine.md" && printf '\n|a|b|\n|-|-|\n|x|y|\n## large\n' && cat "$REAL/hyperfine.md"; } >page.md
	same 'sleep 0.01 section=small,sleep 0.02 section=small,sleep 0.01 section=large,sleep 0.02 section=large' \
		"$(mains page.md | sed 's/=[0-9]* x1//' | paste -sd,)"
}

@test "pytest-benchmark's rounds, statistics, CSV and console agree" {
	local file
	for file in pytest.json pytest-saved.json pytest.csv pytest.txt; do
		mains "$REAL/$file" | grep -E '^(test_words.py::)?test_split\[a b\]=66157.6 x5$'
	done
	cell "$REAL/pytest.txt" test_sleep time '.value == 5092.3567 and (.deviation | near(14.3146))'
	parse-bench --run-key source "$REAL/pytest-compare.txt" | summarize -f json | holds '[.cells[].run] | unique == ["0001_a", "NOW"]'
	sed 2p "$REAL/pytest.csv" >twice.csv
	refuses "twice.csv:3: 'test_words.py::test_split[c]' is listed twice" parse-bench twice.csv
}

@test "criterion's and libtest's lines are read, but not criterion's changes" {
	same $'small=38.375 x1\ndecode/a name that is too long for its line=27271 x1\ndecode/items=449.22 x1' \
		"$(mains "$REAL/criterion.txt")"
	same $'decode/small=1210 x1\ndecode/large=3420000 x1' "$(mains "$CASES/criterion.txt")"
	parse-bench "$REAL/criterion.txt" | summarize -f json |
		holds '[.cells[] | select(.metric == "throughput") | .value // empty | round] == [150198026, 142470000]'
	same 'wrong: panicked at benches/decode.rs:11:81:' "$(failures "$REAL/criterion.txt")"
	same 'sum=2 x1' "$(echo 'Benchmarking sum: Collecting 100 samples in estimated 5.0 sum  time: [1 ns 2 ns 3 ns]' | mains -)"
	printf 'test a::b ... bench:  1,234.50 ns/iter (+/- 56.00) = 810 MB/s\ntest c ... ignored\n' >libtest
	same 'a::b=1234.5 x1' "$(mains libtest)"
	same 'wrong: FAILED' "$(failures "$REAL/libtest.txt")"
}

@test "the gate sees a change of unit, a small benchmark, and a header in the middle" {
	gate 1 "$CASES"/jmh-unit-change.{old,new}.csv
	grep 'price.*200' gate.txt
	gate 1 "$CASES"/gbench-csv-small.{old,new}.csv
	grep 'BM_Lookup/8.*200' gate.txt
	gate 1 "$CASES"/gbench-title.{old,new}.txt
	grep 'BM_Put.*100' gate.txt
}

@test "the gate passes less garbage, and a change within the stated error" {
	gate 0 "$CASES"/jmh-alloc-rate.{old,new}.csv
	gate 0 "$CASES"/own-error-ignored.{old,new}.csv
	for form in 'a time: [%d ns %d ns %d ns]\n' 'test a ... bench: %.0s%d ns/iter (+/- %d)\n'; do
		# shellcheck disable=SC2059
		printf "$form" 70 100 130 >old && printf "$form" 78 108 138 >near
		gate 0 old near
	done
}

@test "a benchmark that failed or vanished is named, and does not pass" {
	gate 2 "$CASES"/gbench-errored.{old,new}.txt --strict
	grep 'BM_Upload.*buffer too small' gate.txt
	gate 2 "$CASES"/gbench-errored-first.{old,new}.txt
	grep 'Connect.*wrong checksum' gate.txt
	grep -v Pop "$CASES/go-bench.txt" >fewer.txt
	gate 2 "$CASES/go-bench.txt" fewer.txt
	grep BenchmarkPop-8 gate.txt
}

@test "a value that a repeat lacks is unknown, not 0" {
	printf 'BenchmarkA 1 10 ns/op 5 B/op\nBenchmarkA 1 12 ns/op\n' >some
	cell some BenchmarkA allocated '.value == 5'
}

@test "a large input is sent as means, with the same figures and verdicts" {
	results() { awk -v n="$1" -v t="$2" 'BEGIN { for (i = 0; i < 4 * n; i++) print "BenchmarkN" int(i / 4), 1, t + i % 4, "ns/op" }'; }
	first() { join-runs <(results "$1" 100) <(results "$1" 110) </dev/null | summarize -f json | jq '.cells[1] | [.value, .repeats, .deviation * 1e6, .net_low * 100 | round] + [.verdict]'; }
	same "$(first 500)" "$(first 501)"
	[ "$(results 501 100 | parse-bench | wc -c)" -lt "$(results 500 100 | parse-bench | wc -c)" ]
}

@test "files with one name are two runs, and a label keeps benchmarks apart" {
	mkdir a b && cp "$REAL/pack/old.txt" a/bench.txt && cp "$REAL/pack/new.txt" b/bench.txt
	join-runs {a,b}/bench.txt </dev/null | summarize -m time -f json |
		holds '[.cells[] | [.run, .repeats]] == [["a/bench.txt", 5], ["b/bench.txt", 5]]'
	(parse-bench <a/bench.txt && parse-bench <b/bench.txt) | summarize -m time -f json | holds '[.cells[].run] == ["go#1", "go#2"]'
	join-runs -B ring "$CASES/go-bench.txt" </dev/null | summarize -f json | holds '[.cells[].bench] == ["ring/BenchmarkPush-8", "ring/BenchmarkPop-8"]'
	same $'ring/BenchmarkPush-8=131 x1\nring/BenchmarkPop-8=97.5 x1' "$(mains -B ring "$CASES/go-bench.txt")"
	same 'tidy=210000000 x3' "$(mains -B tidy "$CASES/bench-json.json")"
}

@test "line ends, a byte order mark and other separators change nothing" {
	local file=$CASES/jmh-unit-change.new.csv expected
	expected=$(mains "$file")
	same "$expected" "$(sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$file" | mains -)"
	same "$expected" "$(tr '\n' '\r' <"$file" | mains -)"
	same "$expected" "$(sed 's/,/;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g; 1s/^/A title\n\n/' "$file" | mains -)"
}

@test "damaged input is refused with its line and cause" {
	bad() { printf '%b' "$2" >bad && refuses "parse-bench: bad$1" parse-bench bad; }
	bad ':2: expected a value and its unit' 'BenchmarkA 1 5 ns/op\nBenchmarkB 1 5 ns/op 12'
	bad ':3: the JSON is cut short' '{"results": [\n{"command": "a",\n"times": [1'
	bad ':2: malformed JSON' '{"results": [\n{"command": a}]}'
	bad ': this JSON lists no results' '{"benchmarks": []}'
	bad ":2: the comma in '1,234' may group thousands" 'command,mean,stddev,system\na,"1,234",0,0\n'
	bad ":2: expected a number, found 'x'" 'command,mean,stddev,system\na,x,0,0\n'
	bad ':2: expected a score, its error and a unit' 'Benchmark Mode Cnt Score Error Units\nb avgt 5 7.5 ± 0.5\n'
	bad ":2: the log ends before JMH's table" '# JMH version: 1.37\n# Benchmark: a.B.c\n'
	bad ': a benchmark has no name' 'command,mean,stddev,system\n,1,0,0\n'
	bad ':2: a quote in this row is not closed' 'command,mean,stddev,system\n"a,1,0,0\n'
	bad ': found no results' 'hello\n'
	bad ': more metrics than the limit of 256' "$(printf 'BenchmarkA 1 5 u%d\\n' {1..257})"
	bad ':65: more settings' "$(printf 'key%d: 1\\n' {1..65})BenchmarkA 1 5 ns/op\n"
}

@test "parse-table sends every form to parse-bench" {
	local file
	for file in "$REAL"/*.{txt,json,csv,log} "$REAL/hyperfine.md" "$CASES"/{jmh-nan,criterion}.txt; do
		refuses 'this looks like input for parse-bench' parse-table "$file"
	done
}

@test "a second harness's results in one file are refused, and go test -json names its remedy" {
	refuses "results of criterion follow those of go" parse-bench < <(cat "$DATA/bench/go.txt" && echo 'fib   time:   [1.0 us 1.1 us 1.2 us]')
	refuses "go test -json" parse-bench <<<'{"Time":"2027-01-01T00:00:00Z","Action":"start","Package":"demo"}'
}

@test "Go's results read the same with spaces for tabs, and appended to themselves" {
	names() { parse-bench "$@" | summarize --format json | jq -c '[.totals[].bench] | unique'; }
	same "$(names "$DATA/bench/go.txt")" "$(expand "$DATA/bench/go.txt" | names)"
	same "$(names "$DATA/bench/go.txt")" "$(cat "$DATA/bench/go.txt" "$DATA/bench/go.txt" | names)"
}

@test "an old Google Benchmark console has its unit in the heading" {
	printf 'Benchmark  Time(ns)  CPU(ns) Iterations\n---------\nBM_a  120  119  5000000\n' | parse-bench |
		summarize --format json | holds '.totals[0] | .bench == "BM_a" and .value == 120 and .unit == "ns"'
}

@test "a throughput is not averaged with times" {
	for run in old=100 new=50; do
		printf 'Benchmark Mode Cnt Score Error Units\nA.a avgt 5 10.0 ± 0.1 ns/op\nA.b thrpt 5 %s.0 ± 0.1 ops/s\n' "${run#*=}" >"${run%=*}.txt"
	done
	run -1 check-runs < <(join-runs old.txt new.txt </dev/null)
	[[ ${lines[0]} != *"geometric mean of time changed by -"* ]]
}
