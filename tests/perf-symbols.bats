#!/usr/bin/env bats
# Symbols, unwinding and source lines for perf.data, on programs that the tests build.
# shellcheck disable=SC2030,SC2031
load common
load perf-data
load symbols

# build_snapshot FLAG...: builds ./snapshot, and records its one sample in perf.data.
build_snapshot() {
	[[ -z ${EMULATED:-} && $(uname -m) =~ x86_64|aarch64 ]] || skip "needs x86-64 or AArch64"
	cc -O2 -D_GNU_SOURCE "$@" -o snapshot "$SCRIPTS/snapshot.c"
	./snapshot | make-recording >perf.data
}

# own_frames FIELDS PARSE-PERF-ARGUMENT...: a line for each frame in ./snapshot, from the leaf.
own_frames() {
	parse-perf "${@:2}" | export-runs --format jsonl |
		jq -r '.stack | reverse[] | select(.module // "" | endswith("/snapshot")) | ['"$1"'] | join(" ")'
}

@test "a rebuilt binary gives no names; the recorded one is found in the cache or by --symfs" {
	use_cache
	build_library first "0x$ID"
	record_library "build-id $PWD/lib.so $ID"
	same first "$(samples symbols perf.data)"
	mkdir saved && mv lib.so saved/
	same '?' "$(samples symbols perf.data 2>errors)"
	grep "no symbols for $PWD/lib.so: not on this machine" errors
	build_library second 0x1234567812345678
	same '?' "$(samples symbols perf.data 2>errors)"
	same 1 "$(grep -c "no symbols for $PWD/lib.so: .* not known to be the recorded build" errors)"
	same '?' "$(samples symbols --symfs . perf.data)"
	same first "$(samples symbols --symfs saved perf.data)"
	install -D saved/lib.so "root/$PWD/lib.so"
	same first "$(samples symbols --symfs root perf.data)"
	cache "$ID" elf saved/lib.so
	same first "$(samples symbols perf.data 2>errors)"
	[ ! -s errors ]
	mv cache archive
	same first "$(samples symbols --symfs archive perf.data)"
	refuses "a directory" parse-perf --symfs nowhere perf.data
}

@test "a short build id matches its padded form, and one in a map's record is used" {
	build_library first 0x1234567812345678
	record_library "build-id $PWD/lib.so 1234567812345678"
	same first "$(samples symbols perf.data)"
	for case in 1234567812345678=first '1234567812345679=?'; do
		printf '%s\n' 'event cycles' "record 10 0x4002 7/7 0 0x100000 0 x08000000${case%=*}000000000000000000000000 5/0 '$PWD/lib.so 7/7 1" \
			"sample 2 7/7 1 $at" | make-recording pipe >perf.data
		same "${case#*=}" "$(samples symbols perf.data)"
	done
}

@test "without a build id, only the very file that was recorded is used" {
	build_library first none
	inode=$(stat -c %i lib.so) record_library
	same first "$(samples symbols perf.data)"
	touch -d '1 hour' lib.so
	same '?' "$(samples symbols perf.data)"
	touch -d '1 hour ago' lib.so
	inode=$(($(stat -c %i lib.so) + 1)) record_library
	same '?' "$(samples symbols perf.data)"
	record_library 'host elsewhere' "release $(uname -r)"
	same '?' "$(samples symbols perf.data)"
	same first "$(samples symbols --symfs . perf.data)"
}

@test "a recording that names a FIFO or a file that is not ELF only lacks symbols" {
	at=16
	record_library "build-id $PWD/lib.so $ID"
	mkfifo lib.so
	same '?' "$(samples symbols perf.data)"
	rm lib.so && echo text >lib.so
	same '?' "$(samples symbols perf.data)"
}

@test "a module with under 1% of the samples is not said to lack lines" {
	use_cache
	build_library f "0x$ID" -g0
	mapfile -t elsewhere < <(yes 'sample 2 7/7 1 9437184' | head -n 100)
	record_library "build-id $PWD/lib.so $ID"
	parse-perf --lines perf.data 2>&1 >/dev/null | grep 'no source lines'
	record_library "build-id $PWD/lib.so $ID" "${elsewhere[@]}"
	parse-perf --lines perf.data 2>errors >/dev/null
	run -1 grep 'no source lines' errors
}

