#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq and awk programs are quoted on purpose

load common

REPORTS=$DATA/table/aligned

# cells [SUMMARIZE-OPTION...]: the report on standard input as KEYS=VALUE, in order of name.
cells() {
	parse-table | summarize --format json "$@" | jq -r '[.cells[] |
		"\([.bench, .event, .comm, .module, .symbol | values] | join("/"))=\(.value)"] |
		sort | join(" ")'
}

# edited SED-SCRIPT REPORT
edited() {
	sed "$1" "$REPORTS/$2" >report.txt
}

@test "perf report gives each function's share, and from that its events" {
	same 'demo/solve=70 libc.so.6/memcpy=30' "$(cells -m overhead <"$REPORTS/perf-report.txt")"
	same 'demo/solve=175000000 libc.so.6/memcpy=75000000' "$(cells <"$REPORTS/perf-report.txt")"
	edited 's/0\.00%/0,00%/' perf-report.txt
	same 'demo/solve=70 libc.so.6/memcpy=30' "$(cells -m overhead <report.txt)"
}

@test "a perf report with the same shares of twice the events is a regression" {
	edited 's/250000000/500000000/' perf-report.txt
	parse-table "$REPORTS/perf-report.txt" report.txt | join-runs | summarize -k total -f json |
		holds '.cells[1].value == 2 * .cells[0].value'
}

@test "perf's and gprof's samples keep a chance difference from failing the gate" {
	same 'demo/solve=700 libc.so.6/memcpy=300' "$(cells -m samples <"$REPORTS/perf-report.txt")"
	same 'fill=30 solve=70' "$(cells -m samples <"$REPORTS/gprof-flat.txt")"
	edited 's/1.00     0.30/1.04     0.34/' gprof-flat.txt
	parse-table "$REPORTS/gprof-flat.txt" report.txt | join-runs | check-runs
}

@test "perf report gives self cost, for each event, and its call graphs are passed over" {
	same 'cycles:u/clear_page=50 cycles:u/main=100 cycles:u/solve(double*, int)=550 cycles:u/total=300 page-faults/main=40' \
		"$(cells -k symbol <"$REPORTS/perf-children.txt" 2>&1)"
	same 'cycles:u/demo=450 cycles:u/pool worker 1=550 page-faults/demo=40' \
		"$(cells -k comm <"$REPORTS/perf-children.txt")"
	same 'cycles:u=null page-faults=100' "$(cells -k total -m children <"$REPORTS/perf-children.txt")"
}

@test "an event with no samples is passed over" {
	printf '%s\n' "# Samples: 0  of event 'dummy:u'" '# Overhead  Symbol' '# ........  ......' '' >empty.txt
	same 'demo/solve=70 libc.so.6/memcpy=30' "$(cat empty.txt "$REPORTS/perf-report.txt" empty.txt | cells -m overhead)"
	refuses "empty.txt:2: the table has no rows" parse-table empty.txt
}

@test "perf's grouped events and its hierarchy are refused" {
	edited "s/event 'cpu-clock'/events 'anon group { a, b }'/" perf-report.txt
	refuses "report.txt:3: each column holds several events; give perf report --no-group" parse-table report.txt
	printf '%s\n' '#       Overhead  Command / Shared Object / Symbol' '# ..............  ................................' \
		'    50.67%        demo' '       26.25%        libm.so.6' >report.txt
	refuses "report.txt:4: '26.25%        libm.so.6' is nested" parse-table report.txt
}

@test "gprof gives self seconds and calls, and its call graph is passed over" {
	same 'fill=0.3 solve=0.7' "$(cells <"$REPORTS/gprof-flat.txt")"
	edited 's/       10 / 123456789012 /' gprof-flat.txt
	same 'fill=100 solve=123456789012' "$(cells -m calls <report.txt)"
	{
		cat "$REPORTS/gprof-flat.txt"
		printf '%s\n' '  0.00      1.00     0.00                             operator new(unsigned long)' \
			'  0.00      1.00     0.00 123456789012     0.00     0.00  tiny' '' \
			' %         the percentage of the total running time of the' '' \
			'granularity: each sample hit covers 2 byte(s) for 1.00% of 1.00 seconds' '' \
			'index % time    self  children    called     name' \
			'                0.70    0.00      10/10          main [1]' \
			'[2]     70.0    0.70    0.00      10         solve [2]'
	} >report.txt
	same 'fill=0.3 operator new(unsigned long)=0 solve=0.7 tiny=0' "$(cells <report.txt 2>&1)"
	same 'fill=100 solve=10 tiny=123456789012' "$(cells -m calls <report.txt 2>&1)"
	parse-table report.txt | summarize -k total -f json | holds '.cells[0] | .value == 1 and .unit == "s" and .estimated'
}

