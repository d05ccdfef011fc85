#!/usr/bin/env bats
load common
load compose

# Prints a file's rows in the layout of *.expected.tsv.
leaf_table() {
	parse-perf "$1" | summarize --by event,module,symbol --metric samples,period --format json |
		jq -r '.cells | group_by([.event, .module, .symbol])[] |
			[.[0].event, .[0].module, .[0].symbol, .[].value] | join("\t")' | LC_ALL=C sort
}

expected_rows() {
	tail -n +2 "$1" | LC_ALL=C sort
}

@test "every case gives its expected samples and periods" {
	for text in "$DATA"/perf/*.txt; do
		[[ $text != */header-only.txt ]] || continue
		echo "$text"
		same "$(expected_rows "${text%.txt}.expected.tsv")" "$(leaf_table "$text")"
	done
}

@test "CRLF, a byte order mark and stripped trailing blanks change nothing" {
	for text in "$DATA"/perf/*.txt; do
		[[ $text != */header-only.txt && $text != */no-final-newline.txt ]] || continue
		echo "$text"
		{ printf '\357\273\277' && LC_ALL=C sed 's/$/\r/' "$text"; } >windows.txt
		LC_ALL=C sed 's/ *$//' "$text" >stripped.txt
		for variant in windows.txt stripped.txt; do
			same "$(expected_rows "${text%.txt}.expected.tsv")" "$(leaf_table $variant)"
		done
	done
}

@test "text that lost its tabs or its padding gives the same rows" {
	for name in basic-callgraph oneline-no-callgraph events-mixed inlined-frames; do
		expand "$DATA/perf/$name.txt" >spaces.txt
		sed -E 's/^[[:space:]]+//; s/ +/ /g' "$DATA/perf/$name.txt" >collapsed.txt
		for variant in spaces.txt collapsed.txt; do
			same "$(expected_rows "$DATA/perf/$name.expected.tsv")" "$(leaf_table $variant)"
		done
	done
}

@test "a comm can imitate any column" {
	for expected in "$DATA"/perf/*.threads.tsv; do
		same "$(expected_rows "$expected")" "$(parse-perf "${expected%.threads.tsv}.txt" |
			summarize --by thread,comm --metric samples --format json |
			jq -r '.cells[] | [.thread, .comm, .value] | join("\t")' | LC_ALL=C sort)"
	done
	printf '%s    42     7.000001:          9 cycles: \n\t%16s f (/a)\n\n' '1.000000: 5 x:' 10 >odd.txt
	same "cycles 42 1.000000: 5 x: 9" "$(parse-perf odd.txt | rows --by event,thread,comm)"
}

@test "wide thread ids, cpu, misc, time of day and nanoseconds are read" {
	{
		printf 'app     123/124     [001] U     2026-01-02 03:04:05.000001     5.000000001:          7 cycles: \n'
		printf '\t%16s f+0x4 (/bin/app+0x1004)\n\n' 1004
		printf 'app       9     6.000000001:          3 raw 0x1a8: \n\t%16s g (/bin/app)\n\n' 10
	} >wide.txt
	same $'cycles /bin/app f 124 app 7\nraw 0x1a8 /bin/app g 9 app 3' \
		"$(parse-perf wide.txt | rows --by module,symbol,thread,comm)"
}

@test "one-line samples need no header fields" {
	printf ' %16s %s (/bin/app)\n' 401150 work 401160 work abc123 rest >bare.txt
	same $'/bin/app rest 1\n/bin/app work 2' "$(parse-perf bare.txt | rows)"
}

@test "addresses, registers and metrics around the leaf are no samples and no skipped lines" {
	{
		printf '%16s   100 [000]          5 cycles: %16s %16s f+0x4 (/a) ABI:2    AX:0x1 %16s\n' app 7f00 1004 1b00
		printf 'app   100     1.000000:          7 cycles: \n\t%16s g (/a)\n%16s\n' 1008 1b00
		printf 'app   100     1.000000: \tmetric:     0.51  insn per cycle\n'
	} >extra.txt
	same $'/a f 5\n/a g 7' "$(parse-perf extra.txt 2>err | rows)"
	[ ! -s err ]
}

@test "many tabbed lines that are no frames are each skipped" {
	{ sample | head -n 1 && awk 'BEGIN { while (n++ < 1000000) print "\tx" }'; } | parse-perf 2>err >/dev/null
	grep -F 'skipped 1000000 ' err
}

@test "progress shows on a terminal once reading passes a second, and is erased" {
	make-profile perf --samples 3000 >part.txt
	shown=$(script -qec '{ cat part.txt; sleep 1.3; cat part.txt; } | parse-perf >/dev/null' /dev/null)
	[[ $shown == *"read "*" MB"*$'\r\e[K' ]]
}

@test "a source line belongs to its frame" {
	parse-perf "$DATA/perf/srcline-inlined.txt" | summarize --by symbol,source --metric samples -f json |
		holds '.cells | any(.symbol == "core_step" and .source == "fold.c:3" and .value == 2)'
}

# stacks: a line for each sample of the text on standard input, with its functions from the root.
stacks() {
	parse-perf "$@" | export-runs --format jsonl | jq -r '.stack | values | map(.symbol) | join(";")'
}

@test "simpleperf's frames are read with the tab after the address, and its fields are no frames" {
	same $'main;hot\nmain;hot' "$(stacks <"$DATA/perf/simpleperf-space-frames.txt")"
	printf 'demo\t100 [001] 10.100001:\t\t1000000000 a:b:\n%16s\tf ([kernel.kallsyms])\n' ffffff8008081234 >in
	printf '\ttracing data:\n\t\tfd : 3\n\n' >>in
	same '[kernel.kallsyms] f 1000000000' "$(parse-perf in 2>err | rows)"
	same f "$(stacks in)"
	[ ! -s err ]
}

# waiting COOKIE FRAME...: a sample whose user frames are deferred. deferred COOKIE FRAME...: those.
waiting() {
	sample "${@:2}" "[unknown]!(cookie)!$1"
}

deferred() {
	sample "${@:2}" | sed "1s/:  .*/: DEFERRED CALLCHAIN [cookie: $1]/"
}

