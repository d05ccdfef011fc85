#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq and awk programs, and Markdown, are quoted on purpose

load common

# cells [SUMMARIZE-OPTION...]: a stream's values on one line, as KEYS=VALUE in order of name.
cells() {
	summarize --format json "$@" | jq -r '[.cells[] |
		"\([.bench, .module, .symbol, .source, .thread | values] | join("/"))=\(.value)"] |
		sort | join(" ")'
}

# gives EXPECTED TABLE [PARSE-TABLE-OPTION...]: the table is a printf %b argument.
gives() {
	printf '%b' "$2" | parse-table "${@:3}" >table.prs
	same "$1" "$(cells <table.prs)"
}

# rejects MESSAGE TABLE [PARSE-TABLE-OPTION...]
rejects() {
	printf '%b' "$2" >t.csv
	refuses "$1" parse-table "${@:3}" t.csv
}

@test "all 16 tables of the Scaler study give the recomputed mean and maximum" {
	local bench mean max checked=0
	while read -r bench _ _ mean max; do
		awk -F'\t' -v bench="$bench" '
			NR == 1 { print "LibraryName,Count" >"scaler.csv"; print "library,calls" >"perf.csv" }
			$1 == bench { print $2 "," $3 >"scaler.csv"; print $2 "," $4 >"perf.csv" }
		' "$DATA/table/counts.tsv"
		join-runs scaler.csv perf.csv </dev/null | summarize --format json |
			holds ".agreement[0] | (.mean_abs_diff | near($mean)) and (.max_abs_diff | near($max))"
		checked=$((checked + 1))
	done < <(tail -n +2 "$DATA/table/agreement.tsv")
	[ "$checked" -eq 16 ]
}

@test "count, calls and invocations are exact calls; sample is estimated samples" {
	for heading in Count calls INVOCATIONS 'Call Count' '# Calls'; do
		printf 'LibraryName,%s\nlibc.so.6,7\n' "$heading" | parse-table | summarize -f json |
			holds '.cells[0] | .metric == "calls" and .value == 7 and (.estimated | not)'
	done
	printf 'symbol,sample\nf,7\n' | parse-table | summarize -f json |
		holds '.cells[0] | .metric == "samples" and .estimated'
}

@test "counts keep all 64 bits, whatever footer stands below them" {
	printf 'library,calls\na,"9,007,199,254,740,993"\nb,2.00\nMean,4503599627370497.5\n' |
		parse-table | summarize -f csv | grep -q '^a,table,calls,9007199254740993,'
	rejects "t.csv:2: expected a number" 'library,calls\na,18446744073709551616\n'
	rejects "t.csv:3: the sum of 'calls' overflows" 'library,calls\na,18446744073709551615\na,1\n' \
		--duplicates add
}

@test "a table is partial unless it is declared complete" {
	printf 'library,calls\na,1\n' >few.csv
	printf 'library,calls\na,1\nb,3\n' >all.csv
	join-runs few.csv all.csv </dev/null | summarize -f json | holds '.unmatched[0].module == "b"'
	parse-table --complete few.csv all.csv | join-runs | summarize -f json |
		holds '.unmatched == [] and any(.cells[]; .module == "b" and .value == 0)'
}

@test "a table as people save it gives the clean table's result" {
	local table
	for table in \
		'Function,Calls\nf,1200\ng,30' \
		'\xef\xbb\xbfFUNCTION,CALLS\r\nf,1200\r\ng,30\r\n' \
		'Function,Calls\rf,1200\rg,30\r' \
		'sep=;\nFunction;Calls;;\nf;1.200;;\n;;;\ng;30;;\n' \
		'My "best" run, 3 May\nBenchmark,mcf\n\nFunction,Calls\n\nf,"1,200"\ng,30\n\nMade by hand\n' \
		'# a comment\nFunction\tCalls\nf\t1 200\n# another\ng\t30\n' \
		'"Function","Calls"\n"f","1200"\n"Function","Calls"\n"g","30"\n' \
		',Function , Calls,Notes\n0, f , 1200 ,"two\nlines"\n1,g,30,7\n' \
		'Rank,Calls,Function\n1,1000,f\n2,200,f\n3,30,g\nTotal,1230,\n' \
		'```csv\nFunction,Calls\n,count\n[.]\xc2\xa0f,1200\n[.] g,30\n```\n' \
		'Function,Size,Calls\nf,1,1200\ng,2,30\n' \
		'Function|Calls\nf|1\xc2\xa0200\ng|30\n' \
		'## Hot\n\n| Function | Calls |\n|:--|--:|\n| `f` | 1,200 |\n| g | 30 |\n| **Total** | **1,230** |\n\nThe end.\n' \
		'|Function\xc2\xa0Name|Calls|\r|-|-|\r|f|1200|\r|g|30|\r' \
		'Function | Calls\n--- | ---\nf | 1200\ng | 30\n'; do
		gives 'f=1200 g=30' "$table"
	done
}

