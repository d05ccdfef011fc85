#!/usr/bin/env bats
# The format of perf.data, on recordings that make-recording writes from scripts.
load common
load perf-data

@test "every recording of the corpus gives its expected samples and periods" {
	need_corpus
	cd "$CORPUS/perf/data"
	same "$(tail -n +2 EXPECTED.tsv | LC_ALL=C sort)" "$(for file in *.zst; do
		parse-perf "$file" 2>/dev/null | summarize --by event,module --metric samples,period --format json |
			jq -r --arg file "$file" '.cells | map(select(.event != "off-cpu")) | group_by([.event, .module])[] |
				[$file, .[0].event, .[0].module, .[].value] | join("\t")'
	done | LC_ALL=C sort)"
}

@test "maps and names follow fork, exec and overlap, in order of time" {
	make-recording <"$SCRIPTS/processes.script" >perf.data
	same '10 10 sh 1 /no/sh+0x10
11 11 sh 2 /no/lib+0x100010 /no/sh+0x20
11 11 app 3 /no/app+0x2030
11 12 app 4 /no/lib+0x100010 /no/plugin+0x10 /no/lib+0x102010 +0xb010
11 12 app 5 /no/app+0x2040
10 10 sh 6 /no/lib+0x101010
99 99 :99 7 +0x1010' "$(samples '.process, .thread, .comm, .values.period, addresses' perf.data)"
}

@test "files and pipes give the same samples, however they are compressed or passed" {
	make-recording <"$SCRIPTS/processes.script" | parse-perf --run a | export-runs --format jsonl >expected
	for form in file pipe 'file 81' 'pipe 81' 'file 83' 'pipe 83'; do
		# shellcheck disable=SC2086
		make-recording $form <"$SCRIPTS/processes.script" >perf.data
		zstd -qf perf.data
		gzip -kf perf.data
		for file in perf.data perf.data.zst perf.data.gz; do
			echo "$form: $file"
			parse-perf --run a $file | export-runs --format jsonl | cmp - expected
			parse-perf --run a < <(cat $file) | export-runs --format jsonl | cmp - expected
		done
	done
}

@test "records of many CPUs are merged, and those of one time keep their order" {
	awk 'BEGIN { print "event cycles"
		for (cpu = 0; cpu < 7; cpu++) for (t = 1; t <= 5; t++) print "sample", t, "7/7", 10 * t + cpu, 1 }' |
		make-recording >perf.data
	same "$(printf '%s\n' {1..5}{0..6})" "$(samples .values.period perf.data)"
}

@test "fields that are not used are skipped, and a sample without a period weighs 1" {
	make-recording <"$SCRIPTS/fields.script" >perf.data
	same 'everything 7 3 2 40 +0xffffffff81000000 /no/app+0x10 /no/app+0x20
few 8  3 1 /no/app+0x30' "$(samples '.event, .thread, .cpu, .time, .values.period, addresses' perf.data)"
}

@test "each event of a group weighs what it counted since the last sample" {
	make-recording <"$SCRIPTS/group.script" >perf.data
	same 'cycles 100 +0x10
cycles 150 +0x20
faults 3 +0x20
cycles 50 +0x30
faults 4 +0x30' "$(samples '.event, .values.period, addresses' perf.data)"
}

@test "a sample of no recorded event is left out, with a note" {
	{ cat "$SCRIPTS/group.script" && echo 'record 9 2 0x30 7/7 4 99 0 0 0'; } | make-recording >perf.data
	same 5 "$(samples .event perf.data 2>errors | wc -l)"
	grep 'samples of no recorded event were left out: 1' errors
}

@test "maps of data do not hide code, and too many maps of code are refused" {
	printf '%s\n' 'event cycles' 'mmap 1 7 0x1000 0x1000 0 /no/app' "record 1 0x2002 7/7 0 0x9000 0 '/no/data 7/7 2" \
		'sample 3 7/7 1 0x1010' | make-recording >perf.data
	same /no/app+0x10 "$(samples addresses perf.data)"
	awk 'BEGIN { print "event cycles"; for (i = 1; i <= 5000; i++) print "mmap 0 1", i, 1, 0, "/no/lib"
		for (i = 2; i < 1000; i++) print "fork 0", i "/1", i "/1" }' | make-recording >perf.data
	refuses "more maps of code than the limit" parse-perf perf.data
}

