#!/usr/bin/env bats

load common
load protobuf

EXAMPLES=$ROOT/examples/data

# Location 1 is main, and 2 is helper inlined into work. Further strings count from 11.
program() {
	string_table cpu nanoseconds samples count /bin/app main work helper app.c 0a1b "$@"
	message 3 1=1 5=5 6=10
	message 5 1=1 2=6 4=9
	message 5 1=2 2=7 4=9
	message 5 1=3 2=8 4=9
	message 4 1=1 2=1 "$(message 4 1=1 2=30)"
	message 4 1=2 2=1 3=4416 "$(message 4 1=3 2=4)" "$(message 4 1=2 2=12)"
}

# type_of NAME UNIT, sample FIELD...: field 1 of a sample is a location, leaf first, and 2 a value.
type_of() { message 1 "1=$1" "2=$2"; }
sample() { message 2 "$@"; }

records() { unhex | parse-pprof | export-runs -f jsonl | jq -s .; }
summary() { unhex | parse-pprof | summarize -f json; }

# top FILE METRIC: each function's self and cumulative weight.
top() {
	parse-pprof "$1" | export-runs --metric "$2" | awk '{
		weight = $NF; sub(/ [0-9]+$/, ""); n = split($0, frames, ";"); self[frames[n]] += weight
		for (i = 1; i <= n; i++) if (seen[frames[i]] != NR) { seen[frames[i]] = NR; all[frames[i]] += weight }
	} END { for (f in all) if (all[f]) printf "%s\t%.0f\t%.0f\n", f, self[f], all[f] }' | LC_ALL=C sort
}

@test "Go's CPU and heap profiles give the figures of pprof -top" {
	top "$EXAMPLES/cpu.pprof" cpu | diff - "$DATA/pprof/cpu.expected.tsv"
	top "$EXAMPLES/heap.pprof" inuse_space | diff - "$DATA/pprof/inuse_space.expected.tsv"
	top "$EXAMPLES/heap.pprof" alloc_objects | diff - "$DATA/pprof/alloc_objects.expected.tsv"
	parse-pprof "$EXAMPLES/cpu.pprof" | summarize -f json --metric inclusive |
		holds '.cells[] | select(.symbol == "main.hash").value == 1810000000'
}

@test "the main metric is the default sample type, or else the last" {
	parse-pprof "$EXAMPLES/heap.pprof" | summarize -f json |
		holds '.cells[0] | [.metric, .unit] == ["inuse_space", "B"]'
	{ program a b c bytes && type_of 11 14 && type_of 12 14 && type_of 13 14 && sample 1=1 2=1 2=2 2=3; } >hex
	summary <hex | holds '.cells[0] | [.metric, .value] == ["c", 3]'
	{ cat hex && numbers 14=12; } | records |
		holds '.[0].values | [keys_unsorted, [.[]]] == [["b", "a", "c"], [2, 1, 3]]'
}

@test "a sample count is claimed only where the profile has one" {
	parse-pprof "$EXAMPLES/cpu.pprof" | summarize -f json | holds '.totals[0].samples == 212'
	parse-pprof "$EXAMPLES/heap.pprof" | summarize -f json |
		holds '.totals[0] | .estimated and .samples == null'
	{ program && type_of 3 2 && sample 1=1 2=5000; } | summary |
		holds '.totals[0] | [.metric, .unit, .samples] == ["weight", "ns", null]'
}

@test "units are pprof's, whose kilobyte is 1,024 bytes" {
	for pair in kilobytes=KiB MB=MiB microseconds=us count= requests=requests; do
		{ program "${pair%=*}" && type_of 1 11 && sample 1=1 2=3; } | summary |
			holds ".cells[0] | [.value, .unit // \"\"] == [3, \"${pair#*=}\"]"
	done
}

@test "the lines of a location are inlined frames in its mapping" {
	{ program && type_of 1 2 && sample 1=2 1=1 2=7; } | records |
		holds '[.[0].stack[] | [.module, .symbol, .source, .host, .inlined]] == [
			["/bin/app", "main", "app.c:30", null, false],
			["/bin/app", "work", "app.c:12", null, false],
			["/bin/app", "helper", "app.c:4", "work", true]]'
}

@test "a mapping's build id is kept" {
	{ program && type_of 1 2 && sample 1=1 2=7; } | unhex | parse-pprof | grep -qa 0a1b
}

@test "packed lists, large ids and unknown fields read the same" {
	{ program && type_of 1 2 && sample 1=2 1=1 2=7; } | records >expected
	{
		sample "$(message 1 02 "$(varint -2)")" "$(message 2 07)" 9=1
		message 4 1=-2 2=1 "$(message 4 1=1 2=30)"
		program && type_of 1 2 && message 99 1=1
	} | records | diff - expected
}