@test "names keep their quotes, separators and escaped characters" {
	gives '+[A b]=3 f<a, "b">=1 operator""_km=2' \
		'symbol,calls\n"f<a, ""b"">",1\noperator""_km,2\n'"'"'+[A b],3\n'
	gives '__init__=2 a_b<c>=3 operator|=1' \
		'|symbol|calls|\n|-|-|\n|`operator\\|`|1|\n|__init__|2|\n|a\\_b&lt;c&gt;|3|\n'
}

@test "an unknown name is no name, and a missing value is not zero" {
	gives '[unknown]=7 f=1' 'symbol,calls\n[unknown],3\nf,1\n[Unknown],4\n'
	gives 'a=null b=null c=null d=0' 'symbol,time\na,NA\nb,\nc,-\nd,0\n'
}

@test "the decimal mark follows from the column, then the file, then custom" {
	gives 'f=1.234 g=0.5' 'symbol\ttime\nf\t1,234\ng\t0,5\n'
	gives 'f=1234 g=0.5' 'symbol\ttime\nf\t1,234\ng\t0.5\n'
	gives 'f=1234' 'symbol\ttime\tx\nf\t1.234\t2,5\n'
	gives 'f=1234567.5' 'symbol;time\nf;1.234.567,5\n'
	gives 'f=1234567' 'symbol,time\nf,"12,34,567"\n'
	gives 'f=1.234' 'symbol;time\nf;1,234\n'
	gives 'f=1.234' 'symbol,time\nf,1.234\n'
	gives 'f=-1500' 'symbol;time\nf;-1,5E+03\n'
}

@test "a number that can be read in two ways is refused until --decimal says which" {
	rejects "t.csv:2: '1,234' under 'time' may have a decimal or" 'symbol,time\nf,"1,234"\n'
	rejects "t.csv:2: '1.234' under 'time' may have a decimal or" 'symbol;time\nf;1.234\n'
	gives 'f=1234' 'symbol,time\nf,"1,234"\n' --decimal point
	gives 'f=1.234' 'symbol,time\nf,"1,234"\n' --decimal comma
	rejects "t.csv:3: '2,5' under 'time' has another decimal mark" 'symbol;time\nf;1.5\ng;2,5\n'
	rejects "t.csv:2: expected a decimal comma" 'symbol;time\nf;1.5\n' --decimal comma
}

@test "units come from headings and cells" {
	printf 'Function,CPU Time (ms),Time (%%),Time [s],Wait\nf,1.5 s,40%%,2,250ms\n' | parse-table |
		summarize -f json -m cpu-time,time-percent,time,wait |
		holds '[.cells[] | [.value, .unit]] == [[1500, "ms"], [40, "%"], [2, "s"], [0.25, "s"]]'
	printf 'symbol,time\n,[ms]\nf,3\n' | parse-table | summarize -f json |
		holds '[.cells[] | [.value, .unit]] == [[3, "ms"]]'
	rejects "t.csv:3: expected a unit" 'symbol,time\nf,3ms\ng,4\n'
	rejects "t.csv:2: expected a number" 'symbol,time (s)\nf,3%\n'
}

@test "only what adds up is added up" {
	printf '%s\n' 'Module,Function,Memory Bound(%),Time,Overhead (%),Avg Latency,Max Time,IPC' \
		m,f,10,1,60,5,7,2 m,g,20,2,40,6,9,1 m,g,20,2,0,6,8,1 >t.csv
	parse-table t.csv |
		summarize -f json -k module -m time,overhead,max-time,memory-bound,avg-latency,ipc |
		holds '[.cells[].value] == [5, 100, 9, null, null, null]'
	same 'm/f=1 m/g=4' "$(parse-table t.csv | cells)"
	same 'm/f=2 m/g=null' "$(parse-table t.csv | cells -m ipc)"
}

@test "a fall in a rate of work is a regression, and a fall in time is not" {
	printf 'symbol,time,GFLOP/s,IPC\nf,10,10,2\n' >old.csv
	printf 'symbol,time,GFLOP/s,IPC\nf,5,5,1\n' >new.csv
	join-runs old.csv new.csv </dev/null >both.prs
	check-runs -m time both.prs
	run -1 check-runs -m gflop-per-s both.prs
	run -1 check-runs -m ipc both.prs
}

@test "footers are dropped" {
	local footer
	for footer in 'Total,40\nMean,20\nMax,30' 'TOTAL,40' 'total,40\nmean,20\nmax,30' ',40' \
		'max,30\ntotal,40' 'Grand Total,1' 'Sum:,1' '\nMean abs. diff,\nMax,' 'Total,40\nMean,17'; do
		gives 'f=30 g=10' "symbol,calls\nf,30\ng,10\n$footer\n"
	done
	gives 'f=30 g=10' 'symbol,calls\nTotal,40\nf,30\ng,10\n'
	gives 'a=30 sum=10' 'library,calls\na,30\nsum,10\ntotal,55\n'
	gives 'a=30 b=10' 'library,calls\na,30\nb,10\nMean,17\nMax,3\n'
	gives 'm/f=3 m/g=1 n/h=2' \
		'module,symbol,calls\nm,f,3\nm,g,1\nm,Total,4\nn,h,2\nn Total,,2\nTotal,all,6\nTotal,6\n'
}

