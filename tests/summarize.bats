#!/usr/bin/env bats
load common
load compose

@test "one run is a hot list, with the rest in one row" {
	profile a '/a!f=1' '/a!g=600' '/a!h=1399' '/a!i=2000'
	same "$(
		cat <<-'END'
			CPU time by module and symbol, event cpu-clock

			                   ------ a -------
			module     symbol  CPU time   share
			-----------------------------------
			/a         i        2.00 us  50.00%
			/a         h        1.40 us  34.98%
			(2 other)            601 ns  15.02%
			-----------------------------------
			total               4.00 us

			a: estimated from 4 samples
		END
	)" "$(summarize --top 2 a.prs)"
}

@test "two runs give shares and change, the largest differences first" {
	profile a '/a!steady=1000' '/a!slower=100' '/a!gone=50'
	profile b '/a!steady=1001' '/a!slower=300' '/a!new=20'
	summarize --format json a.prs b.prs | holds '.cells | map(select(.run == "b")) |
		map(.symbol) == ["slower", "gone", "new", "steady"] and map(.change)[:3] == [2, -1, null]
		and .[1].value == 0 and (.[0].abs_diff | near(300 / 1321 - 100 / 1150))'
}

@test "counts are exact to 64 bits, and a sum past that is an error" {
	profile a '/a!f=18446744073709551614' '/a!f=1'
	summarize --format csv a.prs | grep -F ',18446744073709551615,'
	profile b '/a!f=18446744073709551615' '/a!f=1'
	refuses "overflows" summarize b.prs
	profile c '/a!f=18446744073709551615' '/a!g=1'
	refuses "overflows" summarize c.prs
}

@test "events are never added, and single events pair up whatever their spelling" {
	{ sample -e cycles -p 5 '/a!f' && sample -e faults -p 7 '/a!f'; } | parse-perf --run a >a.prs
	sample -e cycles -p 6 '/a!f' | parse-perf --run b >b.prs
	sample -e cycles:u -p 8 '/a!f' | parse-perf --run c >c.prs
	same $'cycles 5 6\nfaults 7' "$(rows --by total a.prs b.prs)"
	same "/a f 6 8" "$(rows b.prs c.prs)"
	summarize b.prs c.prs | grep -F 'event cycles in b, event cycles:u in c'
}

@test "each benchmark has a table, a run without one joins all, and an overview follows" {
	sample -p 100 '/a!f' | parse-perf --run old >all.prs
	sample -p 200 '/a!f' | parse-perf --run new --bench x >>all.prs
	sample -p 800 '/a!f' | parse-perf --run new --bench y >>all.prs
	same $'x /a f 100 200\ny /a f 100 800' "$(rows all.prs)"
	summarize --format json all.prs |
		holds '(.agreement | map(.bench)) == ["x", "y"] and (.overview[0].geomean_change | near(3))'
	summarize all.prs | grep -E '^new +old +CPU time +2 +\+300.0%'
}

@test "inclusive counts a sample once under recursion, as a share of the whole" {
	{ sample -p 3 '/a!f' '/a!f' '/a!main' && sample -p 1 '/a!main'; } | parse-perf >a.prs
	same $'/a f 3\n/a main 4' "$(rows --metric inclusive a.prs)"
	summarize --metric inclusive --format json a.prs | holds '[.cells[].share] == [1, 0.75]'
}

@test "stack-changes counts named user frames from the first change, thread by thread" {
	{
		sample -t 1 '/a!f' '/a!main'
		sample -t 2 '/a!g' '/a!main'
		sample -t 1 '[kernel.kallsyms]!k!ffffffff81000000' '/a![unknown]' '/a!f+0x8' '/a!main'
		sample -t 1 '/a!f' '/a!g' '/a!main'
	} | parse-perf >a.prs
	same $'/a f 2\n/a g 2\n/a main 2' "$(rows --metric stack-changes a.prs)"
}

@test "with no metric in common, runs are compared by share only" {
	profile a '/a!f=3' '/a!g=1'
	printf 'function,time\nf,1.5\ng,1.5\n' | join-runs a.prs >both.prs
	summarize both.prs | grep -F 'by share only'
	summarize --format json both.prs | holds '.cells[:2] | map([.symbol, .metric, .share, .change]) ==
		[["f", "period", 0.75, null], ["f", "time", 0.5, null]]'
}

@test "missing is not zero" {
	printf 'function,time\nf,1.5\ng,0.5\n' | parse-table --complete --run a >a.prs
	printf 'function,time\nf,2.5\n' | parse-table --complete --run b >b.prs
	printf 'function,time\nf,2.5\n' | parse-table --run partial >partial.prs
	summarize -f json a.prs b.prs | holds '.cells[] | select(.symbol == "g" and .run == "b") |
		.value == null and .share == 0 and .change == -1'
	summarize -f json a.prs partial.prs |
		holds '[.cells[].share] == [1, 1] and (.unmatched | map([.symbol, .value])) == [["g", 0.5]]'
	summarize -f csv a.prs partial.prs | grep -x 'g,a,time,0.5,NA,NA,NA,NA,.*,false'
	summarize a.prs partial.prs | grep -F 'a: 25.00% of its time is unmatched'
}