@test "a stack of branches takes the place of the user's callers" {
	printf '%s\n' 'event cycles 0x927 0 0 0x801' \
		'record 9 2 0x10 7/7 1 1 3 -512 0x10 0x666 2 0x20 0x8 0 0x30 0x18 0' | make-recording >perf.data
	same '+0x10 +0x20 +0x30' "$(samples addresses perf.data)"
}

@test "a number like a mark does not lose the stack before it" {
	printf '%s\n' 'event cycles' 'sample 1 7/7 1 0x10 0x20 -1' | make-recording >perf.data
	same '+0x10 +0x20' "$(samples addresses perf.data)"
}

@test "lost samples are counted once" {
	make-recording <"$SCRIPTS/processes.script" >both.data
	grep -v '^record 13' "$SCRIPTS/processes.script" | make-recording >buffers.data
	parse-perf both.data buffers.data 2>errors >/dev/null
	grep 'both.data: the profiler lost 8 samples' errors
	grep 'buffers.data: the profiler lost 5 samples' errors
}

@test "the formats of tracepoints in a pipe are passed over" {
	{
		printf '%s\n' 'event sched:switch' 'record 66 0 16/0' | make-recording pipe
		printf 'not yet a record'
		echo 'sample 1 7/7 900 0x10' | make-recording pipe | tail -c 64
	} >perf.data
	same 'sched:switch 900' "$(samples '.event, .values.period' perf.data)"
	same 'sched:switch 900' "$(samples '.event, .values.period' < <(cat perf.data))"
}

@test "the mark that ends a pipe's features is not taken for one" {
	printf '%s\n' 'event cycles' 'record 80 0 24' 'sample 1 7/7 5 1' | make-recording pipe >perf.data
	same 5 "$(samples .values.period perf.data)"
}

@test "a file that is cut anywhere is refused" {
	make-recording <"$SCRIPTS/processes.script" >whole.data
	for size in 8 50 104 200 700 $(($(wc -c <whole.data) - 1)); do
		head -c "$size" whole.data >cut.data
		zstd -qf cut.data
		refuses "cut.data: the file is cut short" parse-perf cut.data
		refuses "cut short" parse-perf cut.data.zst
		refuses "cut short" parse-perf < <(cat cut.data)
	done
	run -2 summarize refused.out
	make-recording pipe <"$SCRIPTS/processes.script" | head -c -3 >cut.data
	refuses "cut.data: byte $(($(wc -c <cut.data) - 29)): the last record is cut short" parse-perf cut.data
}

@test "an unfinished, empty or damaged recording is refused" {
	echo 'event cycles' | make-recording >unfinished.data
	refuses "the recording is unfinished" parse-perf unfinished.data
	for case in 'round=no samples in this recording' \
		'record 9 2 1 7/7 1 1 500 1=byte 240: a sample is too short for its fields' \
		'record 10 2 7/7=byte 240: a record is too short for its fields' \
		'record 0 0=byte 240: expected a record' \
		'record 81 0 1 2 3=byte 240: damaged compressed data'; do
		printf '%s\n' 'event cycles' "${case%%=*}" | make-recording >perf.data
		refuses "perf.data: ${case#*=}" parse-perf perf.data
	done
}

@test "what is not supported is refused with the command to use" {
	for line in 'record 70 0 1' 'record 22 2 1 0' 'feature 24 1'; do
		printf '%s\n' 'event cycles' 'sample 1 7/7 1 1' "$line" | make-recording >perf.data
		refuses "'perf script -i" parse-perf perf.data
	done
	mkdir folder && mv perf.data folder/data
	refuses "perf record --threads" parse-perf folder
	refuses "big-endian" parse-perf < <(printf '2ELIFREP')
	sed 's/x86_64/riscv64/' "$SCRIPTS/fields.script" | make-recording >perf.data
	refuses "x86-64 and AArch64 only" parse-perf perf.data
}