@test "a function called max, total or mean is kept" {
	gives 'f=30 g=10 max=4 mean=3 total=2' 'symbol,calls\nf,30\ng,10\nmax,4\nmean,3\ntotal,2\n'
	gives 'f=30 g=10 max=30' 'symbol,calls\nf,30\nmax,30\ng,10\nTotal,70\n'
	gives 'Max Pool=50 Max=4 f=30' 'symbol,calls\nMax Pool,50\nf,30\nMax,4\n'
	gives 'f=30 g=10 max=4' 'symbol,calls\nf,30\ng,10\nmax,4\nTotal,44\nMax,30\n'
	gives 'm/f=3 m/g=1 m/total=5' 'module,symbol,calls\nm,f,3\nm,g,1\nm,total,5\n'
	gives 'Total=4 f=3 g=1' 'symbol,calls\n[.] f,3\n[.] g,1\n[.] Total,4\n'
}

@test "a row that may be either is refused until --footers says which" {
	local table='symbol,calls\nf,30\ng,10\nmax,30\n'
	rejects "t.csv:4: 'max' may be a footer or a name" "$table"
	rejects "t.csv:3: 'total' may be a footer or a name" 'symbol,calls\nf,1\ntotal,1\n'
	gives 'f=30 g=10 max=30' "$table" --footers keep
	gives 'f=30 g=10' "$table" --footers drop
	gives 'f=30 g=10 max=4' 'symbol,calls\nf,30\nmax,4\ng,10\nTotal,55\n' --footers drop
}

@test "a function that is named like a statistic never vanishes, however slow it gets" {
	local name
	for name in Sum Max Mean Min; do
		gives "Add=100 $name=250 x=120" "symbol,time\nAdd,100\nx,120\n$name,250\n"
	done
	gives 'Add=100 Mean=115 Total=25 x=120' 'symbol,time\nAdd,100\nx,120\nTotal,25\nMean,115\n'
	gives 'Add=100 Sum=250' 'benchmark,time\nAdd,100\nSum,250\n'
	gives '[unknown]=4 e=9 f=3 g=1' 'symbol,calls\ne,9\n,4\nf,3\ng,1\n'
	for name in Sum,220 Mean,110 Total,250; do
		rejects "t.csv:4: '${name%,*}' may be a footer or a name" "symbol,time\nAdd,100\nx,120\n$name\n"
	done
	gives 'a=1 b=3' 'benchmark,time\na,1\nb,3\nAverage,2\nGeomean,1.7\n'
}

@test "more of a resource is worse, and less of a rate of work" {
	local pair
	for pair in 'Heap usage (MB)=1' 'Disk usage=1' 'CPU usage (%)=1' 'Stack utilization (%)=1' 'Allocations/s=1' \
		'Efficiency loss (%)=1' 'Memory bandwidth (GB/s)=0' 'Microarchitecture Usage (%)=0' 'GPU utilization (%)=0'; do
		printf 'run,function,%s\nold,load,10\nnew,load,40\n' "${pair%=*}" | parse-table >t.prs
		run "-${pair#*=}" check-runs t.prs
	done
	printf 'function,Heap usage (MB)\nf,1\ng,2\n' | parse-table | summarize -k total -f json | holds '.cells[0].value == 3'
}

@test "a number that can be read in two ways gets a command for each value" {
	rejects "for 212.48, use: parse-table --decimal comma t.csv; for 212480, use: parse-table --decimal point t.csv" \
		'Function  Score\n--------  -------\nf         212,480\n'
}

@test "each benchmark and run is a profile, in whatever order the rows come" {
	printf 'benchmark,compiler,symbol,time\nx,gcc,f,1\ny,gcc,f,2\nx,icx,f,3\nx,gcc,f,4\ny,icx,f,6\n' |
		parse-table --duplicates add | join-runs | summarize -f json |
		holds '[.cells[] | "\(.bench) \(.run) \(.value)"] == ["x gcc 5", "x icx 3", "y gcc 2", "y icx 6"]'
	rejects "t.csv:3: some rows name their benchmark" 'benchmark,symbol,time\nx,f,1\n,g,2\n'
}

@test "repeats are averaged, and events are never added together" {
	gives 'f=2' 'run,trial,symbol,time\na,1,f,1\na,2,f,3\n'
	gives 'f=1 f=3' 'event,symbol,samples\ncycles,f,1\nfaults,f,3\n'
}

@test "marked functions and bare module totals are never counted twice" {
	printf 'benchmark,symbol,sample,size\nx,[.] f,60,8\nx,app,90,99\nx,[.] g,20,4\nx,libc.so.6,10,7\n' |
		parse-table >t.prs
	same 'x/f=60 x/g=20' "$(cells -k symbol t.prs)"
	same 'x/[unknown]/f=60 x/[unknown]/g=20' "$(cells -k module,symbol t.prs)"
	same 'x/app=90 x/libc.so.6=10' "$(cells -k module t.prs)"
	same 'x=100' "$(cells -k total t.prs)"
}

