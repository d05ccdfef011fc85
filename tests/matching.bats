#!/usr/bin/env bats
# What join-runs takes to be one module, file or function, and what it keeps apart.
load common
load compose

joined() {
	join-runs "$@" </dev/null | rows
}

# folded RUN LINE...: writes RUN.prs.
folded() {
	printf '%s\n' "${@:2}" | parse-folded --run "$1" >"$1.prs"
}

# gives LINE...: the rows of a.prs joined with b.prs, in any order.
gives() {
	same "$(printf '%s\n' "$@" | sort)" "$(joined a.prs b.prs | sort)"
}

notes() {
	join-runs "$@" </dev/null | summarize | tr -s ' \n' ' '
}

# located MODULE SYMBOL+OFFSET ADDRESS SOURCE PERIOD: a sample with its source line.
located() {
	printf 'app 100 1.000000: %s cpu-clock:\n\t%s %s (%s)\n  %s\n\n' "$5" "$3" "$2" "$1" "$4"
}

@test "executables of different names are one if they share most of their hot functions" {
	profile a '/x/app-old!solve=50' '/x/app-old!fill=30' '/x/app-old!gone=20' '/bin/gzip!deflate=40'
	profile b '/y/next!solve=60' '/y/next!fill=30' '/y/next!added=200' '/bin/xz!encode=200'
	gives '/x/app-old solve 50 60' '/x/app-old fill 30 30' '/x/app-old gone 20 0' '/x/app-old added 0 200' \
		'/bin/gzip deflate 40 0' '/bin/xz encode 0 200'
	[[ $(notes a.prs b.prs) == *"matched loosely: next = app-old (shared functions)"* ]]
}

@test "programs that share only main stay apart, and an alias is suggested that joins them" {
	{ sample -p 9 '/one!f' '/one!main' && sample '/one!main'; } | parse-perf --run a >a.prs
	{ sample -p 9 '/two!g' '/two!main' && sample '/two!main'; } | parse-perf --run b >b.prs
	gives '/one f 9 0' '/one main 1 0' '/two g 0 9' '/two main 0 1'
	[[ $(notes a.prs b.prs) == *"with the line: one = two"* ]]
	echo 'one = two' >aliases
	[[ $(notes --alias aliases a.prs b.prs) == *"with the line: f = g"* ]]
	echo 'f = g' >>aliases
	same $'/one f 9 9\n/one main 1 1' "$(joined --alias aliases a.prs b.prs)"
}

@test "each of several renamed executables finds its own partner" {
	profile a '/client-1!main=5' '/client-1!send=5' '/client-1!ask=5' '/server-1!main=5' '/server-1!send=5' '/server-1!answer=5'
	profile b '/d!main=1' '/d!send=2' '/d!answer=3' '/c!main=4' '/c!send=5' '/c!ask=6'
	same $'/client-1 15 15\n/server-1 15 6' "$(join-runs a.prs b.prs | rows --by module)"
}

@test "hashes in a module's name do not count, nor a library's digits if its functions agree" {
	profile a '/t/bench-3f9a1c0d5e7b2a48!f=1' '/libstd-0123456789abcdef.so!g=2' '/libpython3.11.so.1.0!eval=3' \
		'/lib/modules/xfs.ko.xz!h=4' '/libblas.so.3!dgemm=5' '/libfoo1.so!one=6'
	profile b '/t/bench-90bb47e1c2d3f6a5!e=1' '/libstd-fedcba9876543210.so!g=2' '/libpython3.12.so.1.0!eval=3' \
		'[xfs]!h=4' '/libmkl.so.2!dgemm=5' '/libfoo2.so!two=6'
	same "$(printf '%s\n' '/lib/modules/xfs.ko.xz 4 4' '/libblas.so.3 5 0' '/libfoo1.so 6 0' '/libfoo2.so 0 6' \
		'/libmkl.so.2 0 5' '/libpython3.11.so.1.0 3 3' '/libstd-0123456789abcdef.so 2 2' \
		'/t/bench-3f9a1c0d5e7b2a48 1 1')" "$(join-runs a.prs b.prs | rows --by module)"
}