@test "labels name the thread and the command" {
	{
		program 'thread id' thread_name pool bytes && type_of 1 2
		sample 1=1 2=1 "$(message 3 1=11 3=42)" "$(message 3 1=12 2=13)" "$(message 3 1=14 3=8)"
		sample 1=1 2=1 "$(message 3 1=12 2=13)"
	} | records | holds '[.[] | [.thread, .comm]] == [["42", "pool"], ["pool", "pool"]]'
}

@test "the label perf_event names the event" {
	{ program perf_event cycles && type_of 1 2 && sample 1=1 2=1 "$(message 3 1=11 2=12)"; } | records |
		holds '.[0].event == "cycles"'
}

@test "a mangled name is made readable, and code without a name keeps its module" {
	{
		program _ZN4Grid2atEi && type_of 1 2 && message 5 1=4 3=11
		message 4 1=3 2=1 "$(message 4 1=4)" && message 4 1=4 2=1 3=99
		sample 1=4 1=3 2=1
	} | records | holds '[.[0].stack[] | [.module, .symbol]] == [["/bin/app", "Grid::at(int)"], ["/bin/app", null]]'
}

@test "negative values, as in a difference of profiles, stay negative" {
	{ program && type_of 1 2 && sample 1=1 2=5 && sample 1=1 2=-8; } | summary | holds '.cells[0].value == -3'
}

# pruned DROP KEEP: the stack that is left of main;work;helper.
pruned() {
	{ program "$@" && type_of 1 2 && sample 1=2 1=1 2=7 && numbers 7=11 8=12; } | unhex | parse-pprof | export-runs
}

@test "the frames that a profile asks to drop go, with all that they call" {
	same 'main 7' "$(pruned 'free|(my_)?wo.*' '')"
	same 'main;work 7' "$(pruned 'work|helper' 'work')"
	same 'main;work;helper 7' "$(pruned 'main|wor' '')"
	same 'main;work;helper 7' "$(pruned '(w{1,999}){1,999}ork' '')"
}

@test "a profile without names says how to get them, once" {
	{ string_table && type_of 0 0 && message 4 1=1 3=99 && sample 1=1 2=1; } | unhex >bare
	parse-pprof bare bare >out.prs 2>said
	same "parse-pprof: bare: The profile has no function names; add them with 'pprof -proto PROGRAM FILE'." "$(<said)"
}

@test "a profile that is cut anywhere is refused" {
	zcat <"$EXAMPLES/heap.pprof" >whole
	for size in 1 7 100 1000 -100 -1; do
		head -c "$size" whole >short
		refuses "parse-pprof: short: byte " parse-pprof short
	done
}

# damaged TEXT: the profile on standard input is refused with this message.
damaged() {
	unhex >damaged.pb
	refuses "damaged pprof profile: $1" parse-pprof damaged.pb
}

@test "a profile whose parts do not fit together is refused" {
	{ program && type_of 1 2 && sample 1=9 2=1; } | damaged "a sample's location is missing"
	{ program && type_of 1 2 && sample 1=1 2=1 2=1; } | damaged "a sample does not have one value"
	{ program && type_of 1 99; } | damaged "a string is missing"
	{ program && type_of 1 2 && message 5 1=1; } | damaged "an id is 0 or is used twice"
	{ program && type_of 1 2 && message 4 1=3 "$(message 4 1=9)"; } | damaged "a line's function is missing"
	program | damaged "there are no sample types"
	refuses "a second profile follows" parse-pprof < <(cat "$EXAMPLES"/{cpu,cpu}.pprof)
}

@test "pprof's older formats get the command that converts them" {
	refuses "pprof -proto" parse-pprof < <(printf '\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0')
	refuses "pprof -proto" parse-pprof <<<'heap profile: 1: 8 [1: 8] @ heap/1048576'
}

@test "a profile that was saved with -diff_base is its base and itself" {
	{
		program pprof::base true && type_of 3 4 && type_of 1 2
		sample 1=1 2=15 2=150 && sample 1=1 2=-10 2=-100 "$(message 3 1=11 2=12)"
	} | unhex >new.pb
	parse-pprof new.pb | summarize -f json | holds '[.totals[] | [.run, .value, .samples]] ==
		[["new base", 100, 10], ["new", 150, 15]]'
}

@test "a pattern of frames may repeat a character or a class, as pprof's own do" {
	same 'main;work 7' "$(pruned 'work|helper' 'runtime\.call[0-9]*|w[a-z]+')"
	same 'main 7' "$(pruned 'wo+rk(\[\])?' '')"
	same 'main;work;helper 7' "$(pruned '(w|o|r|k)*' '')"
}

@test "zeros are refused without being held, also after a good start" {
	need_plain_build
	zeros() {
		{ cat && cat /dev/zero; } | (ulimit -v 200000 && refuses "a field is cut short or malformed" parse-pprof) ||
			[ "${PIPESTATUS[1]}" -eq 0 ]
	}
	zeros </dev/null
	program | unhex | zeros
}