@test "the output of summarize --variation reads back" {
	printf 'run,trial,module,symbol,samples\na,1,=m,-f,90\na,2,=m,-f,100\na,3,=m,-f,110\n' |
		parse-table | summarize --variation | parse-table >t.prs
	same '-f=10' "$(cells -k symbol -m sample-variation-average t.prs)"
	same '=m=10' "$(cells -k module t.prs)"
	printf 'benchmark,symbol,sample_variation_average\n,app,2\n' | parse-table |
		summarize -f json | holds '.cells[0].module == "app"'
}

@test "flags choose and rename columns" {
	local table='what,where,host,a,b (ms)\nf,m,x,1,2\nf,m,y,3,4\n'
	rejects "t.csv:1: no heading such as function or library, found 'what'" "$table"
	printf '%b' "$table" | parse-table --key symbol=what,module=2 --key run=Host -m time=b -B z |
		summarize -f json | holds '[.cells[] | [.bench, .module, .symbol, .run, .metric, .value, .unit]] ==
			[["z", "m", "f", "x", "time", 2, "ms"], ["z", "m", "f", "y", "time", 4, "ms"]]'
	rejects "no column is called 'c'" "$table" --key symbol=what -m c
	rejects "no column is called 'who'" "$table" --key symbol=who
	rejects "--key expects KEY=COLUMN" "$table" --key colour=what
	rejects "--decimal expects point or comma" "$table" --decimal x
	rejects "--footers expects keep or drop" "$table" --footers x
}

@test "a line column joins the source file" {
	printf 'Line,Source File,Samples\n12,a.c,5\n' | parse-table >t.prs
	same 'a.c:12=5' "$(cells -k source t.prs)"
}

@test "a damaged table is refused with its line" {
	rejects "t.csv:3: the last row is cut short" 'symbol,calls\nf,1\ng'
	rejects "t.csv:3: the last row is cut short" 'symbol,calls\nf,1\ng,'
	rejects "t.csv:4: the last row is cut short" 'symbol,calls\nf,1\n\noperator new'
	rejects "t.csv:3: the last row is cut short" '|symbol|calls|\n|-|-|\n|f|12'
	rejects "t.csv:2: expected 3 cells, found 2" 'symbol,calls,time\nf,1\ng,2,3\n'
	rejects "t.csv:2: expected 2 cells, found 3" 'symbol,calls\nf,1,200\n'
	rejects "t.csv:3: expected a number" 'symbol,weight,calls\nf,1,1\ng,12x,2\n'
	rejects "t.csv:2: expected a number" 'symbol,weight\nf,nan\n'
	rejects "t.csv:2: expected a number" 'symbol,time\nf,1e999\n'
	rejects "t.csv:2: expected a number" 'symbol,weight,calls\nf,1.2K,1\n'
	rejects "t.csv:2: expected a count of 0 or more" 'symbol,calls\nf,-1\n'
	rejects "t.csv:2: a quote in this row is not closed" 'symbol,calls\n"f,1\ng,2\n'
	rejects "t.csv:2: a quote in this row is not closed" 'symbol,calls,note\nf,1,"a\ng,2,"b"\n'
	rejects "t.csv:2: the name 'f,1' runs over a line end" 'symbol,calls\n"f,1\ng",2\n'
	rejects "t.csv:1: two columns are called 'time'" 'symbol,time,Time\nf,1,2\n'
	rejects "t.csv:1: the table has no rows" 'symbol,calls\n'
	rejects "t.csv:1: expected a header" 'f,1\ng,2\n'
	rejects "the input is empty" ''
	rejects "binary data" 'symbol,calls\nf\0,1\n'
}

@test "an endless line or quote is refused" {
	refuses "longer than the limit" parse-table < <(echo symbol,calls && yes | tr -d '\n')
	refuses ":2: a quote in this row is not closed" parse-table < <(printf 'symbol,calls\n"' && yes)
}

@test "memory follows the names, not the rows" {
	need_plain_build
	awk 'BEGIN { print "symbol,rank,calls"; for (i = 0; i < 2e6; i++) print "f" i % 2 "," i ",1" }' |
		under_mib 16 parse-table --duplicates add >t.prs
	same 'f0=1000000 f1=1000000' "$(cells t.prs)"
}

@test "VTune's hotspots are complete, in seconds, with overloads kept apart" {
	printf '%s\n' 'Function,CPU Time,Module,Function (Full),Source File,Start Address' \
		'f,1.5,app,f(int),a.c,0x10' 'f,0.5,app,f(long),a.c,0x20' 'g,1.0,app,g(),[Unknown],0x30' \
		'g,2.0,app,g(),[Unknown],0' >old.csv
	head -n 3 old.csv >new.csv
	same 'app/f(int)=1.5 app/f(long)=0.5 app/g=3' "$(parse-table old.csv | cells)"
	join-runs old.csv new.csv </dev/null | summarize -f json |
		holds '.unmatched == [] and all(.cells[]; .metric == "cpu-time" and .unit == "s")'
}