@test "deferred frames join every sample with their cookie, and are no samples" {
	same $'main;mprotect;do_syscall_64\nmain;mprotect;do_syscall_64' "$(stacks <"$DATA/perf/deferred.txt")"
	{
		waiting a1 '/k!copy' '/k!sys_read' && waiting b1 '/k!sys_write' && waiting c1 '/k!sys_exit'
		sample '/a!spin' && waiting a1 '/k!sys_read'
		deferred ff '/a!lost' '/a!main' && deferred b1 '/a!write' '/a!main' && deferred a1 '/a!read' '/a!main'
	} >in
	same $'spin\nmain;write;sys_write\nmain;read;sys_read;copy\nmain;read;sys_read\nsys_exit' "$(stacks in)"
	parse-perf in | grep -aF 'deferred user frames were not found: 1' >/dev/null
}

@test "deferred frames are found across fresh dictionaries, and waiting for them takes bounded memory" {
	need_plain_build
	{
		waiting a1 '/k!sys_read'
		make-profile perf --samples 200000 --symbols 0 --depth 2
		deferred a1 '/a!read' '/a!main'
		waiting COOKIE '/k!sys_exit' | awk -v RS= '{ split($0, part, "COOKIE")
			for (i = 0; i < 300000; i++) printf "%s%6x%s\n\n", part[1], i, part[2] }'
	} | under_mib 64 parse-perf | filter-runs --symbol '^sys_.*' | export-runs --format folded --metric samples >out
	same $'main;read;sys_read 1\nsys_exit 300000' "$(sort out)"
}

@test "a sample keeps its process and its CPU" {
	printf 'app %7d/%-7d [%03d]     1.000000:          1 cycles: \n' 7 8 0 7 9 12 5 5 -1 >in
	same $'5 [unknown]\n7 0\n7 12' "$(parse-perf in | summarize --by process,cpu --format json |
		jq -r '.cells[] | "\(.process) \(.cpu)"' | sort)"
}

@test "a guest's columns are no part of its comm" {
	{ cat "$DATA/perf/guest.txt" && sample '/a!f' | sed '1s/^/VM:  977 /'; } >in
	same $'cpu-clock 100 app 1\ncycles:G 3404 uname 250000' "$(parse-perf in | rows --by thread,comm)"
}

