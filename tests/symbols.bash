# For the tests of names in perf.data.

# use_cache: gives the test an empty cache of its own.
use_cache() {
	export PERF_BUILDID_DIR=$PWD/cache
}

# cache ID NAME FILE
cache() {
	install -D "$3" "cache/.build-id/${1:0:2}/${1:2}/$2"
}

# build_library NAME ID [FLAG...]: builds lib.so with one function, and sets $at to its address.
build_library() {
	echo "int $1(int x) { return x * x + 1; }" >lib.c
	cc -O1 -g -shared -fPIC -Wl,--build-id="$2" "${@:3}" -o lib.so lib.c
	at=$((0x$(nm lib.so | awk -v name="$1" '$3 == name { print $1 }')))
}

# record_library LINE...: writes perf.data, with a sample at each address of $at in lib.so.
record_library() {
	{
		printf '%s\n' 'event cycles' "$@" "mmap 1 7 0x100000 0x100000 0 $PWD/lib.so ${inode:-0}"
		for address in $at; do echo "sample 2 7/7 1 $((0x100000 + address))"; done
	} | make-recording >perf.data
}

export ID=00112233445566778899aabbccddeeff00112233

# record PERF-RECORD-ARGUMENT...: a real recording, with the cache of use_cache.
record() {
	perf --buildid-dir "$PERF_BUILDID_DIR" record -q --no-bpf-event -e cpu-clock:u -F 2000 "$@"
}

need_perf() {
	need_program perf
	[ -z "${EMULATED:-}" ] || skip "perf cannot record under emulation"
	use_cache
	perf stat -e cpu-clock:u true 2>/dev/null || skip "perf cannot record here"
}

# stop PID: ends a background job, if there is one, and waits for it.
stop() {
	[ -z "$1" ] || { kill -9 "$1" || true; wait "$1" || true; } 2>/dev/null
}

# build_spinner FILE NAME: a program that spends 20 ms of CPU time in NAME, or more until killed.
build_spinner() {
	cc -O1 -Wl,--build-id=uuid -DNAME="$2" -o "$1" "$SCRIPTS/spinner.c"
}

# leaves_in FILE PARSE-PERF-ARGUMENT...: the distinct leaf symbols of that module, in order of time.
leaves_in() {
	samples '.stack[-1] | select(.module // "" | endswith("/'"$1"'")) | .symbol // "?"' "${@:2}" |
		sed -n '/^spin_\|^?$/p' | uniq | xargs
}