@test "the three real VTune tables give their own cells" {
	need_corpus
	local setup time bound latency table total
	while read -r setup time bound latency; do
		table=$CORPUS/tables/vtune-hotspots-$setup.csv
		parse-table "$table" | summarize -f json -m cpu-time,memory-bound,average-latency |
			holds "[.cells[] | select(.symbol == \"func@0x1d6d0\").value] == [$time, $bound, $latency]"
		total=$(sed -E 's/^("[^"]*"|[^,]*),//' "$table" | awk -F, '{ s += $1 } END { printf "%.6f", s }')
		parse-table "$table" | summarize -f json -k total -m cpu-time,memory-bound,average-latency |
			holds "(.cells[0].value | near($total)) and [.cells[1:][].value] == [null, null]"
	done <<-END
		dram 258.918706 20.7 7
		kdax 262.979127 14.3 7
		mem 262.619134 23.2 7
	END
}

@test "the SPEC table as --noise lets quantum_cnot rise by 15%, but not P7Viterbi" {
	need_corpus
	rise() {
		printf 'run,symbol,samples\nold,%s,100000\nold,x,9000000\nnew,%s,115000\nnew,x,9000000\n' "$1" "$1" |
			parse-table | check-runs --min-cost 0 --assume-noise 0 "${@:2}"
	}
	run -1 rise quantum_cnot
	run -0 rise quantum_cnot --noise "$CORPUS/tables/spec2006-variation.csv"
	run -1 rise P7Viterbi --noise "$CORPUS/tables/spec2006-variation.csv"
}

@test "a cell means the same however it is quoted" {
	printf '%s\n' 'Function,Calls' '"f<a, b>",1' '"f<a, b>","2"' ' "f<a, b>",4' '"f<a, b>" ,8' \
		'operator""_km,16' '"operator""""_km",32' >quoted.csv
	parse-table --duplicates add quoted.csv | summarize -f json |
		holds '[.cells[] | [.symbol, .value]] == [["operator\"\"_km", 48], ["f<a, b>", 15]]'
}

@test "of two faults, the earlier is the one reported" {
	rejects 't.csv:3: expected 2 cells' 'Function,Calls\nf,1\ng,2,3\nh,4\n"i,5\n'
	rejects "t.csv:3: 'f' is also on line 2" 'Function,Calls\nf,1\nf,2\n\nFunction,Time\nh,1\ng,x\n'
	{ echo Function,Calls && seq -f 'f%.0f,1' 9000 && echo g,2,3 && printf 'h\0,4\n'; } >t.csv
	refuses 't.csv:9002: expected 2 cells' parse-table t.csv
}

@test "a table of names alone has no column of numbers" {
	rejects 'no column of numbers' "tid,comm\n$(printf '1,a\\n%.0s' {1..40})"
}

@test "a number may start at its decimal mark" {
	gives 'f=0 g=0.25 h=50' 'Function,Time\nf,.000\ng,.250\nh,.5e2\n'
}

# hinted TABLE [PARSE-TABLE-OPTION...]: the table is refused; runs the command that the message ends in.
hinted() {
	printf '%b' "$1" >"my t.csv"
	refuses "as in: parse-table" parse-table "${@:2}" "my t.csv" >&2
	eval "$(sed 's/.*as in: //' refused.err)"
}

# by_run: the stream's values as BENCH/RUN/SYMBOL=VALUE.
by_run() {
	join-runs | summarize -f json | jq -r '[.cells[] | "\([.bench, .run, .symbol | values] | join("/"))=\(.value)"] |
		sort | join(" ")'
}

@test "rows with the same names are not added, and the hint takes them as repeats" {
	local table='Compiler,Function,Time (s)\ngcc,f,9\ngcc,f,10\ngcc,f,11\nclang,f,12\nclang,f,13\n'
	rejects "t.csv:3: 'f' is also on line 2" "$table"
	same 'clang/f=12.5 gcc/f=10' "$(hinted "$table" | by_run)"
	same 'my t/f=2' "$(hinted 'id,symbol,calls\n1,f,1\n2,f,3\n' | by_run)"
	same 'my t/f=31' "$(hinted 'symbol,Overhead (%)\nf,30\nf,31\nf,32\n' | by_run)"
	gives 'f=4' 'symbol,calls\nf,1\nf,3\n' --duplicates add
	rejects "--duplicates expects add or repeats" "$table" --duplicates x
}

