#!/usr/bin/env bats
# Which function a sample in perf.data belongs to, and what that function is called.
# shellcheck disable=SC2030,SC2031,SC2154
load common
load perf-data
load symbols
load compose

# record_functions PATTERN: perf.data, with a sample in each function of lib.so that matches.
record_functions() {
	at=$(nm -n lib.so | awk -v pattern="$1" '$3 ~ pattern { print "0x" $1 }')
	record_library "build-id $PWD/lib.so $ID"
}

# build_steps FLAG FILE...: each file defines a static `step`, except that global.c's is global.
build_steps() {
	local file n=0
	for file in "${@:2}"; do
		mkdir -p "$(dirname "$file")"
		echo "$([ "$file" = global.c ] || echo static) int step(int x) { return x + $((++n)); }
			int call$n(int x) { return step(x); }" >"$file"
	done
	cc -O0 "$1" -shared -fPIC -Wl,--build-id="0x$ID" -o lib.so "${@:2}"
	record_functions step
}

names() {
	samples symbols "$@" | paste -sd ,
}

@test "static functions of one name are told apart by as much of their files as it takes" {
	build_steps -g a.c b.c global.c
	same 'step (a.c),step (b.c),step' "$(names perf.data)"
	build_steps -g x/src/util.c y/src/util.c
	same 'step (x/src/util.c),step (y/src/util.c)' "$(names perf.data)"
	build_steps -g0 x/src/util.c y/src/util.c
	same 'step (util.c#1),step (util.c#2)' "$(names perf.data)"
	build_steps -g a.c
	same step "$(names perf.data)"
}

@test "namesakes stay apart when joined, with or without lines, but add up against perf's text" {
	build_steps -g a.c b.c global.c
	parse-perf --run plain perf.data >plain.prs
	parse-perf --run lines --lines perf.data >lines.prs
	same $'step 1 1\nstep (a.c) 1 1\nstep (b.c) 1 1' "$(join-runs plain.prs lines.prs </dev/null | rows --by symbol)"
	profile text "$PWD/lib.so!step=3"
	same 'step 3 3' "$(join-runs plain.prs text.prs </dev/null | rows --by symbol --metric period | sed 's/^[a-z-]* step/step/')"
}

@test "--lines keeps the directories that tell two files apart" {
	build_steps -g x/util.c y/../y/util.c
	same "$PWD/x/util.c:1 $PWD/y/util.c:1" "$(samples .source --lines perf.data | xargs)"
}

# stripped_run RUN ID: RUN.prs, with a sample in each of two functions of a stripped lib.so.
stripped_run() {
	echo 'int one(int x) { return x + 1; } int two(int x) { return x * x; }' >lib.c
	cc -O1 -shared -fPIC -fvisibility=hidden -Wl,--build-id="0x$2" -o lib.so lib.c
	ID=$2 record_functions '^(one|two)$'
	strip lib.so
	parse-perf --run "$1" perf.data >"$1.prs" 2>errors
}

@test "stripped functions have a row each within one build, and add up across builds" {
	stripped_run a "$ID" && stripped_run same "$ID" && stripped_run other 1234567812345678
	grep "lib.so: stripped; for names, install /usr/lib/debug/.build-id/12/34567812345678.debug" errors
	# shellcheck disable=SC2086
	same "$(printf 'lib.so+0x%x 1 1\n' $at)" "$(join-runs a.prs same.prs </dev/null | rows --by symbol)"
	same '[unknown] 2 2' "$(join-runs a.prs other.prs </dev/null | rows --by symbol)"
	same '[unknown] 2 2 2' "$(join-runs a.prs same.prs </dev/null | join-runs - other.prs | rows --by symbol)"
	join-runs a.prs other.prs </dev/null | summarize | grep 'stripped functions of lib.so are added up'
	sample -e cycles -p 2 "$PWD/lib.so![unknown]" | parse-perf --run text >text.prs
	same '[unknown] 2 2' "$(join-runs text.prs a.prs </dev/null | rows --by symbol)"
}

