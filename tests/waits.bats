#!/usr/bin/env bats
# The event off-cpu, from perf.data and from perf script text.
load common
load perf-data

waits() {
	samples 'select(.event == "off-cpu") | .thread, .comm, .time, .values.period, addresses' "$@" | sed '/^$/d'
}

# Record 14 is a switch: in with a misc of 0, out with 0x2000, and preempted with 0x6000.
switches() {
	cat <<-'END'
		event context-switches
		comm 1 7/7 app
		record 14 0 7/7 500
		sample 1000 7/7 1 0x10 0x20
		record 14 0x2000 7/7 1000
		record 14 0x2000 7/8 2000
		record 14 0 7/7 6000
		sample 7000 7/7 1 0x30 0x20
		record 14 0x6000 7/7 7000
		record 14 0 7/8 9000
		record 14 0 7/7 10000
		record 14 0x2000 7/7 11000
		record 14 0 7/7 13000
		record 14 0x2000 7/7 14000
	END
}

@test "a blocked thread waits under its stack; a preempted one does not wait" {
	switches | make-recording >perf.data
	same $'7 app 6000 5000 +0x10 +0x20\n8 :8 9000 7000\n7 app 13000 2000' "$(waits perf.data)"
	parse-perf perf.data | summarize --by event --metric samples --format json |
		holds '[.cells[] | [.event, .value]] | sort == [["context-switches", 2], ["off-cpu", 3]]'
}

@test "in a recording of whole CPUs, neither the idle task nor a reused thread id waits" {
	make-recording >perf.data <<-'END'
		event cycles
		record 15 0x2000 9/9 0/0 100
		record 15 0 0/0 9/9 100
		record 15 0x2000 0/0 9/9 200
		record 15 0 9/9 0/0 200
		record 15 0 0/0 9/9 500
		record 15 0x2000 0/0 9/9 600
		fork 700 9/1 9/1
		record 15 0 0/0 9/9 800
	END
	same '9 :9 500 300' "$(waits perf.data)"
}

@test "the text of switches gives the same waits" {
	cat >script.txt <<-'END'
		app     7 [000]     1.000001: sched:sched_switch: prev_comm=app prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120
		              10 nap+0x4 (/no/app)
		              20 main+0x8 (/no/app)

		app     7 [000]     1.000001: PERF_RECORD_SWITCH_CPU_WIDE OUT          next pid/tid:     0/0
		swapper     0 [000]     1.000001: PERF_RECORD_SWITCH_CPU_WIDE OUT          next pid/tid:     7/8
		app     8 [001]     1.000002: PERF_RECORD_SWITCH OUT
		swapper     0 [000]     1.000005: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     7/8
		app     7 [000]     1.000006: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     0/0
		app     7 [000]     1.000007: PERF_RECORD_SWITCH OUT preempt
		app     8 [001]     1.000009: PERF_RECORD_SWITCH IN
		app     7 [000]     1.000010: PERF_RECORD_SWITCH IN
	END
	same $'7 app 1000006000 5000 /no/app+0x10 /no/app+0x20\n8 app 1000009000 7000' "$(waits script.txt)"
}

@test "a wait keeps its stack while the dictionary starts afresh" {
	awk 'BEGIN { print "event context-switches\nmmap 0 7 0 0x10000000 0 /no/app"
		print "comm 1 7/8 sleeper\nsample 1 7/8 1 0x10 0x20\nrecord 14 0x2000 7/8 1"
		for (i = 2; i <= 12000; i++) {
			printf "sample %d 7/7 1", i
			for (j = 0; j < 30; j++) printf " %d", i * 32 + j
			print ""
		}
		print "record 14 0 7/8 20001" }' | make-recording | parse-perf 2>/dev/null | filter-runs --event off-cpu |
		export-runs --format jsonl | holds '.comm == "sleeper" and .values.period == 20000 and
			[.stack[] | .module + .address] == ["/no/app0x20", "/no/app0x10"]'
}

@test "the waits of perf record --off-cpu are off-cpu, in both of its forms" {
	# Since 6.16: ip, tid, time and period are dummies, and the raw data has the wait.
	printf '%s\n' 'event offcpu-time 0x507' \
		"record 9 2 0 0/0 5000 1 52/7 8/2000 0/3 0/-512 -1/0x10 0/0x20 0/0" | make-recording >new.data
	same '8 :8 5000 2000 +0x10 +0x20' "$(waits new.data)"
	printf '%s\n' 'event offcpu-time' 'sample 0xffffffff00000001 7/8 3000 0x10' | make-recording >old.data
	same '8 :8  3000 +0x10' "$(waits old.data)"
	printf '%s\n' 'app     8 18446744069.414584:       3000 offcpu-time: ' $'\t              10 nap+0x4 (/no/app)' >old.txt
	same '8 app  3000 /no/app+0x10' "$(waits old.txt)"
}

@test "the corpus's recordings of perf record --off-cpu give their waits" {
	need_corpus
	cd "$CORPUS/symbols"
	same $'clocks 10000000\nreader 2000000000' \
		"$(samples 'select(.event == "off-cpu") | .symbol, .values.period' --symfs . offcpu-6.16.data | sed '/^$/d' | sort)"
	same 'reader ' "$(samples 'select(.event == "off-cpu") | .symbol, .time' --symfs . offcpu-5.19.data | sed '/^$/d')"
}