@test "an unknown key, metric or format is refused with the choices" {
	profile a '/a!f=1'
	refuses "the keys are bench" summarize --by function a.prs
	refuses "there are: period, samples, inclusive, stack-changes, calls" summarize --metric time a.prs
	refuses "--format expects text, markdown" summarize --format xml a.prs
}

@test "text fits any width, with long and wide names" {
	long=$(printf 'Outer<%0150d>::method' 0)
	for run in a b c d e f; do profile $run "/usr/lib/x86_64/libfoo.so!$long=1234567" '/a!関数名関数名=7654321'; done
	for width in 40 80 120; do
		COLUMNS=$width summarize ./?.prs >text
		[ "$(LC_ALL=C.UTF-8 wc -L <text)" -le $width ]
		[ "$(grep -o '1.23 ms' text | wc -l)" -eq 6 ]
	done
	summarize a.prs >text
	grep -E 'Outer<0+\.\.\.0+>::method' text
	same "$(grep -F Outer text | LC_ALL=C.UTF-8 wc -L)" "$(grep -F 関 text | LC_ALL=C.UTF-8 wc -L)"
}

@test "colour and bars are for terminals only, and NO_COLOR is obeyed" {
	profile a '/a!f=100'
	profile b '/a!f=200'
	on_terminal() { TERM=xterm script -qec "summarize a.prs b.prs" /dev/null; }
	[[ $(on_terminal) == *█*$'\e[31m+100.0%'* ]]
	[[ $(NO_COLOR=1 on_terminal) != *$'\e'* ]]
	[[ $(summarize a.prs b.prs) != *[$'\e'█]* ]]
}

@test "hostile names stay text in every format" {
	names=('<img src=x onerror=alert(1)></script>' '=1+2' 'a|b' $'\e[31mred' $'bad\xff' 'say "hi", ok')
	for name in "${names[@]}"; do printf 'app     1     1.000000: c: \n\t%16s %s (/a)\n\n' 10 "$name"; done |
		parse-perf --run $'run\e' >a.prs
	for format in text markdown csv tsv json; do
		summarize --format $format a.prs >"out.$format"
		iconv -f UTF-8 -t UTF-8 "out.$format" >/dev/null
		run ! grep -q $'\e' "out.$format"
	done
	holds '[.cells[].symbol] | sort == ["\u001b[31mred", "<img src=x onerror=alert(1)></script>", "=1+2",
		"a|b", "bad\\xff", "say \"hi\", ok"]' <out.json
	grep -F "/a,'=1+2," out.csv
	grep -F '"say ""hi"", ok"' out.csv
	grep -F $'\t'"'=1+2" out.tsv
	grep -F "| \`a\\|b\` |" out.markdown
	grep -F "| \`<img src=x onerror=alert(1)></script>\` |" out.markdown
}

@test "variation is the deviation over the mean, averaged over runs" {
	for period in 90 100 110; do sample -p $period '/opt/app!f' | parse-perf --bench b --run x; done >all.prs
	for period in 70 100 130; do sample -p $period '/opt/app!f' | parse-perf --bench b --run y; done >>all.prs
	same $'benchmark,symbol,period_variation_average,sample_variation_average\nb,[.] f,20,0\nb,app,20,0' \
		"$(summarize --variation all.prs)"
	profile single '/a!f=1'
	refuses "needs repeats" summarize --variation single.prs
}

@test "the top rows in text are the first of all the rows, ties included" {
	make-profile perf --samples 3000 --symbols 900 --depth 0 | parse-perf >a.prs
	summarize --by symbol --format tsv a.prs | tail -n +2 | cut -f 1 >all
	[ "$(wc -l <all)" -gt 600 ]
	for top in 1 7 20 250 500; do
		same "$(head -n $top all)" "$(summarize --by symbol --top $top a.prs | grep -o '^space[^ ]*')"
	done
	same "$(head -n 20 all)" "$(summarize --by symbol a.prs | grep -o '^space[^ ]*')"
}

@test "a report counts skipped lines and lost samples, each only if there are any" {
	{ sample '/a!f' && echo 'app     1     2.000000: PERF_RECORD_LOST lost 65'; } >lost.txt
	same 'lost, lost.txt: samples lost: 65' "$(parse-perf lost.txt | summarize | grep ': [ls]')"
	{ sample '/a!f' && echo 'a stray line' && sample '/a!f'; } >stray.txt
	same 'stray, stray.txt: lines skipped: 1' "$(parse-perf stray.txt | summarize | grep ': [ls]')"
}