@test "a recording that shrinks while it is read is an error, and no crash" {
	many_samples 100000 >perf.data
	{ parse-perf perf.data 2>errors || echo $? >status; } |
		{ head -c 1000 && : >perf.data && cat; } >cut.prs
	same 2 "$(<status)"
	grep '^parse-perf: perf.data: the file, or a binary that it names, shrank' errors
	refuses truncated summarize cut.prs
}

@test "stacks at the kernel's limit are noted" {
	printf '%s\n' 'event cycles' 'mmap 1 7 1 1000 0 /no/app' 'sample 2 7/7 1 1' "sample 3 7/7 1 $(seq -s ' ' 127)" |
		make-recording | parse-perf 2>errors | summarize >report
	grep "50% of the stacks were cut short at the kernel's limit" errors
	grep "50% of the stacks were cut short at the kernel's limit" report
}

@test "memory does not grow with the samples, or with processes that have ended" {
	need_plain_build
	awk 'BEGIN { print "event cycles"
		for (i = 1; i <= 200; i++) print "mmap 0 1", i * 4096, 4096, 0, "/no/lib"
		for (i = 2; i < 30000; i++) {
			print "fork", i, i "/1", i "/1"
			for (j = 0; j < 10; j++) print "sample", i, i "/" i, 1, 4096 + j
			print "exit", i, i "/1", i "/1\nround"
		} }' | make-recording >perf.data
	under_mib 48 parse-perf perf.data >stream
	summarize --by module --metric samples --format json stream | holds '[.cells[].value] == [299980]'
}

@test "a recording that outgrows the dictionary loses nothing" {
	awk 'BEGIN { print "event cycles\nmmap 0 7 0 0x10000000 0 /no/app"
		for (i = 1; i <= 12000; i++) {
			printf "sample %d 7/7 %d", i, i
			for (j = 0; j < 30; j++) printf " %d", i * 32 + j
			print " 0x7000000"
		} }' | make-recording >perf.data
	same '11999 /no/app+0x5dbe0 /no/app+0x7000000' \
		"$(parse-perf perf.data | export-runs --format jsonl | sed -n 11999p |
			jq -r '"\(.values.period) \(.stack[-1, 0] | .module + "+" + .address)"' | paste -s | awk '{ print $1, $2, $4 }')"
}

@test "recordings that follow each other in one input are a profile each" {
	for form in file pipe 'file 81' 'pipe 81'; do
		# shellcheck disable=SC2086
		printf '%s\n' "event ${form// /}" 'host PERFILE2' 'sample 1 7/7 5 1' | make-recording $form >"${form// /}"
	done
	for files in 'file file81 pipe' 'pipe81 pipe file pipe81' 'file pipe file81'; do
		# shellcheck disable=SC2086
		cat $files >all.data
		zstd -qf all.data
		same "$files" "$(samples .event all.data | xargs)"
		same "$files" "$(samples .event all.data.zst | xargs)"
		same "$files" "$(samples .event < <(cat all.data) | xargs)"
	done
	[ "$(samples .profile all.data | xargs)" = '1 2 3' ]
	head -c -1 all.data >cut.data
	refuses 'cut short' parse-perf cut.data
}

@test "more events than the limit are refused" {
	awk 'BEGIN { print "event cycles"; for (i = 0; i < 4096; i++) print "record 64 0 0/64 0 0 0 0 0 0 0", i
		print "sample 1 7/7 1 1" }' >script
	make-recording pipe 81 <script >perf.data
	refuses 'more than the limit of 4,096 events' parse-perf perf.data
	sed 2d script | make-recording pipe 81 | parse-perf >/dev/null
}

@test "notes say when frame pointers lead nowhere, and when only Python's interpreter is seen" {
	notes() {
		printf '%s\n' 'event cycles' "mmap 1 7 0x1000 0x1000 0 $1" "sample 2 7/7 1 0x1100 $2" |
			make-recording | { parse-perf >notes.prs; } 2>&1
	}
	[[ $(notes /no/app 0x1200) != *'frame pointers'* && $(notes /no/app 0x1200) != *Python* ]]
	[[ $(notes /no/app 0x9000) == *'100% of the stacks were cut short in code without frame pointers'* ]]
	[[ $(notes /no/libpython3.11.so.1.0 0x1200) == *"'python3 -X perf'"* ]]
}
