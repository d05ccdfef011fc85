#!/usr/bin/env bats
# Names come only from the files that were recorded, wherever those are by now.
# shellcheck disable=SC2030,SC2031,SC2154
load common
load perf-data
load symbols

teardown() {
	stop "${spinner:-}"
}

# await FILE: until the background program has made it.
await() {
	for _ in {1..400}; do
		[ ! -e "$1" ] || return 0
		sleep 0.05
	done
	false
}

@test "a binary that was overwritten gives no names to a piped or copied recording" {
	need_perf
	build_spinner v1 spin_old && build_spinner v2 spin_new && cp v1 app
	record -B -o perf.data ./app
	same spin_old "$(leaves_in app - < <(cat perf.data))"
	cp -p v2 app && cp perf.data copy.data
	same '?' "$(leaves_in app perf.data)"
	same '?' "$(leaves_in app copy.data)"
	same '?' "$(leaves_in app - < <(cat perf.data) 2>errors)"
	grep 'app: .* not known to be the recorded build' errors
}

@test "of two builds at one path, the first does not take the names of the second" {
	need_perf
	build_spinner v1 spin_old && build_spinner v2 spin_new
	record -o perf.data sh -c 'cp v1 app && ./app && sleep 0.05 && cp v2 app && ./app'
	same '? spin_new' "$(leaves_in app perf.data 2>errors)"
	grep 'app: it was replaced during the recording' errors
	same '? spin_new' "$(leaves_in app - < <(cat perf.data))"
	install -D v1 earlier/app
	same 'spin_old spin_new' "$(leaves_in app --symfs earlier perf.data)"
}

@test "a later file at the path shows that the build id is not the earlier file's" {
	use_cache
	build_library spin_new "0x$ID"
	cache "$ID" elf lib.so
	make-recording >perf.data <<-END
		event cycles
		build-id /gone/lib.so $ID
		mmap 1 7 0x100000 0x100000 0 /gone/lib.so 50
		sample 2 7/7 1 $((0x100000 + at))
		round
		round
		round
		mmap 3 8 0x100000 0x100000 0 /gone/lib.so 51
		sample 4 8/8 1 $((0x100000 + at))
	END
	same '? spin_new' "$(leaves_in lib.so perf.data)"
}

@test "record-runs names each build of a program that is rebuilt between executions" {
	need_perf
	build_spinner v1 spin_old && build_spinner v2 spin_new
	record-runs --repeats 4 --warmup 0 --prepare 'cp v1 app; mv v1 v; mv v2 v1; mv v v2' ./app >runs.prs
	same 'spin_old spin_new spin_old spin_new' "$(export-runs --format jsonl runs.prs |
		jq -r '.stack[-1].symbol // "" | select(startswith("spin_"))' | uniq | xargs)"
}

@test "a deleted binary is read through its process, and afterwards from --symfs" {
	need_perf
	mkdir kept && build_spinner kept/app spin_on && cp kept/app app
	./app ready 3>&- &
	spinner=$!
	await ready && rm app && cp kept/app app
	record -B -o perf.data -p "$spinner" -- sleep 0.2
	same spin_on "$(leaves_in app perf.data)"
	stop "$spinner" && spinner=
	same '?' "$(leaves_in app perf.data 2>errors)"
	grep "no symbols for $PWD/app: it had been deleted .* --symfs" errors
	same spin_on "$(leaves_in app --symfs kept perf.data)"
}

@test "a binary in another mount namespace is read through /proc/PID/root" {
	need_perf
	mkdir box && unshare -m mount -t tmpfs none box || skip "cannot make a mount namespace"
	build_spinner app spin_inside && build_spinner box/app spin_outside
	unshare -m sh -c "mount -t tmpfs none box && cp app box && exec box/app ready" 3>&- &
	spinner=$!
	await ready
	record -B -o perf.data -p "$spinner" -- sleep 0.2
	same spin_inside "$(leaves_in box/app perf.data)"
}

@test "a stripped or cut file at the recorded path does not hide the copy in the cache" {
	use_cache
	build_library hidden "0x$ID" -fvisibility=hidden
	record_library "build-id $PWD/lib.so $ID"
	cache "$ID" elf lib.so
	strip lib.so
	same "hidden $PWD/lib.c:1" "$(samples 'symbols, .source' --lines perf.data)"
	truncate -s 5000 lib.so
	same hidden "$(samples symbols perf.data)"
	rm -r cache
	same '?' "$(samples symbols perf.data 2>errors)"
	grep 'lib.so: .* cut short' errors
}