@test "a function that is marked inlined but has no host takes its known module, or gets a note" {
	sample 'inlined!mmap+0x13!20ca3' '/a!main+0x9!2009' >hostless.txt
	parse-perf hostless.txt >hostless.prs
	same '[unknown] mmap 1' "$(rows <hostless.prs)"
	grep -aqF 'perf script --no-inline' hostless.prs
	sample '/ld.so!mmap+0x1!20c91' | cat - hostless.txt | parse-perf >known.prs
	same '/ld.so mmap 2' "$(rows <known.prs)"
	run ! grep -aqF -- --no-inline known.prs
	sample '/libc.so!mmap+0x1!90001' | cat - hostless.txt | parse-perf >other.prs
	same $'/libc.so mmap 1\n[unknown] mmap 1' "$(rows <other.prs)"
}

@test "text without periods gets a note that says how to print them" {
	parse-perf "$DATA/perf/tracepoint-no-stack.txt" >unweighted.prs
	summarize unweighted.prs | grep -F 'perf script -F +period'
	summarize --format json unweighted.prs | holds '[.cells[].metric] | unique == ["samples"]'
	sample '/a!f' | parse-perf >weighted.prs
	run ! grep -aqF +period weighted.prs
}

@test "lines that end in CR alone are refused by that name" {
	sample '/a!f' | tr '\n' '\r' | refuses 'lines end in CR' parse-perf
}

@test "the large recordings give their expected values, in a stream of at most 1/50 for Node.js" {
	need_corpus
	for packed in "$CORPUS"/perf/large/*.txt.zst; do
		same "$(expected_rows "${packed%.txt.zst}.expected.tsv")" "$(leaf_table "$packed")"
	done
	[ "$(parse-perf "$CORPUS/perf/large/node.txt.zst" | wc -c)" -le $((437278503 / 50)) ]
}

@test "old and odd public output gives its expected samples and frames" {
	need_corpus
	while read -r name samples frames; do
		parse-perf "$CORPUS/perf/public/$name" | export-runs --format jsonl |
			holds "map(.stack | values) | length == $samples and (add | length) == $frames" --slurp
	done < <(tail -n +2 "$CORPUS/perf/public/EXPECTED.tsv")
}

@test "a real recording agrees with perf report" {
	need_program perf
	perf record -q -N -e cpu-clock -F 4000 -g -o perf.data -- \
		awk 'BEGIN { for (i = 0; i < 3e6; i++) s += sqrt(i) }' || skip "perf cannot record here"
	same "$(perf report -i perf.data --stdio --no-children -g none -F sample,dso -t , |
		awk -F , '/^ *[0-9]/ { gsub(/ /, ""); print $2, $1 }' | sort)" \
		"$(perf script -i perf.data --no-inline | parse-perf | rows --by module --metric samples |
			sed 's|.*/||' | sort)"
}

@test "skipped lines and lost samples are counted, said and kept" {
	{
		sample '/a!f'
		echo 'Failed to open /a, continuing without symbols'
		echo 'app   100     2.000000: PERF_RECORD_LOST lost 37'
		sample '/a!f'
	} >gaps.txt
	parse-perf gaps.txt 2>err | summarize --format json |
		holds '.cells[0].value == 2 and (.profiles[0] | .skipped_lines == 1 and .lost_samples == 37)'
	grep -F 'gaps.txt: skipped 1 unrecognized line' err
	grep -F 'lost 37 samples' err
	parse-perf "$DATA/perf/sideband-records.txt" 2>err >/dev/null
	[ ! -s err ]
}

@test "no samples, and a last line cut anywhere, are errors" {
	refuses "no samples" parse-perf "$DATA/perf/header-only.txt"
	sample '/opt/v2 (old)/a!leaf+0x4' '/opt/v2 (old)/a!main+0x8' >whole.txt
	size=$(wc -c <whole.txt)
	for cut in 3 10 22 30 45; do
		head -c $((size - cut)) whole.txt >cut.txt
		refuses "cut.txt:3: the last line is cut short" parse-perf cut.txt
	done
	{ cat whole.txt && printf 'app   100     1.00'; } >cut.txt
	refuses "cut.txt:5: the last line is cut short" parse-perf cut.txt
}

@test "an error far into the input names its line" {
	{ sample -n 20000 '/a!f' '/a!main' && sample -p 99999999999999999999 '/a!f'; } >big.txt
	refuses "big.txt:80001: the period overflows" parse-perf big.txt
}

