# One function's source from perf.data, against perf annotate, on recordings that are made here.
# shellcheck disable=SC2154

# perf's cache goes here, and not in the user's home.
export HOME=$PWD

perf_annotate() { perf annotate --stdio -l "$@"; }
export -f perf_annotate

# time_listing NAME FILE PERF-RECORD-OPTION...
time_listing() {
	local ours="parse-perf --lines $2 | annotate-runs --symbol '^main$'"
	wanted "$1" || return 0
	[ -s "$2" ] || { perf record -q -e cpu-clock -o "$2.part" "${@:3}" && mv "$2.part" "$2"; }
	alone "$1" "$ours"
	peer "$1" "$ours" perf_annotate -i "$2" main
}

if ! command -v c++ >/dev/null || ! perf record -q -e cpu-clock -o probe.data true 2>/dev/null; then
	echo "this needs a C++ compiler, and perf that can record"
	return 0
fi
[ -x listed ] || c++ -O2 -g -o listed "$root/tests/bench/programs/mixed.cc"
time_listing "annotate, no stacks, 1 s" listed-flat.data -F 4000 ./listed 1
time_listing "annotate, DWARF stacks, 1 s" listed-dwarf.data -F 4000 --call-graph dwarf ./listed 1