@test "rows that differ in a setting are not added, and the hint keeps them apart" {
	local table='Function,Threads,Time (s)\nf,1,100\nf,2,52\n'
	rejects "t.csv:3: 'f' is also on line 2; rows that differ in 'Threads'" "$table"
	same '1/f=100 2/f=52' "$(hinted "$table" | by_run)"
	same '-O3/f=2 my t/f=5' "$(hinted 'Function,Flags,Time\nf,,5\nf,-O3,2\n' | by_run)"
	same '1 10/f=1 1 20/f=2 2 10/f=3' "$(hinted 'symbol,np,N,time\nf,1,10,1\nf,1,20,2\nf,2,10,3\n' | by_run)"
	same 'x 1/gcc/f=3 x 2/gcc/f=1' \
		"$(hinted 'test,compiler,what,np,time\nx,gcc,f,1,2\nx,gcc,f,1,4\nx,gcc,f,2,1\n' --key symbol=what | by_run)"
}

@test "rows that the table shows to be parts of one cost are added" {
	gives 'f=3' 'Function,Address,Time\nf,0x10,1\nf,0x20,2\n'
	gives 'f=3' 'Function,Rank,Time\nf,0,1\nf,1,2\n'
	gives 'f=3' 'Function,Caller,Time\nf,a,1\nf,b,2\n'
	gives 'f=9 g=1' 'Time (%),Time (ns),Grid,Name\n50,5,1x1,f\n40,4,2x2,f\n10,1,1x1,g\n'
	rejects "'f' is also on line 2" 'Function,Rank,Time\nf,0,1\nf,1,2\nf,0,1\n'
	rejects "'f' is also on line 2" 'Time (%),Name\n90,f\n10,g\nTime (%),Name\n80,f\n20,g\n'
}

@test "every hint is a command that works, also when join-runs read the table" {
	same 'f=7' "$(hinted 'n,what\n7,f\n' | cells)"
	same 'f=30 g=10' "$(hinted 'symbol,calls\nf,30\ng,10\nmax,30\n' | cells)"
	same 'f=1' "$(hinted 'symbol,time,Time\nf,1,2\n' | cells)"
	same 'f=1' "$(hinted 'symbol,Symbol,time\nf,g,1\n' | cells)"
	printf 'symbol,time\nf,1\nf,3\n' >t.csv
	refuses "as in: parse-table --duplicates repeats t.csv" join-runs t.csv </dev/null
}

@test "self cost comes first, and inclusive cost is never added" {
	local header
	for header in 'Total Time (ms),Self Time (ms)' 'time (inc),time' 'Time,Self Time' 'Total,Self' \
		'Inclusive (s),Exclusive (s)' 'cumtime,tottime' 'cum,flat' 'Total %,Self %' \
		'Total samples,Self samples' 'Time (s),Own (ms)' 'Total Time,Net Time' \
		'Time with children,Time without children'; do
		gives 'kernel=90 main=10' "Function,$header\nmain,100,10\nkernel,90,90\n"
	done
	printf 'Function,Total Time (ms),Self Time (ms),Total Calls\nmain,100,10,1\nkernel,90,90,5\n' |
		parse-table | summarize -k total -f json -m total-time,self-time,total-calls |
		holds '[.cells[].value] == [null, 100, 6]'
}

@test "time comes before other costs, those before calls, and percentages last" {
	gives 'f=4' 'Time (%),Calls,Samples,Total Time (ns),Avg (ns),Name\n1,2,3,4,5,f\n'
	gives 'f=3' 'Time (%),Calls,Samples,Name\n1,2,3,f\n'
	gives 'f=3' 'Function,Share (%),Calls,Misses\nf,1,2,3\n'
	gives 'f=2' 'Time (%),Instances,Name\n1,2,f\n'
}

@test "an indented tree has self costs, or says that it has" {
	gives 'app/main=1 app/solve=7 libc/memcpy=5' \
		'Function Stack,CPU Time:Total,CPU Time:Self,Module\nTotal,100,0,[Unknown]\n main,100,1,app\n  solve,70,7,app\n   memcpy,15,2,libc\n  memcpy,23,3,libc\n'
	local table='Name,Time\nmain,10\n  solve,9\n    copy,2\n'
	rejects "t.csv:1: the rows are nested, so 'Time' may include" "$table"
	hinted "$table" | summarize -k total -f json | holds '.cells[0].value == null'
	gives 'copy=2 main=10 solve=9' "$table" -m self=2
	gives 'f=3 g=2 h=1' 'Name,Time\nf,3\n g,2\nh,1\n'
}

@test "a column of units converts each row, or keeps unlike rows apart" {
	gives 'a=0.002 b=5' 'name,iterations,real_time,time_unit\na,1000,2,ms\nb,10,5,s\n'
	gives 'a=2 b=1.5' 'name,value,unit\na,2,MB\nb,1500,kB\n'
	printf 'name,value,unit\na,2,ms\nb,3,MB\n' | parse-table | summarize -f json |
		holds '[.cells[] | [.event, .value]] | sort == [["MB", 3], ["ms", 2]]'
	printf 'name,score,units\na,2,ops/s\n' | parse-table | summarize -f json | holds '.cells[0].unit == "ops/s"'
	gives 'f=1 g=5' 'Function,Unit,Time (s)\nf,core.c,1\ng,io.c,5\n'
	rejects "t.csv:3: 'ops/ms' puts rates and costs in one column" 'name,value,unit\na,2,ns\nb,3,ops/ms\n'
	rejects "t.csv:3: expected a unit" 'name,time,unit\na,2,ms\nb,3,\n'
}