@test "a compressed file at a binary's path is not unpacked, and a kernel module only if it is ELF" {
	need_program xz
	build_library first "0x$ID"
	record_library "build-id $PWD/lib.so $ID"
	gzip lib.so && mv lib.so.gz lib.so
	same '?' "$(samples symbols perf.data)"
	echo 'int start(int x) { return x + 1; } int play(int x) { return x * x + 1; }' >module.c
	cc -O1 -falign-functions=32 -c module.c
	sed 's/c0000030/c0000021/' "$SCRIPTS/kernel.script" | make-recording >perf.data
	mkdir files
	xz <module.o >files/snd-hda.ko.xz
	same play "$(samples '.stack[-1].symbol' --symfs files perf.data)"
	need_plain_build
	head -c 100M /dev/zero | zstd -q >files/snd-hda.ko.xz
	under_mib 50 parse-perf --symfs files perf.data >/dev/null
}

# build_inlining FLAG...: lib.so and perf.data, with a sample where `inner` is inlined in `outer`.
build_inlining() {
	printf '%s\n' "static inline int ${inner:-inner}(int x) { return x * x * 9; }" \
		"int outer(int x) { return ${inner:-inner}(x); }" >lib.c
	cc -O1 -g -fcf-protection=none -shared -fPIC -Wl,--build-id="0x$ID" "$@" -o lib.so lib.c
	at=$((0x$(nm lib.so | awk '$3 == "outer" { print $1 }')))
	record_library "build-id $PWD/lib.so $ID"
}

# gives_frames SYMBOLS [NOTE]: with --lines. A FIFO must not make it wait.
gives_frames() {
	timeout 20 parse-perf --lines perf.data >lines.prs 2>errors &&
		same "$1" "$(export-runs --format folded lines.prs | sed -E 's/(_\[.\])? [0-9]+$//')" &&
		if [ $# -gt 1 ]; then grep -F "$2" errors; else [ ! -s errors ]; fi
}

@test "a dwz file is used only if it is this build's" {
	need_program dwz
	for inner in wrong inner; do
		build_inlining
		cp lib.so twin.so
		dwz -m shared.debug -M shared.debug lib.so twin.so
		cp shared.debug "$inner.debug"
	done
	gives_frames 'outer;inner'
	cp wrong.debug shared.debug
	gives_frames outer "the dwz file that .gnu_debugaltlink names is missing, or is another build's"
	rm shared.debug && mkfifo shared.debug
	gives_frames outer 'the dwz file'
}

@test "a .dwo file is found beside its binary, and a missing one is noted" {
	build_inlining -gsplit-dwarf -fdebug-prefix-map="$PWD=/moved/away"
	gives_frames 'outer;inner'
	dwo=$(echo ./*.dwo) && rm "$dwo"
	gives_frames outer "this build's .dwo files are neither"
	mkfifo "$dwo"
	gives_frames outer '.dwo files'
}

@test "a .dwp file and zstd sections are read, or the note says that the library cannot" {
	need_program dwp
	build_inlining -gdwarf-4 -gsplit-dwarf
	dwp -e lib.so && rm ./*.dwo
	gives_frames 'outer;inner' || gives_frames outer 'this libdw cannot read the .dwp file'
	build_inlining
	objcopy --compress-debug-sections=zstd lib.so || skip "objcopy lacks zstd"
	gives_frames 'outer;inner' || gives_frames outer 'this libelf cannot read sections that are compressed with zstd'
}

@test "under any cap on memory the result is whole, or there is none" {
	need_plain_build
	build_inlining -gz
	for flag in --lines --threads=1; do
		parse-perf "$flag" perf.data >whole
		local refused=0 status=2
		for ((cap = 4096; status != 0; cap += status == 127 ? 512 : 64)); do
			(ulimit -v $cap && exec parse-perf "$flag" perf.data) >capped 2>errors && status=0 || status=$?
			# Until the libraries fit, the dynamic linker fails.
			((status != 2)) || refused=1
			((status == 0 || status == 2 || !refused))
		done
		cmp whole capped
	done
}