@test "a sample at the limits is read, and one past them is refused" {
	stack() {
		sample | head -n 1
		awk -v n="$1" -v pad="$2" 'BEGIN { for (i = 0; i < n; i++) printf "\t%16x f%0" pad "d (/a)\n", i, i }'
	}
	{ stack 65536 100 && sample '/a!g'; } >deep.txt
	parse-perf deep.txt | summarize --by total --metric samples -f json | holds '.cells[0].value == 2'
	refuses "65538: a stack is deeper than the limit" parse-perf < <(stack 65537 1)
	refuses "a sample is longer than the limit of 8 MiB" parse-perf < <(stack 50000 200)
}

@test "ten gigabytes through a pipe stay under 64 MiB, with no sample lost" {
	need_plain_build
	make-profile perf --samples 20000 --symbols 2000 --depth 40 >part.txt
	copies=$((10000000000 / $(wc -c <part.txt) + 1))
	for ((i = 0; i < copies; i++)); do cat part.txt; done | under_mib 64 parse-perf |
		summarize --by total --metric samples -f json | holds ".cells[0].value == 20000 * $copies"
}

@test "a million symbols from 50,000 threads stay under 64 MiB on any number of threads" {
	need_plain_build
	make-profile perf --samples 1000000 --symbols 0 --threads 50000 --depth 2 >many.txt
	under_mib 64 parse-perf --threads 1 < <(cat many.txt) >one.prs
	under_mib 64 parse-perf --threads 16 < <(cat many.txt) | cmp - one.prs
	summarize --by thread --metric samples -f json one.prs |
		holds '.cells | length == 50000 and (map(.value) | add) == 1000000'
}

@test "the largest samples among many others stay under 64 MiB" {
	need_plain_build
	for i in 1 2 3; do
		make-profile perf --samples 200000 --symbols 0 --depth 2 --seed $i
		sample | head -n 1
		awk -v k=$i 'BEGIN { for (i = 0; i < 65000; i++) printf "\t%16x f%d%099d (/a)\n", i, k, i }'
		sample | head -n 1
		for name in a$i b$i; do printf '\t%16x %s%04000000d (/a)\n' 1 "$name" 0; done
	done >large.txt
	under_mib 64 parse-perf --threads 16 <large.txt >file.prs
	under_mib 64 parse-perf --threads 16 < <(cat large.txt) | cmp - file.prs
}

@test "the shortest lines, all different, stay under 64 MiB around the largest samples" {
	need_plain_build
	for round in 1 2; do
		awk -v header="$(sample | head -n 1)" -v round=$round 'BEGIN {
			for (i = 0; i < 1000000; i++)
				printf "%s\t%x\n", i % 20000 ? "" : header "\n", i
			for (i = 0; i < 400000; i++)
				printf "a %d 1.000000: \n", i
			print header
			for (i = 0; i < 65000; i++)
				printf "\t%16x f%d%099d (/a)\n", i, round, i
		}'
	done >short.txt
	parse-perf --threads 1 <short.txt >one.prs
	summarize --by total --metric samples -f json one.prs | holds '(.cells | map(.value) | add) == 800102'
	under_mib 64 parse-perf --threads 2 <short.txt | cmp - one.prs
	under_mib 64 parse-perf --threads 16 < <(cat short.txt) | cmp - one.prs
}

@test "samples that differ only in a payload share one frame and one stack" {
	payloads() {
		awk -v step="$1" 'BEGIN { for (i = 0; i < 1000; i++)
			printf "%16s     1     1.000000: a:b: x=%d %16x f+0x1 (/a)\n", "app", 1000 + i * step, 16 }' | parse-perf
	}
	payloads 0 >same.prs
	summarize -f json same.prs | holds '[.cells[] | [.symbol, .value]] == [["f", 1000]]'
	payloads 1 | cmp - same.prs
}

@test "older simpleperf's microseconds lack their leading zeros" {
	printf 'demo\t100 [001] %s:\t\t1000000 task-clock:u:\n\t        b3ce06c4 hot (/system/lib/libx.so)\n\n' \
		10.998001 11.7 11.1001 11.12001 11.120010 | parse-perf | export-runs --format jsonl |
		holds 'map(.time) == [10998001000, 11000007000, 11001001000, 11012001000, 11120010000] and
			all(.event == "task-clock:u" and .thread == "100" and .symbol == "hot")' --slurp
}

@test "switch records add the event off-cpu, and no table without an event" {
	parse-perf "$DATA/perf/sideband-records.txt" | summarize --format json |
		holds '[.totals[].event] == ["cpu-clock:u", "off-cpu"]'
}
