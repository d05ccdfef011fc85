#!/usr/bin/env bats
load common

# rows KEY METRIC FILE: a sorted line "NAME VALUE" for each row with a value other than 0.
rows() {
	parse-callgrind "$3" | summarize --by "$1" --metric "$2" --format json |
		jq -r --arg key "$1" '.cells[] | select(.value > 0) | "\(.[$key]) \(.value)"' |
		LC_ALL=C sort
}

@test "instructions are a function's own, with recursion and inlined code included" {
	same $'0x0000000004838030 30\ncrc32 120\ndeflate 150\nfib 500\nmain 200' \
		"$(rows symbol instructions "$DATA/callgrind/app.out")"
	same $'crc32 5\nfib 25\nmain 10' "$(rows symbol data-reads "$DATA/callgrind/app.out")"
}

@test "a call counts only where it enters the row, and a stub belongs to its caller" {
	same '/lib/libz.so.1 5' "$(rows module calls "$DATA/callgrind/app.out")"
	same $'0x0000000004838030 30\ncrc32 30\ndeflate 5\nfib 2' \
		"$(rows symbol calls "$DATA/callgrind/app.out")"
}

@test "a source has a line only where all calls arrive at one" {
	same $'/src/app.c 200\n/src/app.c:6 500\n[unknown] 300' \
		"$(rows source instructions "$DATA/callgrind/app.out")"
	sed 's/^calls=8 \* \*/calls=8 * +1/' "$DATA/callgrind/app.out" >varied
	same $'/src/app.c 700\n[unknown] 300' "$(rows source instructions varied)"
}