@test "VTune's text gives seconds" {
	same 'demo/fill=0.3 demo/solve=0.7' "$(cells <"$REPORTS/vtune-text.txt")"
	edited '1i vtune: Executing actions 75 % Generating a report
		$a vtune: done' vtune-text.txt
	same 'demo/fill=0.3 demo/solve=0.7' "$(cells <report.txt)"
}

@test "each of Nsight's tables of times is a benchmark, and -m chooses among them" {
	same 'cuda_api_sum/cudaFree=1000000 cuda_api_sum/cudaMalloc=9000000 gpukernsum/fill(int *)=1000 gpukernsum/gemm(const int *, int)=9000' \
		"$(cells <"$REPORTS/nsys.txt")"
	parse-table "$REPORTS/nsys.txt" 2>&1 >/dev/null | grep 'were not read: 1'
	parse-table -m total "$REPORTS/nsys.txt" | summarize -f json | holds '[.cells[] | [.value, .unit]] == [[3.5, "MB"]]'
}

@test "Score-P's groups count only if its regions are not listed" {
	same 'MPI_Wait=2.5 demo=0.5 fill=1 void solve(double*, int)=6' "$(cells <"$REPORTS/scorep.txt")"
	same 'MPI=2.5 SCOREP=0.5 USR=7' "$(head -n 10 "$REPORTS/scorep.txt" | cells)"
	same 'void solve(double*, int)=100000' "$(head -n 12 "$REPORTS/scorep.txt" | cells -m calls)"
}

@test "mpiP gives each call's milliseconds, over all its sites" {
	same 'Barrier=300 Wait=700' "$(cells <"$REPORTS/mpip.txt")"
	parse-table "$REPORTS/mpip.txt" | summarize -f json | holds '.cells[0].unit == "ms"'
	same 'Allreduce=6000 Wait=24000' "$(cells <"$REPORTS/mpip-whole.txt")"
	{ seq -f '@ MPI Task Assignment      : %.0f node' 4000 && cat "$REPORTS/mpip.txt"; } >report.txt
	same 'Barrier=300 Wait=700' "$(cells <report.txt)"
}

@test "Python's pstats gives self seconds, and all calls of a recursive function" {
	printf '%s\n' '         58 function calls (2 primitive calls) in 0.030 seconds' '' \
		'   ncalls  tottime  percall  cumtime  percall filename:lineno(function)' \
		'     57/1    0.020    0.000    0.020    0.020 p.py:2(fib)' \
		'        1    0.010    0.010    0.030    0.030 {built-in method builtins.exec}' >report.txt
	same 'p.py:2(fib)=0.02 {built-in method builtins.exec}=0.01' "$(cells <report.txt)"
	same 'p.py:2(fib)=57 {built-in method builtins.exec}=1' "$(cells -m calls <report.txt)"
}

@test "pprof -top gives flat cost, and its kB are KiB" {
	printf '%s\n' 'Type: alloc_space' '      flat  flat%   sum%        cum   cum%' \
		'    1024kB 66.67% 66.67%     1024kB 66.67%  main.work (inline)' \
		'    0.50MB 33.33%   100%     1.50MB   100%  main.main' >report.txt
	same 'main.main=512 main.work=1024' "$(cells <report.txt)"
}

@test "a report as people save it gives the same result" {
	local report edit
	for report in "$REPORTS"/*; do
		parse-table <"$report" | summarize -f csv >expected.csv
		for edit in 's/$/\r/' 's/ *$//' '1s/^/\xef\xbb\xbf/' '1i My run, 3 May' G \
			's/ /\xc2\xa0/g' 's/[0-9.]\+%/\x1b[31m&\x1b[m/'; do
			sed "$edit" "$report" | parse-table | summarize -f csv | diff expected.csv -
		done
		head -c -1 "$report" | parse-table | summarize -f csv | diff expected.csv -
	done
}

@test "a row whose columns cannot be told apart is refused" {
	edited 's/^fill  */fill a long name /; s/0.300s  /0.300s /' vtune-text.txt
	refuses "report.txt:4: cannot tell the columns apart in 'fill a long" parse-table report.txt
	edited '$s/100     3.00/100 3 4 3.00/; $s/0.30/x/' gprof-flat.txt
	refuses "report.txt:7: cannot tell the columns apart" parse-table report.txt
	head -c -30 "$REPORTS/mpip.txt" >report.txt
	refuses "report.txt:7: the last row is cut short" parse-table report.txt
}

@test "a ruled table with unknown headings gets a hint that works" {
	printf '%s\n' 'Secs  Loop nest' '----  ---------' ' 1.5  inner one' >report.txt
	refuses "as in: parse-table --key symbol=2 report.txt" parse-table report.txt
	parse-table --key symbol=2 report.txt | summarize -f json | holds '.cells[0] | .symbol == "inner one" and .value == 1.5'
}

