# perf.data into summarize, against the tools that read it, on recordings that are made here.
# The row for perf script's source lines takes minutes, and runs only with ONLY=srcline.
# shellcheck disable=SC2154

# perf's cache goes here, and not in the user's home.
export HOME=$PWD

# record NAME PERF-RECORD-ARGUMENT...
record() {
	[ -s "$1.data" ] || { perf record -q -e cpu-clock -o "$1.part" "${@:2}" && mv "$1.part" "$1.data"; }
}

# A peer's row is named after its command.
perf_script() { perf script "$@"; }
perf_report() { perf report --stdio --no-children -g none "$@"; }
export -f perf_script perf_report

time_recording() {
	local ours="parse-perf $1.data | summarize" name
	name="$2, $(($(wc -c <"$1.data") / 1000000)) MB"
	alone "$name" "$ours"
	peer "$name" "$ours" perf_script --no-inline -i "$1.data"
	peer "$name" "$ours" perf_report -i "$1.data"
	peer "$name" "$ours" samply import --save-only -o samply.json "$1.data"
}

# Many copies of one object file keep their debug information, although their code is merged.
link_large() {
	local copies
	mapfile -t copies < <(yes mixed.o | head -n 140)
	c++ -Wl,--allow-multiple-definition -o large "${copies[@]}"
}

if ! command -v c++ >/dev/null || ! record probe true 2>/dev/null; then
	echo "this needs a C++ compiler, and perf that can record"
	return 0
fi
[ -x mixed ] || { c++ -O2 -g -c "$root/tests/bench/programs/mixed.cc" && c++ -o mixed mixed.o; }
if command -v node >/dev/null; then
	record js -F 20000 -g node --perf-basic-prof "$root/tests/bench/programs/mixed.js" 5
	time_recording js "Node.js, frame pointers"
fi
record dwarf -F 8000 --call-graph dwarf ./mixed 5
record dwarf-tenth -F 8000 --call-graph dwarf ./mixed 0.5
record short -F 4000 --call-graph dwarf ./mixed 0.1
record build -F 2000 --call-graph dwarf -- cc -O2 -g -D_GNU_SOURCE -I "$root/lib" -c "$root"/lib/{stream,match}/*.c
time_recording dwarf "C++, DWARF"
time_recording short "C++, DWARF, 0.1 s"
time_recording build "a build, DWARF"
growth "C++, DWARF" "parse-perf dwarf.data" "parse-perf dwarf-tenth.data"
alone "C++, DWARF, --lines" "parse-perf --lines dwarf.data | summarize"
[[ ${ONLY:-} != *srcline* ]] ||
	ROUNDS=1 peer srcline "parse-perf --lines dwarf.data | summarize" perf_script -F +srcline -i dwarf.data
if wanted "large binary"; then
	[ -x large ] || link_large
	record large -F 8000 --call-graph dwarf ./large 0.5
	alone "large binary, $(($(wc -c <large) / 1000000)) MB" "parse-perf large.data | summarize"
	alone "large binary, --lines" "parse-perf --lines large.data | summarize"
fi

# falling_maps COUNT: a recording of so many maps, each below the last.
falling_maps() {
	awk -v n="$1" 'BEGIN {
		print "event cycles"
		for (i = n; i > 0; i--) printf "mmap 1 7 %.0f 4096 0 //anon\n", 8192 * i
		print "sample 2 7/7 1 8192"
	}' | make-recording
}

if wanted "x10: maps at falling addresses"; then
	prepare maps.data falling_maps 250000
	prepare maps-tenth.data falling_maps 25000
	growth "maps at falling addresses" "parse-perf maps.data" "parse-perf maps-tenth.data"
fi