@test "the corpus gives its exact calls into each library" {
	need_corpus
	for exact in "$CORPUS"/calls/*.exact.csv; do
		same "$(tail -n +2 "$exact" | tr , ' ' | LC_ALL=C sort)" \
			"$(rows module calls "${exact%.exact.csv}.callgrind.zst" | grep -E '/lib[^/]*$')"
	done
}

@test "valgrind's output options do not change the counts" {
	need_program valgrind
	cc -g -gdwarf-4 -pthread -o app "$DATA/callgrind/threads.c"
	while read -ra options; do
		rm -f out
		valgrind -q --tool=callgrind --callgrind-out-file=out "${options[@]}" ./app
		same $'leaf 200\nwork 2' "$(rows symbol calls out | grep -E '^(leaf|work)')"
		rows source calls out | grep 'threads.c:5 200$'
		rows symbol instructions out | grep '^leaf' >>seen
	done <<-'EOF'
		--compress-strings=no --compress-pos=no
		--dump-instr=yes --collect-jumps=yes --cache-sim=yes --branch-sim=yes
		--separate-callers=3 --compress-mangled=yes
		--combine-dumps=yes --dump-before=work
		--combine-dumps=yes --separate-threads=yes
	EOF
	[ "$(sort -u seen | wc -l)" -eq 1 ]
	same $'1\n2' "$(rows thread instructions out | cut -d ' ' -f 1)"
}

@test "callers are cut from a name, and Rust's lifetimes are not" {
	printf '%s\n' 'events: Ir' "fn=f<for<'a> fn(&'a u8)>'2'main" '1 1' "fn=operator<(a)'g" '1 2' >in
	same "f<for<'a> fn(&'a u8)> 1"$'\noperator<(a) 2' "$(rows symbol instructions in)"
}

@test "other events pass through, and a file without calls has no such metric" {
	printf '%s\n' 'cmd: app' 'events: Time_(10ns) Bcm' 'fl=a.c' 'fn=f' '1 7 2' 'summary: 7 2' >in
	same 'f 7' "$(rows symbol time-10ns in)"
	same 'f 2' "$(rows symbol conditional-branch-misses in)"
	parse-callgrind in >in.prs
	refuses "no run has the metric 'calls'" summarize --metric calls in.prs
	head -n -1 in | refuses "a 'summary:' line is missing" parse-callgrind
}

@test "CRLF, a byte order mark and tabs change nothing" {
	{ printf '\xef\xbb\xbf' && sed 's/ /\t /g; s/$/\r/' "$DATA/callgrind/app.out"; } >in
	same "$(rows symbol instructions "$DATA/callgrind/app.out")" "$(rows symbol instructions in)"
}

@test "a file cut anywhere is refused" {
	size=$(wc -c <"$DATA/callgrind/app.out")
	for ((n = 0; n < size - 1; n += 7)); do
		head -c "$n" "$DATA/callgrind/app.out" >short
		refuses 'parse-callgrind: short' parse-callgrind short
	done
	{ cat "$DATA/callgrind/app.out" && echo 'part: 2'; } | refuses 'is cut' parse-callgrind
	grep -v '^+4 22' "$DATA/callgrind/app.out" |
		refuses "total of 'instructions' is 1000, but its lines add up to 950" parse-callgrind
}

@test "a damaged line is refused by number and cause" {
	while IFS='|' read -r body message; do
		printf 'events: Ir\nfn=f\n%b\n' "$body" >in
		refuses "in:$message" parse-callgrind in
	done <<-'EOF'
		1 nan|3: expected a 64-bit count, found 'nan'
		1 18446744073709551616|3: expected a 64-bit count
		1 18446744073709551615\n2 1|4: the sum of 'instructions' overflows
		1 2 3|3: more costs than events
		fn=(4)|3: '(4)' stands for no name
		calls=1 2|3: a call has no 'cfn='
		cfn=g\ncalls=1 2\nfn=h|5: expected the cost of a call
		events: Dr|3: expected the events of the first part
	EOF
}

@test "another reader's format names that reader" {
	refuses parse-perf parse-callgrind "$DATA/perf/basic-callgraph.txt"
	echo 'main;f 3' | refuses parse-folded parse-callgrind
	echo 'Basic counts tool results:' | refuses parse-drcounts parse-callgrind
}

@test "a name's number may be of any size, and stands for nothing until it is given" {
	printf 'events: Ir\nfn=(3) a\n1 1\nfn=(18446744073709551615) b\n1 2\nfn=(262144) c\n1 4\n' >in
	printf 'fn=(18446744073709551615)\n1 8\nfn=(262144)\n1 16\nfn=(3)\n1 32\n' >>in
	parse-callgrind in | summarize -f json |
		holds '[.cells[] | [.symbol, .value]] == [["a", 33], ["c", 20], ["b", 10]]'
	for number in 2 262145; do
		refuses "'($number)' stands for no name" parse-callgrind <(cat in && echo "fn=($number)")
	done
}

@test "an event is spelled as a table's heading would be" {
	printf 'events: CpuTime\nfn=f\n1 5\n' | parse-callgrind | summarize -f json |
		holds '.cells[0].metric == "cpu-time"'
}

@test "costs of every length are read at every place in a line, however they are spaced" {
	for gap in ' ' '  ' $' \t'; do
		awk -v gap="$gap" 'BEGIN {
			print "events: A B C D E F G H\nfn=f"
			for (n = "1"; length(n) <= 12; n = n "1") {
				line = (length(n) % 2 ? "+" : "-") n
				for (i = 0; i < 7; i++)
					line = line gap n
				print line gap "0x10" (length(n) % 3 ? "" : gap)
			}
		}' >in
		same 'f 123456790122' "$(rows symbol a in)"
		same 'f 123456790122' "$(rows symbol g in)"
		same 'f 192' "$(rows symbol h in)"
	done
}

@test "a quote in another writer's name is part of it" {
	same $'<method \'join\' of \'str\' objects> 200\n<method \'read\' of \'file\' objects> 700\nmain 100' \
		"$(rows symbol ns "$DATA/callgrind/quote-in-name.out")"
	printf '%s\n' 'creator: other' 'events: Ir' "fn=x'2" '1 1' "fn=don't" '1 2' >in
	same $'don\'t 2\nx\'2 1' "$(rows symbol instructions in)"
}

@test "the last line needs no line end, unless it only names a function" {
	same $'main 20\nwork 80' "$(rows symbol instructions "$DATA/callgrind/no-final-newline.out")"
	head -c -7 "$DATA/callgrind/no-final-newline.out" | refuses 'is cut' parse-callgrind
}

@test "an object that is never named is unknown" {
	same $'main 20\nwork 80' "$(rows symbol instructions "$DATA/callgrind/unnamed-object.out")"
	same $'/bin/demo 20\n[unknown] 80' "$(rows module instructions "$DATA/callgrind/unnamed-object.out")"
}

@test "Xdebug's time has a unit, and only its memory can be negative" {
	parse-callgrind "$DATA/callgrind/xdebug-negative-memory.out" >in.prs
	summarize -f json in.prs | holds '[.cells[] | [.metric, .value, .unit]] ==
		[["time", 120, "us"], ["time", 30, "us"]]'
	summarize -m memory -f json in.prs | holds '[.cells[].value] == [8192, -4096]'
	printf 'events: Ir\nfn=f\n1 -5\n' | refuses "found '-5'" parse-callgrind
}

@test "time in system calls does not displace instructions as the main metric" {
	printf '%s\n' 'event: sysTime : sysTime (elapsed us)' 'events: Ir sysCount sysTime' fn=f '1 9 1 5' |
		parse-callgrind >in.prs
	summarize -f json in.prs | holds '.cells[0].metric == "instructions"'
	summarize -m system-time -f json in.prs | holds '.cells[0].unit == "us"'
}

@test "functions of one name in two files keep their own sources" {
	printf '%s\n' 'events: Ir' fl=a.c fn=init '1 10' cfl=b.c cfn=init 'calls=3 1' '2 30' \
		fl=b.c fn=init '1 30' >in
	same $'a.c 10\nb.c 30' "$(rows source instructions in)"
	same 'b.c 3' "$(rows source calls in)"
}

@test "the files of a process's threads and dumps add up to one profile" {
	need_program valgrind
	cc -g -gdwarf-4 -pthread -o app "$DATA/callgrind/threads.c"
	valgrind -q --tool=callgrind --separate-threads=yes --dump-before=work ./app
	local files=(callgrind.out.*) total
	[ "${#files[@]}" -gt 3 ]
	total=$(awk '$1 == "totals:" { sum += $2 } END { print sum }' "${files[@]}")
	parse-callgrind "${files[@]}" | summarize --by total -m instructions -f json |
		holds "[.cells[] | [.run, .value]] == [[\"callgrind.out\", $total]]"
	parse-callgrind --run new "${files[@]}" >new.prs
	summarize --by total -m instructions -f json new.prs | holds "[.cells[].value] == [$total]"
	summarize -m calls -f json new.prs | holds '[.cells[] | select(.symbol == "leaf").value] == [200]'
}

# dump PID THREAD COST: the file of one thread.
dump() {
	printf '%s\n' 'creator: callgrind-3.22.0' "pid: $1" 'cmd: app' 'part: 1' "thread: $2" \
		'events: Ir' fn=f "1 $3" "totals: $3"
}

@test "processes stay apart, in any order of their files and even under one pid" {
	mkdir a b
	dump 7 1 1 >a/out-01 && dump 7 2 2 >a/out-02 && dump 7 1 10 >b/out-01 && dump 7 2 20 >b/out-02
	dump 8 1 100 >a/other-01 && dump 8 2 200 >a/other-02 && dump 7 1 1000 >a/again-01
	parse-callgrind {a/out,b/out,a/other}-01 {a/out,b/out,a/other}-02 a/again-01 | join-runs |
		summarize -f json | holds '[.cells[].value] == [3, 30, 300, 1000]'
	parse-callgrind -r x {a,b}/out-* | summarize -f json | holds '[.cells[].value] == [16.5]'
}

@test "an empty file is an error, unless it is the one that callgrind leaves beside the threads'" {
	dump 7 1 1 >out-01
	touch out killed
	parse-callgrind out out-01 | summarize -f json | holds '[.cells[].value] == [1]'
	refuses 'killed: the input is empty' parse-callgrind killed out-01
}

@test "the parts that Xdebug appends to one file add up" {
	part() {
		printf '%s\n' '' '==== NEW PROFILING FILE ==============================================' 'version: 1' \
			'creator: xdebug 3.2.0 (PHP 8.2.0)' 'cmd: /srv/a.php' 'part: 1' 'positions: line' '' \
			'events: Time_(10ns)' '' 'fl=(1) /srv/a.php' "fn=(1) $1" "1 $2" '' "summary: $2"
	}
	{ part main 500 && part other 30 && part main 7; } >appended
	same $'main 507\nother 30' "$(rows symbol time-10ns appended)"
}

# defined FILE=COST...: the costs of a function called step in each file, and of one other.
defined() {
	local pair
	printf '%s\n' 'events: Ir' 'fl=/src/a/util.c' 'fn=alone' '1 1'
	for pair; do printf '%s\n' "fl=${pair%=*}" fn=step "3 ${pair#*=}"; done
}

@test "functions of one name in several files are a row each, with or without join-runs" {
	defined /src/a/util.c=700 /src/b/util.c=200 /src/main.c=100 >three
	same $'alone 1\nstep (a/util.c) 700\nstep (b/util.c) 200\nstep (main.c) 100' "$(rows symbol instructions three)"
	same "$(parse-callgrind three | summarize -f csv)" "$(parse-callgrind three | join-runs | summarize -f csv)"
}

@test "code that was inlined from another file makes no second function" {
	defined /src/main.c=7 /src/list.h=2 >header
	same $'alone 1\nstep 9' "$(rows symbol instructions header)"
	{ echo 'cmd: app' && defined /src/main.rs=7 /rust/vec.rs=2 && echo 'summary: 10'; } >cachegrind
	same $'alone 1\nstep 9' "$(rows symbol instructions cachegrind)"
}
