#!/usr/bin/env bats
load common

EXAMPLES=$ROOT/examples/data

# browse NAME: runs tests/html/NAME.js on the pages in this folder, in one browser.
browse() {
	need_plain_build
	if [[ ${TEST_BROWSER-} == firefox ]]; then need_program firefox-esr; else need_program chromium; fi
	need_program node
	node "$ROOT/tests/html/$1.js"
}

# stream NAME [ARGUMENT...]: keeps the stream on standard input, and makes its page.
stream() {
	tee "$1.prs" | page "$@"
}

# page NAME [ARGUMENT...]
page() {
	summarize --format html "${@:2}" >"$1.html"
}

data_of() {
	sed -n '/^<script id="data"/{n;p}' "$1"
}

# sample PERIOD FRAME...: a sample as perf script prints it. Frames are SYMBOL@MODULE, leaf first.
sample() {
	local frame
	echo "app 7 1.000000: $1 ${EVENT:-cycles}:"
	for frame in "${@:2}"; do
		printf '\t1000 %s (%s)\n' "${frame%@*}" "${frame##*@}"
	done
	echo
}

old_run() {
	{
		sample 600 parse@/bin/app main@/bin/app
		sample 300 sqrt@/lib/libm.so solve@/bin/app main@/bin/app
		sample 100 solve@/bin/app main@/bin/app
	} | parse-perf --run old "$@"
}

new_run() {
	{
		sample 400 parse@/bin/app main@/bin/app
		sample 1200 sqrt@/lib/libm.so solve@/bin/app main@/bin/app
		sample 100 solve@/bin/app main@/bin/app
		sample 300 log@/lib/libm.so main@/bin/app
	} | parse-perf --run new "$@"
}

two_runs() {
	{ old_run && new_run; } | join-runs
}

repeats() {
	local run i
	for run in old new; do
		for i in 1 2 3; do
			parse-perf --run "$run" "$EXAMPLES/$run-$i.txt.zst"
		done
	done | join-runs
}

# Five repeats of two builds, with stacks and lines.
prices() {
	zstdcat "$EXAMPLES/prices.prs.zst"
}

# own_names COUNT: so many runs, each with functions that no other has.
own_names() {
	local i
	for i in $(seq "$1"); do
		printf "main;f$i-%d 1\n" {1..20} >"run$i.folded"
	done
	parse-folded run*.folded
}

hostile_runs() {
	local run markup='<img src=x onerror=alert(1)></script><!--<script>'
	for run in "$markup" other; do
		{
			sample 4 "$markup@/$markup" main@/app
			sample 3 '=1+2@/app' main@/app
			sample 2 'a|b"\@/app' main@/app
			sample 1 $'\e[31m\xff\xe2\x80\xaez@/app' main@/app
		} | parse-perf --run "$run" --bench "$markup"
	done | join-runs
}

long_names() {
	local vector='std::vector<int, std::allocator<int> >' list=java.util.List
	{
		sample 9 "$vector ns::sort<int>(int*, int*)@/app" init@/lib/b.so
		sample 7 "java.math.BigDecimal com.shop.Cart.total($list, $list)@/app" init@/lib/b.so
		sample 5 plain@/app init@/lib/a.so
	} | parse-perf
}