@test "a unit may be a word of the heading, or stand in the title" {
	local table
	for table in 'symbol,time_ms\nf,3' 'symbol,Time [msec]\nf,3' 'symbol,timeMs\nf,3' 'symbol,time（ms）\nf,3' \
		'Times in ms\nsymbol,time\nf,3' 'Hot (top ten, milliseconds)\nsymbol,time\nf,3'; do
		printf '%b\n' "$table" | parse-table | summarize -f json |
			holds '.cells[0] | .metric == "time" and .unit == "ms" and .value == 3'
	done
	printf 'It took 5 ms\nsymbol,time\nf,3\n' | parse-table | summarize -f json | holds '.cells[0].unit != "ms"'
	printf 'symbol,Time (min),Time (max)\nf,3,4\n' | parse-table | summarize -f json -m time-min |
		holds '.cells[0].unit != "min"'
	printf 'symbol,percent\nf,3\n' | parse-table | summarize -f json | holds '.cells[0].unit == "%"'
}

@test "subtotals are dropped, whatever column their label is in" {
	same 'clang/f=2 gcc/f=1' "$(printf 'Time;Function;Compiler\n1;f;gcc\n2;f;clang\n3;;Total\n' | parse-table | by_run)"
	gives 'f=3 g=1 h=2 i=5' 'symbol,calls\nf,3\ng,1\nTotal,4\nh,2\ni,5\nTotal,7\n'
	gives 'f=3 h=2' 'symbol,calls\nf,3\nSubtotal,3\nh,2\nSubtotal,2\nTotal,5\n'
	gives 'm/f=3 m/g=1 n/h=2' 'module,symbol,calls\nm,,4\nm,f,3\nm,g,1\nn,,2\nn,h,2\n'
	gives 'f=3 g=1 h=2 i=5' 'symbol,calls\nf,3\ng,1\nm total,4\nh,2\ni,5\nn total,7\n'
	gives 'm/f=3' 'module,symbol,calls\nm,f,3\nm,(total),3\n'
	gives 'm/f=3 m/g=1' 'module,symbol,calls\nm,,4\n,f,3\n,g,1\n'
	gives 'm/[unknown]=2 m/f=3' 'module,symbol,calls\nm,f,3\nm,,2\n'
	gives 'f=3' 'symbol,thread,calls\nf,1,1\nf,2,2\nf,all,3\n'
	gives 'f=3' 'symbol,rank,calls\nf,0,1\nf,1,2\nf,*,3\n'
	gives 'f=3' 'symbol,thread,calls\nf,all,3\n'
	gives 'f=2' 'symbol,trial,time\nf,1,1\nf,2,3\nf,max,3\n'
}

@test "a table with no header does not lose its first row" {
	rejects "t.csv:1: expected a header, found the row of 'libc'" 'libc\t1200\nlibm\t300\n' --key module=1
	rejects "t.csv:1: expected a header" 'f,,1,2\ng,,3,4\n' --key symbol=1 -m time=3
	gives 'f=1' 'Loop,2023,2024\nf,1,2\n' --key symbol=Loop -m 2023
}

@test "each table of a file is a benchmark, named after its title" {
	local first='Time (ns),Calls,Name\n9,3,malloc\n\n' second='Time (ns),Instances,Name\n5,2,gemm\n'
	gives 'kern_sum/gemm=5 table 1/malloc=9' "${first}Processing [r.sqlite] with [/opt/kern_sum.py]... \n$second"
	gives 'table 1/malloc=9 table 2/gemm=5' "$first$second"
	gives 'x API calls/malloc=9 x OS calls/malloc=9' "API calls:\n${first}OS calls:\n$first" -B x
	gives 'f=1 g=2' 'My page\nsymbol,calls\nf,1\n\nMy page\nsymbol,calls\ng,2\n'
	printf '%b' "${first}Address,Size (MB)\n0x10,3\n" | parse-table 2>&1 >/dev/null | grep 'were not read: 1'
}

@test "hatchet's, Nsight's and VTune's real delimited tables give their own cells" {
	need_corpus
	parse-table "$CORPUS"/tables/more/hatchet--* >hatchet.prs
	parse-table "$CORPUS"/tables/more/tachep* >nsys.prs
	parse-table "$CORPUS"/tables/more/inferno--* >vtune.prs
	same $((999238 + 999390 + 1000306 + 999308)) "$(summarize -k total -f json hatchet.prs | jq '.cells[0].value')"
	summarize -f json nsys.prs | holds '.cells[] | select(.symbol == "poll") |
		.bench == "osrt_sum" and .value == 1122669482 and .unit == "ns"'
	summarize -f json -m total nsys.prs | holds 'any(.cells[]; .value == 3.146 and .unit == "MB")'
	summarize -k total -f json vtune.prs | holds '.cells[0].value | near(0.168572)'
}

