#!/usr/bin/env bats
# The names of generated code, from perf maps and jitdump files.
# shellcheck disable=SC2030,SC2031,SC2016
load common
load perf-data
load symbols

teardown() {
	rm -f "${map:-none}"
	stop "${background:-}"
}

# bytes SIZE NUMBER...: each in so many bytes, the lowest first.
bytes() {
	local number i text=
	for number in "${@:2}"; do
		for ((i = 0; i < $1; i++)); do printf -v text '%s\\x%02x' "$text" $((number >> 8 * i & 255)); done
	done
	printf %b "$text"
}

# dump_load TIME ADDRESS SIZE NAME
dump_load() {
	bytes 4 0 $((57 + ${#4})) && bytes 8 "$1" 0 "$2" "$2" "$3" 0 && printf '%s\0' "$4"
}

write_dump() {
	bytes 4 0x4a695444 1 40 62 0 7 && bytes 8 0 0
	dump_load 10 0x1000 0x100 first && dump_load 10 0x2000 0x10 steady
	dump_load 30 0x1000 0x80 second
	bytes 4 1 64 && bytes 8 50 0 0x3000 0x1000 0x3000 0x80 0
}

@test "a map's last entry counts, however many others it covers" {
	awk 'BEGIN { srand(1); for (i = 0; i < 3000; i++)
		printf "%X %x f%d\n", 4096 + int(rand() * 60000), i % 500 ? 1 + int(rand() * 40) : 15000, i }' >perf-7.map
	{
		printf '%s\n' 'event cycles' 'mmap 1 7 0x1000 0x20000 0 //anon'
		seq -f 'sample 2 7/7 1 %.0f' 4096 97 70000
	} | make-recording >perf.data
	awk 'function number(hex,  i, n) { for (i = 1; i <= length(hex); i++) n = 16 * n + index("123456789abcdef", tolower(substr(hex, i, 1))); return n }
		{ start = number($1); end = start + number($2); for (a = start + (4096 - start) % 97; a < end; a += 97) if (a >= start) name[a] = $3 }
		END { for (a = 4096; a <= 70000; a += 97) print a in name ? name[a] : "?" }' perf-7.map >expected
	samples symbols --symfs . perf.data 2>errors | diff expected -
	grep 'some names may be those of later code in /tmp/perf-7.map' errors
}

@test "code in a memfd is named by the map" {
	echo '1000 10 Shop::Total' >perf-7.map
	printf '%s\n' 'event cycles' 'mmap 1 7 0x1000 0x1000 0x5000 /memfd:doublemapper 9' 'sample 2 7/7 1 0x1004' |
		make-recording >perf.data
	same Shop::Total "$(samples symbols --symfs . perf.data)"
}

@test "a map that was written after its process had gone is not used" {
	pid=$((5000000 + $$)) map=/tmp/perf-$pid.map
	echo '1000 10 own' >"$map"
	printf '%s\n' 'event cycles' "fork 1 $pid/1 $pid/1" "mmap 1 $pid 0x1000 0x1000 0 //anon" "sample 2 $pid/$pid 1 0x1004" |
		make-recording >perf.data
	same own "$(samples symbols perf.data)"
	touch -d '1 minute' "$map"
	same '?' "$(samples symbols perf.data 2>errors)"
	grep "no symbols for $map: .* newer than the recording" errors
	same own "$(samples symbols --symfs /tmp perf.data)"
	rm "$map"
	parse-perf perf.data 2>&1 >/dev/null | grep 'inner pid'
}

@test "a jitdump names an address by the sample's time, and only if the clocks compare" {
	write_dump >jit-7.dump
	{
		printf '%s\n' 'event cycles' 'mmap 1 7 0x1000 0x3000 0 //anon' 'mmap 2 7 0x9000 0x1000 0 /app/jit-7.dump'
		printf 'sample %s 7/7 1 %s\n' 5 0x1004 20 0x1004 40 0x1004 41 0x1090 42 0x2000 60 0x3004
	} | make-recording >perf.data
	same '? ? ? first steady second' "$(samples symbols --symfs . perf.data 2>errors | xargs)"
	grep "record with 'perf record -k 1'" errors
	# The event's use_clockid, and its clockid of CLOCK_MONOTONIC.
	attr=$(od -An -tu8 -j24 -N8 perf.data)
	bytes 1 2 | dd of=perf.data bs=1 seek=$((attr + 43)) conv=notrunc status=none
	bytes 4 1 | dd of=perf.data bs=1 seek=$((attr + 92)) conv=notrunc status=none
	same '? first second first steady second' "$(samples symbols --symfs . perf.data | xargs)"
	truncate -s -70 jit-7.dump
	same '? first first first steady ?' "$(samples symbols --symfs . perf.data | xargs)"
}

# generated_leaves PARSE-PERF-ARGUMENT...
generated_leaves() {
	samples '.time, (.symbol | select(. // "" | test("^JS:.made")))' "$@" | grep JS:
}

@test "Node.js's jitdump gives what perf inject gives, and so does the injected recording" {
	need_perf
	need_program node
	record -k 1 -o perf.data node --expose-gc --perf-prof -e 'for (let r = 0; r < 4; r++) {
		new Function(`return function made${r}() { let x = 1; for (let i = 0; i < 3e6; i++) x = x * 31 + i | 0 }`)()(); gc() }'
	perf --buildid-dir cache inject --jit -i perf.data -o injected.data || skip "this perf cannot inject"
	perf --buildid-dir cache script --ns -i injected.data >perf.txt
	generated_leaves perf.txt >theirs
	generated_leaves perf.data | diff theirs -
	generated_leaves injected.data | diff theirs -
}

@test "DWARF stacks cross Python's trampolines by the rules in its jitdump" {
	need_perf
	python3.13 -X perf_jit -c 'import os; os.remove(f"/tmp/jit-{os.getpid()}.dump")' 2>/dev/null ||
		skip "needs Python 3.13"
	printf '%s\n' 'import os, time' 'def inner():' '  while time.process_time() < 0.1: pass' 'def outer(): inner()' \
		'outer()' 'print(os.getpid())' >work.py
	map=/tmp/jit-$(record -k 1 -F 500 --call-graph dwarf -o perf.data python3.13 -S -X perf_jit work.py).dump
	samples symbols perf.data | grep 'py::inner:.* py::outer:.* py::<module>:' >/dev/null
}

@test "a live process in a pid namespace has its map under the inner pid, in its own /tmp" {
	need_perf
	need_program node
	unshare -mpf mount -t tmpfs none /tmp || skip "cannot make namespaces"
	mkfifo ready
	unshare -mpf --kill-child sh -c 'mount -t tmpfs none /tmp && cd / && exec node --perf-basic-prof -e "
		function made() { let x = 1; for (let i = 0; i < 1e6; i++) x = x * 31 + i | 0 }
		for (let i = 0; i < 2e4; i++) { made(); if (i == 9) console.log() }"' >ready 3>&- &
	background=$!
	read -r <ready
	record -B -o perf.data -p "$(pgrep -P "$background")" -- sleep 0.2
	generated_leaves perf.data >/dev/null
}