@test "the note names the debug package of an installed program" {
	need_program dpkg
	program=$(realpath "$(command -v gzip)")
	entry=$(readelf -h "$program" | awk '/Entry point/ { print $4 }')
	printf '%s\n' 'event cycles' "mmap 1 7 0x100000 0x100000 0 $program" "sample 2 7/7 1 $((0x100000 + entry))" |
		make-recording >perf.data
	[ "$(samples symbols --symfs / perf.data 2>errors)" != _start ] || skip "its debug package is installed"
	grep 'install the package gzip-dbgsym' errors
}

@test "a stripped Go program is named from its own table" {
	need_program go
	printf '%s\n' 'package main' '//go:noinline' 'func crunch() { println() }' 'func main() { crunch() }' >main.go
	go build -ldflags="-B 0x$ID" -o lib.so main.go
	base=$(readelf -lW lib.so | awk '$1 == "LOAD" { print $3; exit }')
	at=$(nm -n lib.so | awk -v base="$base" '$3 ~ /^main\.(crunch|main)$/ { print "0x" $1 "-" base "+4" }')
	record_library "build-id $PWD/lib.so $ID"
	strip lib.so
	same main.crunch,main.main "$(names perf.data 2>errors)"
	grep "from Go's own table in $PWD/lib.so: stripped" errors
}

@test "a program's code keeps its names when it is copied to huge pages" {
	build_library first "0x$ID"
	for case in '0x200000 first' '0x3000 ?'; do
		printf '%s\n' 'event cycles' "build-id $PWD/lib.so $ID" "mmap 1 7 0x200000 0x400000 0 $PWD/lib.so" \
			"mmap 2 7 0x200000 ${case% *} 0 //anon" "sample 3 7/7 1 $((0x200000 + at))" | make-recording >perf.data
		same "${case#* }" "$(names perf.data)"
	done
}

@test "an exact sample's leaf is its own address, wherever the skid has led" {
	echo 'int leaf(int x) { return x + 1; } int mid(int x) { return x * x; } int top(int x) { return -x; }' >lib.c
	cc -O0 -shared -fPIC -Wl,--build-id="0x$ID" -o lib.so lib.c
	eval "$(nm lib.so | awk '$3 ~ /^(leaf|mid|top)$/ { print $3 "=$((0x" $1 "+2))" }')"
	make-recording >perf.data <<-END
		event cycles
		build-id $PWD/lib.so $ID
		mmap 1 7 0 0x100000 0 $PWD/lib.so
		record 9 0x4002 $mid 7/7 2 1 # -512 $((mid + 1)) $top
		record 9 0x4002 $mid 7/7 3 1 # -512 $leaf $((mid + 1)) $top
		record 9 0x4002 $leaf 7/7 4 1 # -512 $mid $top
		record 9 0x4002 $mid 7/7 5 1 # -128 0xffffffff81000000 -512 $((mid + 1)) $top
	END
	# The event's precise_ip.
	printf '\1' | dd of=perf.data bs=1 seek=$(($(od -An -tu8 -j24 -N8 perf.data) + 42)) conv=notrunc status=none
	same 'mid top,mid top,leaf mid top,mid top' "$(names perf.data)"
	same '2 2 2 2' "$(samples '.stack[-1].offset' perf.data | xargs)"
}

@test "a signed return address is read with 39 or 52 bits of address" {
	for case in '0x7f00000000 0x2a5580' '0xf000000000000 0x700000'; do
		code=${case% *} signed=$((${case% *} + 8 | ${case#* } << 32))
		printf '%s\n' 'arch aarch64' 'event cycles 0x3127 0 0x1e0000000' "mmap 1 7 $code 0x1000 0 /no/app" \
			"record 9 2 $code 7/7 2 1 0 2 0x7000 0 0x7000 $code 16 0 $signed 16" | make-recording >perf.data
		same '/no/app+0x0 /no/app+0x7' "$(samples addresses perf.data | sed 's/+null/+0x0/')"
	done
}

@test "the corpus's exact samples and overlapping map have their right names" {
	need_corpus
	cd "$CORPUS/symbols"
	same leaf "$(samples .symbol --symfs . precise.data | sort -u)"
	same newest "$(samples .symbol --symfs . jit-overlap.data | sort -u)"
}