@test "a table with too many columns is refused" {
	rejects "more columns of names than the limit of 64" "symbol,time$(printf ',run%.0s' {1..70})\nf,1\n"
	rejects "more metrics than the limit of 1024" "symbol$(printf ',x%d' {1..1100})\nf,1\n"
}

# long HEADER ROW LAST-ROWS: more rows than are held back; ROW is a format for its number.
long() {
	echo "$1"
	seq -f "$2" 40000
	printf '%b' "$3"
}

@test "rows far down a long table are read as its first rows would be" {
	long 'symbol;time;misses' 'f%.0f;1;' 'g;0.5;7\nTotal;40000.5;7\n' | parse-table |
		summarize -k total -m time,misses -f json | holds '[.cells[].value] == [40000.5, 7]'
	long 'symbol,metric,value,unit' 'f%.0f,time,1,ms' 'g,time,1,s\ng,memory,3,MB\n' | parse-table |
		summarize -k total -f json | holds '[.cells[].value] | sort == [3, 41000]'
	long 'symbol,np,time' 'f%.0f,1,2' 'f1,2,1\n' >t.csv
	refuses "t.csv:40002: 'f1' is also on line 2; rows that differ in 'np'" parse-table t.csv
	long 'symbol;time' 'f%.0f;1,5' 'g;2.5\n' >t.csv
	refuses "t.csv:40002: '2.5' under 'time' has another decimal mark" parse-table t.csv
	long 'symbol,time' 'f%.0f,1' 'g,2ms\n' >t.csv
	refuses "t.csv:40002: expected a number in the unit of the other rows" parse-table t.csv
}

@test "a benchmark harness's table is left to parse-bench" {
	rejects "input for parse-bench" 'command,mean,stddev,median,user,system,min,max\na,2,0,2,1,1,2,2\n'
	rejects "input for parse-bench" 'name,iterations,real_time,cpu_time,time_unit,label,error_occurred\nf,9,1,1,s,,\n'
	gives 'v=4 v_mean=1 v_stddev=3' 'symbol,time\nv,4\nv_mean,1\nv_stddev,3\n'
}

@test "a pivot table names each module once" {
	gives 'libc/memcpy=10 libc/strlen=5 libm/sin=7' \
		'Library,Function,Time\nlibc,memcpy,10\n,strlen,5\nlibc Total,,15\nlibm,sin,7\nlibm Total,,7\nGrand Total,,22\n'
}

@test "in a long form, each variable is an event, and its units convert" {
	gives 'f=1 f=3' 'function,variable,value\nf,time,1\nf,calls,3\n'
	printf 'function,metric,value,unit\nf,time,1.5,s\ng,time,250,ms\nf,memory,3,MB\n' | parse-table |
		summarize -k total -f json | holds '[.cells[].value] | sort == [1.75, 3]'
}

@test "summarize's tables read back" {
	local format
	printf 'symbol,time (s),calls\n"`a|b`",100.4,1\n__init__,101.4,2\n' | parse-table >t.prs
	for format in csv tsv; do
		same '__init__=101.4 `a|b`=100.4' "$(summarize -f $format t.prs | parse-table | cells)"
		same '__init__=101.4 __init__=2 `a|b`=1 `a|b`=100.4' \
			"$(summarize -f $format -m time,calls t.prs | parse-table | cells)"
	done
	same '__init__=101 `a|b`=100' "$(summarize -f markdown t.prs | parse-table | cells)"
}

@test "the chosen main metric stays first, however far down its numbers start" {
	long 'symbol,time,misses' 'f%.0f,1,' 'g,2,7\n' | parse-table -m misses,time |
		summarize -k total -f json | holds '.cells[0] | .metric == "misses" and .value == 7'
}

@test "a figure that does not add up is unknown if one part of the row lacks it" {
	printf 'symbol,time,IPC\nf,1,2\nf,1,NA\ng,1,3\n' | parse-table --duplicates add >t.prs
	same 'f=null g=3' "$(cells -m ipc t.prs)"
}

@test "a plain table with a unit in each row is read, though its headings are Google Benchmark's" {
	printf 'name,iterations,real_time,cpu_time,time_unit\nBM_a,1000,900,900,ns\nBM_b,10,5,5,ms\n' | parse-table |
		summarize --format json | holds '[.cells[].share * 10000 | round] == [9998, 2]'
}

@test "fewer frames a second are worse" {
	run -1 check-runs < <(printf 'run,function,FPS\nold,a,60\nnew,a,30\n' | parse-table)
}

@test "a shortened cProfile report states the time of all its functions" {
	for run in old=0.680 new=1.699; do
		printf '  23 function calls in %s seconds\n\n   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n       10    0.652    0.065    0.652    0.065 v.py:2(a)\n' \
			"${run#*=}" | parse-table --run "${run%=*}"
	done >both.prs
	run -1 check-runs both.prs
	[[ $output == *"elapsed time 680 ms to 1.70 s"* ]]
}