@test "real perf and VTune reports give their own cells" {
	need_corpus
	local report=$CORPUS/tables/more/hashtable-linux-kernel--perf_report.txt
	same "$(awk '/^ +[0-9]/ { sum[$3 "/" $5] += $1 } END { for (k in sum) printf "%s=%.2f\n", k, sum[k] }' "$report" | sort)" \
		"$(parse-table "$report" | summarize -m overhead -f json |
			jq -r '.cells[] | "\(.module)/\(.symbol) \(.value)"' | awk '{ printf "%s=%.2f\n", $1, $2 }' | sort)"
	parse-table "$CORPUS"/tables/more/parallel--* | summarize -f json |
		holds '[.cells[].value] == [6.938, 0.033, 0.024, 0.012, 0] and .cells[3].symbol == "std::istream::read"'
}

@test "Score-P's summary of a filter is not added to its regions or groups" {
	printf '%s\n' 'flt     type max_buf[B] visits time[s] time[%]  region' \
		' -       ALL      9,000  1,300   10.00   100.0  ALL' ' -       USR      6,000  1,000    8.00    80.0  USR' \
		' -       MPI      3,000    300    2.00    20.0  MPI' '' ' *       ALL      4,200    500    9.00    90.0  ALL-FLT' \
		' +       FLT      4,800    800    1.00    10.0  FLT' ' -       MPI      3,000    300    2.00    20.0  MPI-FLT' \
		' *       USR      1,200    200    7.00    70.0  USR-FLT' '' >report.txt
	same 'MPI=2 USR=8' "$(cells <report.txt)"
	printf '%s\n' ' +       USR      4,800    800    1.00    10.0  clamp' ' -       MPI      3,000    300    2.00    20.0  MPI_Bcast' \
		' -       USR      1,200    200    7.00    70.0  relax' >>report.txt
	same 'MPI_Bcast=2 clamp=1 relax=7' "$(cells <report.txt)"
}

@test "names that were cut alike stay apart" {
	printf '%s\n' 'Time (%)  Time (ns)  Name' '--------  ---------  ---------' '    40.0         40  gemm' \
		'    35.0         35  op<float…' '    25.0         25  op<float…' >report.txt
	same 'gemm=40 op<float… #2=25 op<float…=35' "$(cells <report.txt)"
}

@test "gprof's functions of one name add up, even when no time was sampled" {
	printf '%s\n' '  %   cumulative   self              self     total' ' time   seconds   seconds    calls  Ts/call  Ts/call  name' \
		'  0.00      0.00     0.00        3     0.00     0.00  helper' \
		'  0.00      0.00     0.00        2     0.00     0.00  helper' >report.txt
	same 'helper=5' "$(cells -m calls <report.txt)"
}

@test "VTune's progress message may run into its header" {
	local progress='vtune: Executing actions 75 % Generating a report                    '
	edited "1s/^/$progress/; \$a vtune: Executing actions 100 % done" vtune-text.txt
	same 'demo/fill=0.3 demo/solve=0.7' "$(cells <report.txt)"
	same 'app/f=2' "$(printf '%s\n' "${progress}Function,CPU Time,Module" f,2,app | cells)"
}

@test "cProfile's own report gives every row, whichever comes first, and is complete" {
	local report=$REPORTS/cprofile.txt expected
	expected=$(awk 'NR > 5 && NF { split($1, n, "/"); calls += n[1]; time += $2; rows++ } END { print rows, calls, time }' "$report")
	for order in -k1,1n -k1,1nr -k2,2nr; do
		{ head -n 5 "$report" && tail -n +6 "$report" | grep . | sort "$order"; } | parse-table >t.prs
		same "$expected" "$(export-runs -f jsonl t.prs | jq -rs '[length, (map(.values.calls) | add),
			(map(.values.tottime * 1000 | round) | add / 1000)] | join(" ")')"
	done
	summarize -f json t.prs | holds '.profiles[0].complete'
	head -n 8 "$report" | parse-table | summarize -f json | holds '.profiles[0].complete | not'
}

@test "cProfile's rows are read by order, when wide numbers or a paste have moved them" {
	local header='   ncalls  tottime  percall  cumtime  percall filename:lineno(function)'
	printf '%s\n' "$header" '1183442579/291627989 8883.508    0.000 112322.842    0.000 m.py:8(call)' \
		'        1    0.341    0.341 258900.802 258900.802 <string>:1(<module>)' \
		"24310/24288    0.300    0.000    0.300    0.000 {method 'get' of 'dict' objects}" >report.txt
	local expected="<string>:1(<module>)=0.341 m.py:8(call)=8883.508 {method 'get' of 'dict' objects}=0.3"
	same "$expected" "$(cells <report.txt)"
	same "$expected" "$(printf 'name,value\na,1\n' | cat - report.txt | cells)"
	same "$expected" "$(tr -s ' ' <report.txt | cells)"
	same "$expected" "$(sed '1s/^ *//' report.txt | cells)"
	same 'table 1/m.py:8(call)=8883.508 table 2/m.py:8(call)=8883.508' "$(for _ in 1 2; do head -n 2 report.txt; done | cells)"
}