@test "stripped code has offsets, and names from a debug file of the same build" {
	use_cache
	build_library hidden "0x$ID" -fvisibility=hidden
	at=$((at + 2))
	objcopy --only-keep-debug lib.so lib.debug
	objcopy --strip-all --add-gnu-debuglink=lib.debug lib.so
	record_library "build-id $PWD/lib.so $ID"
	same "hidden 2 $PWD/lib.c:1" "$(samples 'symbols, .stack[0].offset, .source' --lines perf.data)"
	mv lib.debug kept.debug
	same "$(printf 'lib.so+0x%x 2' $((at - 2)))" "$(samples 'symbols, .stack[0].offset' --lines perf.data 2>errors)"
	grep "no source lines for $PWD/lib.so: build with -g" errors
	install -D kept.debug "root/usr/lib/debug/.build-id/${ID:0:2}/${ID:2}.debug"
	same hidden "$(samples symbols --symfs root perf.data)"
	need_program xz
	xz kept.debug
	objcopy --add-section .gnu_debugdata=kept.debug.xz lib.so
	same hidden "$(samples symbols perf.data)"
}

@test "names are demangled, and the plainest of several is chosen, as by perf" {
	cat >lib.c <<-'END'
		int _ZN4Grid2atEii(int x) { return x + 1; }
		int _ZN3app4fill17h0123456789abcdefE(int x) { return x + 2; }
		int __impl(int x) { return x + 3; }
		int api(int) __attribute__((alias("__impl")));
		int weak_name(int) __attribute__((weak, alias("__impl")));
	END
	cc -O1 -shared -fPIC -Wl,--build-id="0x$ID" -o lib.so lib.c
	at=$(nm -n lib.so | awk '/_ZN|api/ { print "0x" $1 }')
	record_library "build-id $PWD/lib.so $ID"
	same $'Grid::at\napp::fill\napi' "$(samples symbols perf.data)"
}

@test "stubs are named as objdump names them" {
	[[ -z ${EMULATED:-} && $(uname -m) = x86_64 ]] || skip "needs x86-64"
	echo 'int one(void), two(void), three(void); void *f(void) { one(); two(); three(); return two; }' >lib.c
	for flags in -Wl,-z,lazy -Wl,-z,now -Wl,-z,ibtplt; do
		cc -O1 -shared -fPIC -Wl,--build-id="0x$ID" $flags -o lib.so lib.c
		objdump -d lib.so | sed -nE 's/^0*([0-9a-f]+) <([a-z]+@plt)>:/0x\1+4 \2/p' >stubs
		same 3 "$(wc -l <stubs)"
		at=$(cut -d ' ' -f 1 stubs)
		record_library "build-id $PWD/lib.so $ID"
		same "$(sed 's/.* //; s/$/ 4/' stubs)" "$(samples 'symbols, .stack[0].offset' perf.data)"
	done
}

@test "an OpenMP body has the line of its start without --lines" {
	printf '%s\n' 'int body(int) __asm__("f._omp_fn.0");' 'int body(int x) {' 'return x * x + 1; }' \
		'int f(int x) { return x; }' >lib.c
	cc -O0 -g -shared -fPIC -Wl,--build-id="0x$ID" -o lib.so lib.c
	at=$(nm -n lib.so | awk '$3 ~ /^f(\.|$)/ { print "0x" $1 "+12" }' | sed '2s/+12//')
	record_library "build-id $PWD/lib.so $ID"
	same "f._omp_fn.0 $PWD/lib.c:2"$'\nf ' "$(samples 'symbols, .source' perf.data)"
}

@test "the kernel, its modules and JIT code are named from lists of the same boot or build" {
	use_cache
	make-recording <"$SCRIPTS/kernel.script" >perf.data
	same '? ? bpf_prog_1_filter ? ? ?' "$(samples symbols perf.data 2>errors)"
	grep 'no symbols for \[kernel.kallsyms\]' errors
	grep 'no symbols for /tmp/perf-7.map' errors
	printf '%b\n' 'ffffffff81000000 T _text' 'ffffffff81000100 t __alias' 'ffffffff81000100 T do_read' \
		'ffffffff81000200 T _etext' 'ffffffffc0000020 t play\t[snd_hda]' 'ffffffffc0000000 t start\t[snd_hda]' \
		'ffffffffc0003000 t first\t[moved]' 'ffffffffc0004010 t wrong\t[moved]' >kallsyms
	cache "$ID" kallsyms kallsyms
	mkdir maps
	printf '%s\n' '1000 100 old code' '0x1100 0x20 JS:*outer a.js:1' '1008 40 new code' >maps/perf-7.map
	same 'play ? bpf_prog_1_filter do_read new code JS:*outer a.js:1' "$(samples symbols --symfs maps perf.data)"
	same 'true true true true false false' "$(samples '.stack | reverse[].kernel' perf.data)"
	sed -i 's/^[0-9a-f]*/0000000000000000/' "cache/.build-id/${ID:0:2}/${ID:2}/kallsyms"
	same '? ? bpf_prog_1_filter ? ? ?' "$(samples symbols perf.data)"
}