# Twenty revisions, of which the last eight parse more slowly.
revisions() {
	local i
	for i in $(seq -w 20); do
		printf 'parse %d\nsolve 4000\nprint 500\nload 700\n' $((10#$i > 12 ? 900 : 600)) |
			sed '1i symbol cycles' | tr ' ' , >"r$i.csv"
	done
	join-runs r??.csv
}

@test "the page is the same bytes in any locale and time zone, and refers to nothing outside" {
	repeats >runs.prs
	page page runs.prs
	LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo COLUMNS=40 summarize --format html runs.prs | cmp - page.html
	grep -q "Content-Security-Policy\" content=\"default-src 'none';" page.html
	run ! grep -E 'https?:|src=|href=|url\(|@import' page.html
}

@test "every view of every metric and baseline is in the page's data" {
	two_runs >runs.prs
	for view in --by={symbol,module,caller,stack,time,thread,total} --tree --across=thread; do
		page page "$view" runs.prs
		data_of page.html | holds '[.views[] | select(.metric == "samples") | .baseline] ==
			["old", "new"] and .failures == []'
	done
}

@test "each finding of a gate says which run and row it leads to, whatever the keys" {
	prices >prices.prs
	for keys in --by={module,source,symbol} --metric=period; do
		run -1 check-runs --format html "$keys" prices.prs
		data_of <(echo "$output") | holds '.gate.focus.run == "new" and
			([.gate.blocks[].findings[]?] | length > 0 and all(.run == "new" and (.row or .symbol)))'
	done
}

@test "ten times the runs, each with its own names, make about ten times the data" {
	own_names 30 | page few
	own_names 300 | page many
	[ "$(data_of many.html | wc -c)" -lt $((13 * $(data_of few.html | wc -c))) ]
}

@test "a metric that cannot be added up costs only its own view" {
	printf 'symbol,cycles,bytes\nf,1,18446744073709551615\ng,1,1\n' | parse-table | page page
	data_of page.html | holds '.views[0].metric == "cycles" and (.failures[0] | test("overflows"))'
}

@test "a run that lacks one of several metrics is said to lack just that one" {
	printf 'symbol,cycles,bytes\nf,1,2\n' >a.csv
	printf 'symbol,bytes\nf,2\n' >b.csv
	for bench in x y; do parse-table --bench $bench a.csv b.csv; done | page page --metric cycles,bytes
	data_of page.html | holds '.views[0] | .tables[0].runs[1].headline == ["b does not measure cycles."] and
		(.overview[0] | startswith("b against a, cycles, over"))'
}

@test "in a browser: sorting, searching, selecting, the address and the flame graph" {
	old_run | page one
	old_run | page top --top 1
	old_run | filter-runs --symbol absent | page empty
	two_runs | page two
	two_runs | page totals --by total --metric period,samples
	{ sample 10 parse@/app && sample 30 solve@/app | sed 's/^app 7/worker 8/'; } | parse-perf | page threads
	long_names | page names
	hostile_runs | page hostile
	echo 'a(b|[c\;<img src=x></script> 300000' >old.folded
	echo 'a(b|[c\;<img src=x></script> 900000' >new.folded
	parse-folded --unit cycles old.folded new.folded | join-runs |
		check-runs --format html >hostile-gate.html || [ $? = 1 ]
	{
		old_run --bench x && EVENT=misses old_run --bench y
		new_run --bench x && EVENT=misses old_run --bench y --run new
	} | join-runs | page benches
	printf 'main;solve;sqrt 300000\n' >old.folded
	printf 'main;solve;sqrt 1200000\n' >new.folded
	{
		parse-folded --unit cycles --bench x --run old old.folded
		parse-folded --unit cycles --bench x --run new old.folded
		parse-folded --unit cycles --bench y old.folded new.folded
	} | join-runs >benches.prs
	run -1 check-runs --format html benches.prs
	echo "$output" >gate.html
	printf 'LibraryName,Count\na.so,9007199254740993\nb.so,7\nc.so,9\n' >a.csv
	printf 'LibraryName,Count\na.so,9007199254740995\nd.so,8\n' >b.csv
	join-runs a.csv b.csv | page partial
	printf 'Function,Coverage (%%)\nf,60\ng,40\n' >a.csv
	printf 'Function,Coverage (%%)\nf,80\ng,20\n' >b.csv
	join-runs a.csv b.csv | page coverage
	seq 50000 | sed 's/.*/main;f& &/' | parse-folded --unit samples | page many
	data_of many.html | holds '.details | type == "string"'
	browse basics
}

@test "in a browser: estimates, ranks, time, trees, histories, small screens and paper" {
	repeats >repeats.prs
	page repeats repeats.prs
	parse-perf "$EXAMPLES/script.txt.zst" | tee stacks.prs | page tree --tree
	for i in 1 2 3 4 5 6; do
		parse-perf --run "run-$i" "$EXAMPLES"/{old-1,new-$((i % 3 + 1))}.txt.zst
	done | join-runs | page six
	parse-perf "$EXAMPLES/script.txt.zst" | join-runs "$EXAMPLES/scaler.csv" | tee calls.prs | page calls
	parse-callgrind "$EXAMPLES/callgrind.out.zst" | tee callgrind.prs | page callgrind
	for i in {0..7}; do
		{ sample $((i + 1))000000 solve@/app && sample 2000000 parse@/app; } |
			sed 's/cycles:/cpu-clock:/' | parse-perf --run "rank-$i"
	done | join-runs --sum --run a >ranks.prs
	page across --across rank ranks.prs
	join-runs --run b ranks.prs | join-runs ranks.prs - | page ranks --by rank
	parse-drcounts "$DATA/drcounts/sections.txt" | page threads --by thread
	revisions | trend-runs --format html >trend.html
	awk 'BEGIN {
		print "symbol,time (ns),size (MB),heap (KiB),energy (J),calls"
		for (i = 1; i <= 400; i++) {
			x = (i % 7 ? i / 40 : 9.996) * 10 ^ (i % 19 - 7)
			printf "f%d,%g,%g,%g,%g,%d\n", i, x, x, x, x, i ^ 3
		}
	}' | parse-table | page magnitudes
	browse recordings
}

# Four ranks with one total, of which rank 2 has more to solve while the others wait.
ranks() {
	local i solve
	for i in 0 1 2 3; do
		solve=$((i == 2 ? 30 : 5 + i))
		{
			sample "${solve}000000" solve@/app main@/app
			sample 10000000 parse@/app main@/app
			sample $((41 - solve))000000 poll@/lib/libmpi.so.40 main@/app
		} | sed 's/cycles:/cpu-clock:/' | parse-perf --run "rank-$i"
	done | join-runs --sum --run job
}

# waits RUN MILLISECONDS: three repeats that work for 100 ms, and then wait for so long.
waits() {
	local repeat i
	for repeat in 1 2 3; do
		for i in {0..99}; do
			printf 'app 7 1.%03d000: 1000000 cpu-clock:\n\t1000 solve (/app)\n\t1000 main (/app)\n\n' \
				$((i < 50 ? i : i + $2 + repeat))
			[ "$i" != 49 ] || EVENT=off-cpu sample "$(($2 + repeat))000000" fsync@/lib/libc.so.6 \
				flush@/app main@/app | sed 's/1.000000/1.050000/'
		done | parse-perf --run "$1"
	done
}

# results PERCENT PERCENT: five benchmarks of Go, of which the second and fourth are so much slower.
results() {
	local i repeat slower=(0 "$1" 0 "$2" 0)
	for i in 0 1 2 3 4; do
		for repeat in 0 1 2; do
			echo "BenchmarkParse$((i + 1)) 1000 $(((100 + slower[i]) * (i + 1) * 100 + repeat)) ns/op"
		done
	done
}

@test "in a browser: callers, metrics, three runs, ranks, searches, ranges, phones and paper" {
	prices | stream prices
	printf '%s\n' 'main;serve;lookup;hash 980' 'main;startup;lookup 3' 'main;log;hash 15' \
		'main;log;hash;box;hash 5' 'main;log;hash;box;hash;box;hash;box 900' 'main;log;hash;copy 400' |
		parse-folded --unit samples | stream recursion
	{
		sample 1 dispatch@/app main@/app
		sample 690 parse@/app main@/app
		sample 309 solve@/app dispatch@/app main@/app | sed 's/^app 7/worker 8/'
	} | parse-perf | stream dispatch
	printf 'Function,CPU Time (s),Average Latency (cycles)\nstep,64.5,7.25\nsort,3.5,9.5\n' >a.csv
	printf 'Function,CPU Time (s),Average Latency (cycles)\nstep,133.0,7.21\nsort,3.5,9.5\n' >b.csv
	join-runs a.csv b.csv | stream latency
	printf 'Function,Calls\nhack_digit,12\n' >counts.csv
	parse-callgrind --run callgrind "$EXAMPLES/callgrind.out.zst" | join-runs - counts.csv |
		stream counted
	printf 'symbol,cycles,bytes\nparse,600,10\nsolve,300,10\nload,100,10\n' >old.csv
	printf 'symbol,cycles,bytes\nparse,700,11\nsolve,900,10\nload,100,10\n' >slow.csv
	printf 'symbol,cycles,bytes\nparse,10,90\nsolve,290,10\nload,120,10\nread,700,5\n' >other.csv
	parse-table --complete old.csv other.csv slow.csv | join-runs | stream three
	printf 'main;%s000000\n' 'parse 2' 'solve 3' 'load 5' >old.folded
	sed 's/parse 2/parse 3/; s/load 5000000/load 500000/' old.folded >fast.folded
	sed 's/solve 3/solve 6/' old.folded >slow.folded
	parse-folded --unit cycles {old,slow,fast}.folded | join-runs >gate.prs
	check-runs --format html gate.prs >gate.html || [ $? = 1 ]
	{ waits old 10 && waits new 90; } | join-runs >waits.prs
	check-runs --format html waits.prs >waits.html || [ $? = 1 ]
	ranks | stream job
	{
		sample 50000 parse@/tmp/perf-7.map run@/tmp/perf-7.map
		sample 20000 HashMap.get@/tmp/perf-7.map run@/tmp/perf-7.map
		sample 20 mmap@/lib/libc.so.6 grow@/lib/libjvm.so run@/tmp/perf-7.map
	} | parse-perf | stream jit
	page source --source "$EXAMPLES" prices.prs
	run ! grep -q 'strndup(field' prices.html
	results 0 0 >old.txt
	results 30 60 >new.txt
	join-runs old.txt new.txt | stream results
	revisions | tee trend.prs | trend-runs --format html >trend.html
	browse reading
}

@test "in Firefox: the main jobs" {
	prices | stream prices
	TEST_BROWSER=firefox browse jobs
}

@test "in a browser: a real regression has the figures of --format json" {
	need_corpus
	lua() { parse-perf --run "$1" "$CORPUS/lua/$1"-[1-5].txt.zst; }
	lua_lines() { parse-perf --run "$1" "$CORPUS/lua/$1-srcline.txt.zst"; }
	{ lua old && lua new; } | join-runs | tee lua.prs | page lua
	{ lua plain && lua renamed; } | join-runs | page moved
	{ lua_lines old && lua_lines new; } | join-runs >lines.prs
	run -1 check-runs --format html lines.prs
	echo "$output" >gate.html
	join-runs "$CORPUS"/tables/vtune-hotspots-{dram,kdax}.csv | stream vtune
	parse-oneview "$CORPUS/oneview/compare-2026.0-cp2k/functions.html" | stream oneview
	browse corpus
}
