#!/usr/bin/env bats
# How text and Markdown word what the other formats hold.
load common
load compose

@test "a time that a complete run lacks is new or gone, and that of a partial run is unknown" {
	printf 'symbol,time (s)\nboth,1.5\ngone,2.5\n' >a.csv
	printf 'symbol,time (s)\nboth,1.5\nfresh,0.5\n' >b.csv
	parse-table --complete a.csv b.csv | summarize >out
	grep -E '^gone .* NA .* -100.0%' out
	grep -E '^fresh +NA .* new$' out
	parse-table a.csv b.csv | summarize >out
	run ! grep -E -- '-100|new$' out
}

@test "a change is coloured if it reaches --threshold" {
	profile a '/a!f=100'
	profile b '/a!f=103'
	on_terminal() { TERM=xterm script -qec "summarize $* a.prs b.prs" /dev/null; }
	[[ $(on_terminal) == *' +3.0%'* ]]
	[[ $(on_terminal --threshold 2) == *$'\e[31m+3.0%'* ]]
}

@test "a function that only the new build has shows the new build's module" {
	profile old '/old/app!main=500' '/old/app!work=400'
	profile new '/new/app!main=500' '/new/app!work=400' '/new/app!extra=200'
	join-runs old.prs new.prs >both.prs
	summarize both.prs >out
	grep -E '^/new/app +extra ' out
	grep -E '^/old/app +work ' out
	same '/old/app 900 1100' "$(rows --by module both.prs)"
}

@test "waiting has a table of its own, after the work's, and is never set against it" {
	{ sample -e off-cpu -p 900 '/a!sleep' && sample -p 100 '/a!f'; } | parse-perf --run a >a.prs
	summarize --format json a.prs | holds '.totals | map([.event, .value]) == [["cpu-clock", 100], ["off-cpu", 900]]'
	summarize a.prs | grep -x 'a: 1 wait'
	sample -e off-cpu -p 900 '/a!f' | parse-perf --run waits >waits.prs
	profile works '/a!f=100'
	summarize --format json works.prs waits.prs | holds '.cells | all(.change == null)'
	printf 'symbol,time (ns)\nf,50\n' | parse-table >table.prs
	summarize --format json a.prs table.prs | holds '[.totals[] | select(.event == "off-cpu") | .run] == ["a"]'
}

@test "a source has as much of its path as tells it from the others, and all of it in CSV" {
	printf '%s\n' source,calls /src/net/util.c:3,5 /src/disk/util.c:3,4 /src/disk/io.c:7,3 /src/disk/io.c:9,2 util.c:1,1 |
		parse-table >a.prs
	same 'net/util.c:3 disk/util.c:3 io.c:7 io.c:9 util.c:1' "$(summarize --by source a.prs | grep -o '^[^ ]*\.c:[0-9]' | xargs)"
	summarize --by source --format csv a.prs | grep '^/src/disk/io.c:7,'
}

@test "a clock's period reads as CPU time or waiting time, and keeps its name for machines" {
	{ sample -e task-clock:u '/a!f' && sample -e off-cpu '/a!f' && sample -e cycles '/a!f'; } | parse-perf >a.prs
	same $'CPU time\nperiod\nwaiting time' "$(summarize a.prs | sed -n 's/ by module.*//p')"
	summarize --format markdown a.prs | grep -F 'CPU time |'
	summarize --format json a.prs | holds '.cells | all(.metric == "period")'
}

@test "a note that every run has is said once, without a run's name" {
	for run in a a b; do printf 'app     1 c: \n\t10 f (/a)\n\n' | parse-perf --run $run; done >all.prs 2>/dev/null
	same 1 "$(summarize all.prs | grep -c 'gives no periods')"
	summarize all.prs | grep '^The text gives no periods'
	profile c '/a!f=1'
	same $'a\nb' "$(summarize all.prs c.prs | sed -n 's/: The text gives no periods.*//p')"
}