@test "the kernel and a module are named from their own files" {
	echo 'int _text(void) { return 1; } int do_read(int x) { return x * x + 1; }' >kernel.c
	mkdir files
	cc -O1 -falign-functions=256 -nostdlib -static -Wl,-e,_text,--build-id="0x$ID" -o files/vmlinux kernel.c
	echo 'int start(int x) { return x + 1; } int play(int x) { return x * x + 1; }' >module.c
	cc -O1 -falign-functions=32 -c module.c
	gzip <module.o >files/snd-hda.ko.xz
	sed 's/c0000030/c0000021/' "$SCRIPTS/kernel.script" | make-recording >perf.data
	same 'play ? bpf_prog_1_filter do_read ? ?' "$(samples symbols --symfs files perf.data)"
}

@test "DWARF stacks are unwound through the C library and a signal handler" {
	for flags in -fomit-frame-pointer '-no-pie -fno-pie' '-g -fno-asynchronous-unwind-tables -fno-unwind-tables'; do
		# shellcheck disable=SC2086
		build_snapshot $flags
		same "$(printf '%s\n' in_handler handler work main _start)" "$(own_frames .symbol perf.data 2>errors)"
		[ ! -s errors ]
	done
}

@test "a stack is whole at whatever instruction it is sampled" {
	build_snapshot
	./snapshot 32000 200 | make-recording >perf.data
	samples '.stack[0].symbol, any(.stack[]; .symbol == "main")' perf.data | sort | uniq -c >roots
	same '200 _start true' "$(xargs <roots)"
}

@test "the linker does not matter to unwinding" {
	need_program ld.gold
	build_snapshot -fuse-ld=gold
	same "$(printf '%s\n' in_handler handler work main _start)" "$(own_frames .symbol perf.data)"
}

@test "stacks that the copy or a missing binary cuts short are noted" {
	build_snapshot
	./snapshot 256 | make-recording | parse-perf 2>errors >/dev/null
	grep "100% of the stacks were cut short where perf's copy ended" errors
	./snapshot | sed 's|/libc\.so|/gone.so|' | make-recording | parse-perf 2>errors >/dev/null
	grep "no symbols for .*/gone.so" errors
	printf '%s\n' 'arch x86_64' 'event cycles 0x3127 0 0x1c0' 'record 9 2 16 7/7 1 1 0 2 5 0x7000 16 8 0 8' |
		make-recording | parse-perf 2>errors >/dev/null
	grep "100% of the stacks were cut short in code without usable unwind tables" errors
}

@test "a stack that reaches main is not noted as cut short" {
	build_snapshot
	local short=0 enough=65536 size
	while ((enough - short > 64)); do
		size=$(((short + enough) / 2))
		./snapshot $size | make-recording >perf.data
		if [[ $(own_frames .symbol perf.data 2>/dev/null) == *main* ]]; then enough=$size; else short=$size; fi
	done
	# The depth varies a little from run to run, and main's own frame is far larger.
	./snapshot $((enough + 128)) | make-recording >perf.data
	same main "$(own_frames .symbol perf.data 2>errors | tail -1)"
	same "" "$(sed -n '/cut short/p' errors)"
}

@test "--lines adds each frame's line, and the functions inlined there" {
	line_of() { grep -n "$1" "$SCRIPTS/snapshot.c" | cut -d : -f 1; }
	for flags in -gdwarf-4 -gdwarf-5 '-g -gsplit-dwarf'; do
		# shellcheck disable=SC2086
		build_snapshot $flags
		same "inlined_step in_handler true $SCRIPTS/snapshot.c:$(line_of 'the inlined line')
in_handler  false $SCRIPTS/snapshot.c:$(line_of 'the calling line')" \
			"$(own_frames '.symbol, .host, .inlined, .source' --lines perf.data | sed -n 1,2p)"
	done
	same '' "$(own_frames .source perf.data)"
}