@test "all of a run's JIT files are one module" {
	profile a '/tmp/perf-1.map!hot=1' '/tmp/perf-2.map!hot=2'
	profile b '/j/jitted-7-1.so!hot=4' '/j/jitted-7-22.so!hot=8' '/tmp/perf-x.map!hot=16'
	gives '/tmp/perf-1.map hot 3 12' '/tmp/perf-x.map hot 0 16'
}

@test "a function's JIT tiers add up" {
	folded a 'LazyCompile:*f /a.js:1:9 1' 'InterpretedFunction:f /a.js:1:9 2' 'void P::M(int)[QuickJitted] 4' \
		'Eval:~ /a.js:1:1 8' 'JS:~ /a.js:1:1 16'
	folded b 'JS:^f /a.js:1:9 32' "JS:*'f /a.js:1:9 64" 'void P::M(int)[OptimizedTier1] 128'
	gives 'JS:f /a.js:1:9 3 96' 'void P::M(int) 4 128' 'Eval: /a.js:1:1 8 0' 'JS: /a.js:1:1 16 0'
}

# shellcheck disable=SC2016
@test "counters, addresses, hashes, directories and lines in a name do not count" {
	while IFS='|' read -r first second; do
		folded a "$first 1"
		folded b "$second 2"
		gives "$first 1 2"
	done <<-'END'
		shop/Cart$$Lambda$41/0x00007f10a0c01200.apply|shop/Cart$$Lambda$43/0x00007f55b4c02a48.apply
		Cart$$Lambda$41/1831932724.apply|Cart$$Lambda$7.558638686.apply
		Cart$$Lambda.0x00007f10a0c01200.apply|Cart$$Lambda/0x00007f55b4c02a48.apply
		LambdaForm$MH/0x00007f2031004400.invoke|LambdaForm$MH/0x00007f8811003400.invoke
		jdk.proxy2.$Proxy12.get|jdk.proxy3.$Proxy15.get
		Cart$$EnhancerBySpringCGLIB$$1a2b3c.total|Cart$$EnhancerBySpringCGLIB$$ffee01.total
		Cart.lambda$total$0|Cart.lambda$total$3
		main::{lambda(int)#1}::operator()|main::$_0::operator()
		app::main::{closure#0}|app::main::{closure#1}
		app[0123456789abcdef]::run|app[fedcba9876543210]::run
		julia_solve_1234|julia_solve_987
		JS:parse /srv/v1/lib/a.js:12:9|JS:parse /home/My Files/lib/a.js:15:9
		JS: file:///v1/main.3f2a1b9c.js:1:200|JS: file:///v2/main.77e0c1d4.js:1:260
		py::run:/v1/writer.py|py::run:/v2/writer.py
		/v1/writer.py:20(run)|/v2/writer.py:24(run)
		run - /v1/a.rb:7|run - /v2/a.rb:9
	END
}

# shellcheck disable=SC2016
@test "the lambdas of one class pair in their order, in every repeat" {
	folded a 'C$$Lambda$8/0x00007f1000000100.f 800' 'C$$Lambda$9/0x00007f1000000300.f 200'
	folded b 'C$$Lambda$9/0x00007f2000000500.f 200' 'C$$Lambda$10/0x00007f2000000700.f 800'
	folded c 'C$$Lambda$11/0x00007f3000000500.f 400' 'C$$Lambda$12/0x00007f3000000700.f 600'
	same "$(printf '%s\n' 'C$$Lambda$8/0x00007f1000000100.f 800 300' 'C$$Lambda$9/0x00007f1000000300.f 200 700')" \
		"$(joined a.prs new=b.prs new=c.prs)"
}

@test "anonymous functions that moved pair in their order, even onto each other's lines" {
	folded a 'JS: /v1/a.js:4:3 100' 'JS: /v1/a.js:5:3 200' 'JS: /v1/a.js:6:3 300'
	folded b 'JS: /v2/a.js:5:3 110' 'JS: /v2/a.js:6:3 210' 'JS: /v2/a.js:7:3 310'
	gives 'JS: /v1/a.js:4:3 100 110' 'JS: /v1/a.js:5:3 200 210' 'JS: /v1/a.js:6:3 300 310'
}

@test "a new function that stands where another one stood gets a row of its own" {
	folded a 'JS: /a.js:4:3 1000' 'JS:f /a.js:9:1 500'
	folded b 'JS: /a.js:4:3 2' 'JS: /a.js:8:3 1000' 'JS:f /a.js:13:1 500'
	gives 'JS: /a.js:4:3 1000 1000' 'JS: /a.js:4:3 #2 0 2' 'JS:f /a.js:9:1 500 500'
}

@test "in unchanged code, rare functions that differ only in line, counter or hash stay apart" {
	folded a 'JS:hot /a.js:90:1 9000' 'JS: /a.js:4:3 1' 'JS:get /a.js:10:3 1' 'm::{lambda()#1}::f 500' 'm::{lambda()#2}::f 1' \
		'sort::h0000000000000000 500' 'drop::h1111111111111111 1'
	folded b 'JS:hot /a.js:90:1 9000' 'JS: /a.js:7:3 1' 'JS:get /a.js:20:3 1' 'm::{lambda()#1}::f 500' 'm::{lambda()#3}::f 1' \
		'sort::h0000000000000000 500' 'drop::h2222222222222222 1'
	same "$(joined --exact a.prs b.prs)" "$(joined a.prs b.prs)"
}

@test "instances of a Rust function stay apart while their hashes hold, and add up after a rebuild" {
	folded a 'sort::h1111111111111111 10' 'sort::h2222222222222222 20'
	folded b 'sort::h1111111111111111 11' 'sort::h2222222222222222 21'
	gives 'sort::h1111111111111111 10 11' 'sort::h2222222222222222 20 21'
	folded b '_ZN4sort17h0123456789abcdefE 11' '_ZN4sort17hfedcba9876543210E 21'
	gives 'sort 30 32'
}

@test "a number after a colon is no line unless a script or a column comes with it" {
	folded a 'GET api.example.com:8080 1' 'at 12:30:45 1' 'py::Grid::at 1' 'loop at k.c:50 1'
	folded b 'GET api.example.com:8081 1' 'at 12:31:45 1' 'py::Grid::to 1' 'loop at k.c:90 1'
	same "$(joined --exact a.prs b.prs)" "$(joined a.prs b.prs)"
}

@test "template instances stay apart, and so does a function from a template of its name" {
	profile a '/a!sort<int>=1' '/a!v<int, one<int>>::push=2' '/a!hash=4' '/a!f(v<int>)=8'
	profile b '/a!sort<std::string>=1' '/a!v<int, other<int>>::push=2' '/a!hash<int>=4' '/a!f(v<long>)=8'
	same "$(joined --exact a.prs b.prs)" "$(joined a.prs b.prs)"
}

@test "a very long name matches its mangled form, and the form that a tool has cut" {
	local part mangled=_Z1f plain=''
	for part in $(seq -f 'x%059g' 30); do
		mangled+=N4name60${part}E plain+=${plain:+, }name::$part
	done
	profile a "/a!f($plain)=1"
	profile b "/a!$mangled=2"
	gives "/a f($plain) 1 2"
	profile b "/a!f(${plain:0:250}...=2"
	gives "/a f($plain) 1 2"
}

@test "functions of one name in two scripts stay apart, wherever the scripts are" {
	folded a 'run (/v1/reader.py:12) 80' 'run (/v1/writer.py:20) 15' 'run (/v1/writer.py:21) 5' 'load (/v1/reader.py:3) 7' \
		'init (/v1/x/util.py:1) 1' 'init (/v1/y/util.py:1) 2'
	folded b 'run (/v2/reader.py:14) 20' 'run (/v2/writer.py:20) 80' 'load (/v2/reader.py:5) 7' \
		'init (/v2/x/util.py:1) 3' 'init (/v2/y/util.py:1) 4'
	gives 'run (reader.py) 80 20' 'run (writer.py) 20 80' 'load 7 7' 'init (x/util.py) 1 3' 'init (y/util.py) 2 4'
	join-runs a.prs b.prs | rows --by source | grep -qx '/v1/writer.py:20 15 80'
	join-runs a.prs </dev/null >alone.prs
	rows alone.prs | grep -qx 'run (writer.py) 20'
	same "$(joined a.prs b.prs)" "$(joined alone.prs b.prs)"
}

@test "a function in another file is another function, unless the whole script was renamed" {
	folded a 'run (reader.py:1) 8'
	folded b 'run (writer.py:1) 9'
	gives 'run (reader.py) 8 0' 'run (writer.py) 0 9'
	echo 'run (reader.py) = run (writer.py)' >aliases
	same 'run (reader.py) 8 9' "$(joined --alias aliases a.prs b.prs)"
	folded a 'run (old.py:1) 8' 'load (old.py:5) 3'
	folded b 'run (new.py:1) 9' 'load (new.py:5) 4'
	gives 'run 8 9' 'load 3 4'
}

@test "namesakes add up where another run has no files to tell them by" {
	folded a 'run (reader.py:1) 8' 'run (writer.py:1) 2'
	folded b 'run 11'
	gives 'run 10 11'
}

@test "static functions of one name stay apart, but one with inlined lines stays whole" {
	{
		located /app init+0x4 1104 a.c:3 1 && located /app init+0x4 1204 b.c:3 2
		located /app main+0x4 1304 a.c:9 4 && located /app main+0x8 1308 b.c:7 8
	} | parse-perf --run a >a.prs
	printf '%s\n' module,function,source,period /app,init,a.c:2,16 /app,init,b.c:2,32 /app,main,a.c:8,64 \
		/app,main,util.h:8,128 | parse-table --run b >b.prs
	gives '/app init (a.c) 1 16' '/app init (b.c) 2 32' '/app main 12 192'
}

@test "OpenMP bodies of gcc and clang match by their samples' lines" {
	parse-perf "$DATA"/match/openmp-{gcc,clang}.txt.zst >both.prs
	same "$(printf '/opt/app/gcc/omp %s\n' 'forces (omp.c:12) 344000000 351000000' \
		'norm (omp.c:16) 159000000 152000000' 'stencil (omp.c:8) 132000000 122000000')" \
		"$(joined both.prs | grep 'omp[_.]' | grep -v '^/usr')"
}

@test "renumbered OpenMP bodies go by their lines, and moved ones by their names" {
	bodies() { { located /a main._omp_fn.0+0x4 1104 "s.c:$2" 1 && located /a main._omp_fn.1+0x4 1204 "s.c:$3" 2; } |
		parse-perf --run "$1" >"$1.prs"; }
	bodies a 8 12
	bodies b 12 8
	gives '/a main (s.c:8) 1 2' '/a main (s.c:12) 2 1'
	bodies b 12 16
	gives '/a main._omp_fn.0 1 1' '/a main._omp_fn.1 2 2'
}

@test "the odd and the even samples of one recording give no merge" {
	need_corpus
	local name
	for name in large/clang.txt.zst public/perf-rust-Yamakaky-dcpu.txt; do
		zstdcat -f "$CORPUS/perf/$name" | awk -v RS= -v ORS='\n\n' '{ print >(NR % 2 ".txt") }'
		parse-perf 0.txt 1.txt | join-runs --explain 2>why >/dev/null
		same "" "$(<why)"
	done
}

@test "two builds of Lua under different names are compared function by function, with no alias" {
	need_corpus
	for run in old new; do parse-perf --run $run "$CORPUS"/lua/$run-[1-5].txt.zst; done | join-runs >lua.prs
	summarize --format json lua.prs | holds '[.cells[] | select(.verdict == "worse") | .symbol] | sort ==
		["__memcmp_avx2_movbe", "getgeneric", "internshrstr", "luaH_get"]'
}

@test "a function's versions for two instruction sets match, beside the code that picks one" {
	profile a '/libc.so.6!__memcpy_avx_unaligned_erms=90' '/libc.so.6!memcpy=1'
	profile b '/libc.so.6!__memmove_avx512_unaligned_erms=80'
	gives '/libc.so.6 __memcpy_avx_unaligned_erms 90 80' '/libc.so.6 memcpy 1 0'
}

# shellcheck disable=SC2016
@test "whichever allocation fails while matching, the result is unharmed or there is none" {
	need_plain_build
	for n in 1 2; do
		{
			located /app$n main._omp_fn.$n+0x4 1104 /v$n/s.c:8 1 && located /app$n init+0x4 1204 a.c:3 1
			located /app$n init+0x4 1304 b.c:3 1 && located /app$n "only$n+0x4" 1404 b.c:9 1
			sample "/tmp/perf-$n.map!JS:*f /v$n/s$n.js:$n:3" "/tmp/perf-$n.map!JS:^ /v$n/s$n.js:1:1" \
				"/tmp/perf-$n.map!C\$\$Lambda\$$n.f" 'inlined!step!11b4' "/app$n!_Z1fi!11b4"
		} | parse-perf --run $n
	done >in.prs
	"$ROOT/tests/faults/sweep.sh" allocation '[mM]emory' in.prs join-runs --explain
}

@test "files of one name stay apart in two directories that every run has" {
	folded a 'f (/k/ext4/super.py:1) 9' 'g (/k/xfs/log.py:1) 900' 'read (/k/ext4/inode.py:5) 1'
	folded b 'f (/k/ext4/super.py:1) 9' 'g (/k/xfs/log.py:1) 900' 'read (/k/xfs/inode.py:7) 2'
	gives 'f 9 9' 'g 900 900' 'read (ext4/inode.py) 1 0' 'read (xfs/inode.py) 0 2'
}

@test "files of one name in two directories are one only if the directories share a function" {
	folded a 'parse (a/util.c:5) 7'
	folded b 'hash (b/util.c:5) 9'
	same $'a/util.c:5 7 0\nb/util.c:5 0 9' "$(join-runs a.prs b.prs | rows --by source)"
	folded a 'parse (a/util.c:5) 7' '_Z3runi (a/main.c:1) 1'
	folded b 'hash (b/util.c:5) 9' 'run (b/main.c:1) 2'
	same $'a/main.c:1 1 2\na/util.c:5 7 9' "$(join-runs a.prs b.prs | rows --by source)"
}

@test "a file matches by its name where a run gives it no directory or no function" {
	folded a 'parse (a/util.c:5) 7'
	folded b 'hash (util.c:5) 9'
	folded c '[unknown] (c/util.c:5) 3'
	same 'a/util.c:5 7 9 3' "$(join-runs a.prs b.prs c.prs | rows --by source)"
}

@test "a program called kernel is not the kernel" {
	profile a '/opt/kernel!f=1'
	profile b '[kernel.kallsyms]!g=2' '/opt/kernel-new!f=4'
	gives '/opt/kernel f 1 4' '[kernel.kallsyms] g 0 2'
}

@test "a word in brackets is part of a name, though the name of its file ends so too" {
	folded a 'step (py) (a.py:1) 1' 'step (a.py:5) 2'
	same $'step 2\nstep (py) 1' "$(joined a.prs)"
}

@test "a loop of ONE View's matches by its lines, whichever function holds it" {
	folded a 'loop in main at k.c:7-9 1' 'loop in f at k.c:20-22 2'
	folded b 'loop in solve and others at k.c:7-9 3' 'loop at k.c:20-22 4'
	gives 'loop in f at k.c:20-22 2 4' 'loop in main at k.c:7-9 1 3'
}

@test "an OpenMP body matches under another allocator, if it has the same number" {
	profile a '/a!f<vector<int,a::allocator<int>>>._omp_fn.1=1' '/a!g<vector<int,a::allocator<int>>>._omp_fn.1=2'
	profile b '/a!f<vector<int,std::allocator<int>>>._omp_fn.1=3' '/a!g<vector<int,std::allocator<int>>>._omp_fn.2=4'
	same $'0 4\n1 3\n2 0' "$(joined a.prs b.prs | cut -d ' ' -f 3- | sort)"
}

@test "overloads add up against a perf that prints no arguments" {
	profile a '/a!Grid::at(int) const=1' '/a!Grid::at(int, int)=2' '/a!void fill<int>(int*)=4' \
		'/a!operator new(unsigned long)@plt=8' '/a!Grid::size()=16'
	profile b '/a!Grid::at=3' '/a!fill<int>=4' '/a!operator new@plt=8'
	gives '/a Grid::at 3 3' '/a void fill<int>(int*) 4 4' '/a operator new(unsigned long)@plt 8 8' '/a Grid::size() 16 0'
}

@test "a program whose name starts with lib is no library" {
	for directory in /bin/ ''; do
		profile a "${directory}librarian-old!load=4" "${directory}librarian-old!solve=6"
		profile b "${directory}librarian-new!load=5" "${directory}librarian-new!solve=7"
		gives "${directory}librarian-old load 4 5" "${directory}librarian-old solve 6 7"
	done
}