@test "AArch64 stubs, stacks and leaf functions are understood on any machine" {
	need_program clang
	need_program ld.lld
	cat >lib.s <<-'END'
		.globl outer; .type outer, %function; outer: .cfi_startproc
		stp x29, x30, [sp, #-32]!; .cfi_def_cfa_offset 32; .cfi_offset 29, -32; .cfi_offset 30, -24
		bl leaf; bl elsewhere; nop; .cfi_endproc; .size outer, . - outer
		.type leaf, %function; leaf: .cfi_startproc; nop; ret; .cfi_endproc; .size leaf, . - leaf
		nop; .type __kernel_rt_sigreturn, %function; __kernel_rt_sigreturn: nop; .size __kernel_rt_sigreturn, 4
	END
	clang --target=aarch64-linux-gnu -shared -nostdlib -fuse-ld=lld -Wl,--build-id="0x$ID" \
		-Wl,-z,separate-code,--section-start=.text=0x10000,--section-start=.plt=0x10100 -o lib.so lib.s
	offset=0x$(readelf -SW lib.so | sed -nE 's/.* \.text +PROGBITS +[0-9a-f]+ ([0-9a-f]+).*/\1/p')
	use_cache
	cache "$ID" vdso lib.so
	zeros() { printf '0 %.0s' $(seq "$1"); }
	# The third sample has a frame pointer's stack; the fourth is in generated code; the last is in a
	# signal handler. The registers are x29, x30, sp and pc.
	make-recording >perf.data <<-END
		arch aarch64
		event cycles 0x3127 0 0x1e0000000
		build-id $PWD/lib.so $ID
		mmap 1 7 0x10000 0x1000 $offset $PWD/lib.so
		record 9 2 0x10014 7/7 2 1 0 2 0 0x10008 0x7000 0x10014 64 0 0x55000000001000c 0 0 0 0 0 0 64
		record 9 2 0x10124 7/7 3 1 0 2 0 0x1000c 0x7000 0x10124 32 0 0 0 0 32
		record 9 2 0x10014 7/7 4 1 3 -512 0x10014 0x1000c 2 0 0x10008 0 0 0
		mmap 1 7 0x50000 0x1000 0 //anon
		record 9 2 0x50000 7/7 5 1 0 2 0x7000 0 0x7000 0x50000 96 0x7020 0x10008 0 0 0 0x1000c $(zeros 6) 96
		build-id [vdso] $ID
		mmap 1 7 0x100000000 0x100000 0 [vdso]
		record 9 2 0x10014 7/7 6 1 0 2 0 $((0x10000001c + offset)) 0x7000 0x10014 608 $(zeros 69) 0x1000c 0x7240 0x10014 0 0 0 0 608
	END
	same $'leaf outer outer\nelsewhere@plt outer\nleaf outer outer\n? outer outer\nleaf __kernel_rt_sigreturn leaf outer' "$(samples symbols perf.data)"
}

@test "perf's own recordings give what perf script gives" {
	need_program perf
	use_cache
	build_snapshot -fno-omit-frame-pointer
	for options in '' -g '--call-graph dwarf' '-z -g' '--buildid-mmap'; do
		# shellcheck disable=SC2086
		perf --buildid-dir cache record -q -e cpu-clock:u -F 4000 $options -o perf.data ./snapshot 8 100 >/dev/null ||
			skip "perf cannot record here with '$options'"
		perf --buildid-dir cache script --no-inline --ns -i perf.data >perf.txt
		fields='.event, .thread, .comm, .time, .values.period, .module, (.symbol | select(. // "" | test("@plt|^_init$|^$|[+]0x") | not))'
		samples "$fields" perf.txt >theirs
		samples "$fields" perf.data >ours
		same "$(cut -d ' ' -f 1-5 theirs)" "$(cut -d ' ' -f 1-5 ours)"
		# perf drops the odd stack, and misnames stubs.
		[[ -s ours && $(diff theirs ours | grep -c '^>') -le 3 ]]
	done
}
