#!/usr/bin/env bats
load common

# sample PERIOD FRAME...: perf script text. A frame is SYMBOL@FILE:LINE, the leaf first, and ends in
# + if it is inlined into the next. Frames that are inlined together share an address.
sample() {
	local frame address=1
	printf 'app 1 1.0: %10d cycles:\n' "$1"
	for frame in "${@:2}"; do
		if [[ $frame == *+ ]]; then
			frame=${frame%+}
			printf '\t%x %s\n  %s (inlined)\n' $address "${frame%@*}" "${frame#*@}"
		else
			printf '\t%x %s (/app)\n  %s\n' $((address++)) "${frame%@*}" "${frame#*@}"
		fi
	done
	echo
}

# write FILE LINE...
write() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}

# joined RUN...: the stream of RUN.txt for each run.
joined() {
	local run
	for run; do parse-perf -r "$run" "$run".txt; done | join-runs
}

# rows OPTION...: each row as its depth, edit and text, then line:own+callees for each run.
rows() {
	annotate-runs -f json "$@" | jq -r '.[].rows[] | [("|" * .depth), .edit,
		(if .kind == "line" then .text // "?" else "<\(.symbol // .kind)>" end),
		(.runs[] | "\(.line // ""):\(.own // "NA")+\(.callees // "NA")")] | map(values | select(. != "")) | join(" ")'
}

notes() {
	annotate-runs -f json "$@" | jq -r '.[].notes[]'
}

# The new build has two more lines above work, which calls malloc.
two_builds() {
	write old/a.c 'int work(int x)' '{' '	x = step(x);' '	x = drop(x);' '	return x * x;' '}'
	write new/a.c '#include <stdlib.h>' '' 'int work(int x)' '{' '	free(malloc(1));' '    x = step(x);' \
		'	return x * x;' '}'
	{ sample 10 work@old/a.c:3 && sample 20 step@old/b.c:1 work@old/a.c:3 && sample 4 work@old/a.c:4 &&
		sample 7 work@old/a.c:5; } >old.txt
	{ sample 11 work@new/a.c:6 && sample 20 step@new/b.c:1 work@new/a.c:6 && sample 7 work@new/a.c:7 &&
		sample 30 malloc@malloc.c:9 work@new/a.c:5; } >new.txt
}

TWO_BUILDS='<work> :21+20 :18+50
int work(int x) 1:0+0 3:0+0
{ 2:0+0 4:0+0
added free(malloc(1)); :0+0 5:0+30
x = step(x); 3:10+20 6:11+20
removed x = drop(x); 4:4+0 :0+0
return x * x; 5:7+0 7:7+0
} 6:0+0 8:0+0'

@test "a shifted or reindented line is one row, and added and removed lines have their cost" {
	two_builds
	same "$TWO_BUILDS" "$(joined old new | rows)"
	joined old new | annotate-runs -f json | holds '[.[0].rows[].runs[1].change] == [27, 0, 0, 30, 1, -4, 0, 0]'
}

@test "each run's own file is found after further joins and filters" {
	two_builds
	same "$TWO_BUILDS" "$(joined old new | filter-runs | rows)"
	same "$TWO_BUILDS" "$(joined old new | filter-runs | join-runs -b new | filter-runs | rows -b old)"
	joined old new | filter-runs -r new | annotate-runs | grep -x 'work in new/a.c (app)'
}

@test "text and Markdown mark the edits, and keep source inert" {
	two_builds
	sed -i 's|x \* x;|& // \x1b[31m ``` <b>|' {old,new}/a.c
	touch old.txt new.txt
	joined old new >in.prs
	annotate-runs in.prs >text
	grep -E '^ +5 +\. +30 +\+30 .* \+ +free\(malloc\(1\)\);$' text
	grep -F 'x * x; // \x1b[31m' text
	annotate-runs -f markdown in.prs >out.md
	same $'```diff\n```' "$(grep '^ *`' out.md)"
	same '+-' "$(grep -o '^[+-]' out.md | tr -d '\n')"
}

@test "inlined code stands under its call, also for the run that calls it" {
	write a.c 'static int step(int x)' '{' '	return x + 1;' '}' 'int work(int x)' '{' '	return step(x);' '}'
	{ sample 90 step@a.c:3+ work@a.c:7 && sample 10 work@a.c:7; } >old.txt
	{ sample 95 step@a.c:3 work@a.c:7 && sample 1 other@b.c:1+ main@b.c:2; } >new.txt
	same '<work> :10+90 :0+95
int work(int x) 5:0+0 5:0+0
<gap>
return step(x); 7:10+90 7:0+95
| <step> :90+0 :95+0
| static int step(int x) 1:0+0 1:0+0
| <gap>
| return x + 1; 3:90+0 3:95+0' "$(joined old new | rows --symbol work -C 0)"
	same '<step> :90+0 :95+0' "$(joined old new | rows --symbol step | sed -n 1p)"
	same 0 "$(joined old | rows --symbol work --min-inlined 91 | grep -c '^|' || true)"
}

@test "inlined library code is one row, with the program's callback below it" {
	write a.cc 'void work()' '{' '	sort(v, [](int a) {' '		return a < 0;' '	});' '}'
	local library=('inner@/usr/include/c++/algo.h:9+' 'sort@/usr/include/c++/algo.h:5+' work@a.cc:3)
	{ sample 5 "${library[@]}" && sample 8 'work()::{lambda(int)#1}::operator()@a.cc:4+' "${library[@]}"; } >one.txt
	same 'sort(v, [](int a) { 3:0+13
| <sort> :5+8
|| <work()::{lambda(int)#1}::operator()> :8+0
|| return a < 0; 4:8+0
return a < 0; 4:0+0' "$(joined one | rows | sed -n 4,8p)"
}

@test "a sample counts once for a line under recursion" {
	write a.py 'def fib(n):' '    if n < 2:' '        return n' '    return fib(n - 1) + fib(n - 2)' '' 'fib(9)'
	printf '%s\n' 'fib (a.py:4);fib (a.py:4);fib (a.py:2) 5' 'fib (a.py:4);fib (a.py:4) 3' >one.folded
	same '<fib> :8+0
def fib(n): 1:0+0
if n < 2: 2:5+0
return n 3:0+0
return fib(n - 1) + fib(n - 2) 4:3+5' "$(parse-folded one.folded | rows)"
}

@test "a function's ends are found in the usual styles of several languages" {
	extent() {
		write f.x 'before();' '' "${@:3}" '' 'after();'
		sample 1 "$1@f.x:$(($2 + 2))" >one.txt
		same "3 $#" "$(joined one | annotate-runs -C 99 -f json | jq -r '[.[0].rows[].runs[0].line | values] | "\(min) \(max)"')"
	}
	extent parse.part.0 6 'parse (char *s)' '{' '#if X' 'again:' '#endif' '  return 1;' '}'
	extent 'ns::Box<int>::operator()' 2 '  int operator()(int x) const {' '    return x;' '  }'
	extent 'main.(*T).run' 3 'func (t *T) run() {' '	for {' '		t.n++' '	}' '}'
	extent app::sum 7 'pub fn sum<T>(' '    all: &[T],' ') -> T' 'where' '    T: Add,' '{' '    all[0]' '}'
	extent __grid_MOD_solve 2 'subroutine Solve(n)' '  n = 1' 'end subroutine'
	extent last 3 'int last(void)' '{' '}'
}

@test "a function is followed within its file and to another, and one without samples is still compared" {
	write old/a.c 'int f()' '{' '	one();' '}' 'int g()' '{' '	two();' '	three();' '	four();' '}' 'int h()' '{' '}'
	write new/a.c 'int g()' '{' '	two();' '	three();' '	four();' '}' 'int f()' '{' '	one();' '}' 'int h()' '{' '	five();' '}'
	write third/b.c '' 'int f()' '{' '	one();' '}'
	sample 1 f@old/a.c:3 >old.txt
	{ sample 2 f@new/a.c:9 && sample 3 h@new/a.c:13; } >new.txt
	sample 4 f@third/b.c:4 >third.txt
	same '<f> :1+0 :2+0 :4+0
int f() 1:0+0 7:0+0 2:0+0
{ 2:0+0 8:0+0 3:0+0
one(); 3:1+0 9:2+0 4:4+0
} 4:0+0 10:0+0 5:0+0' "$(joined old new third | rows --symbol '^f$')"
	same 'added five(); :0+0 13:3+0' "$(joined old new | rows --symbol '^h$' | grep -E '^(added|removed)')"
}

@test "by default the changed functions are listed, or else the hottest, with libraries under their callers" {
	chosen() { annotate-runs -f json "$@" | jq -r 'map(.symbol) | join(" ")'; }
	write a.c 'void big() {}' 'void small() {}' 'void asks() {}' 'void tiny() {}'
	{ sample 900 big@a.c:1 && sample 60 small@a.c:2 && sample 1 tiny@a.c:4; } | tee new.txt >old.txt
	sample 70 malloc@malloc/malloc.c:9 asks@a.c:3 >>old.txt
	sample 170 malloc@malloc/malloc.c:9 asks@a.c:3 >>new.txt
	cp old.txt same.txt
	same asks "$(joined old new | chosen)"
	same 'big asks small' "$(joined old same | chosen)"
	same 'big asks small' "$(joined old | chosen -n 0)"
	same malloc "$(joined old | chosen --symbol alloc)"
	joined old | annotate-runs --symbol . -n 2 | grep -x '3 more functions matched; see --top.'
}

@test "noise is Student's margin over the repeats, and only a change beyond it is clear" {
	write a.py 'def f():' '    steady()' '    noisy()'
	repeats() {
		for costs in "${@:2}"; do printf 'f (a.py:2) %d\nf (a.py:3) %d\n' "${costs%/*}" "${costs#*/}" | parse-folded -r "$1"; done
	}
	{ repeats old 100000/100000 100000/200000 100000/300000 && repeats new 150000/150000 150000/250000 150000/350000; } >in.prs
	annotate-runs -f json in.prs | holds '.[0].rows[2:] | map(.runs[1] | [.change, .clear]) == [[50000, true], [50000, false]]'
	# t(0.975, 4) * 100,000 * sqrt(2 / 3), and t(0.975, 2) * 100,000 / sqrt(3)
	annotate-runs -f json in.prs | holds '.[0].rows[3].runs[1] | [.change_noise, .noise] | map(. / 100 | round) == [2267, 2484]'
}

@test "waiting gets listings only if it is not slight" {
	events() {
		{ sample 1000 f@a.c:1 | sed s/cycles/cpu-clock/ && sample "$1" f@a.c:1 | sed s/cycles/off-cpu/; } >one.txt
		joined one | annotate-runs -f json | jq -r 'map(.runs[0].event) | join(" ")'
	}
	same cpu-clock "$(events 9)"
	same 'cpu-clock off-cpu' "$(events 11)"
}

@test "only a terminal gets colours and lines that are cut to its width" {
	need_program script
	two_builds
	sed -i "s|x \* x;|& // $(printf %0150d 7)|" {old,new}/a.c
	touch old.txt new.txt
	joined old new >in.prs
	annotate-runs in.prs | grep '07$'
	COLUMNS=100 TERM=xterm script -qec 'annotate-runs in.prs' /dev/null | tr -d '\r' >shown
	grep -F $'\e[1mwork in new/a.c' shown
	same 100 "$(grep -F 'x * x' shown | sed 's/±/~/' | awk '{ print length }')"
}

@test "with no source at hand, the program's own functions are still the ones chosen" {
	sample 9 malloc@malloc.c:9 asks@gone.c:3 >one.txt
	same $'<asks> :0+9\n? 3:0+9' "$(joined one | rows)"
	sample 9 malloc@malloc.c:9 >one.txt
	joined one >in.prs
	refuses "none of the program's own functions" annotate-runs in.prs
}

@test "a file that is newer than its profile is withheld, unless --source names its tree" {
	two_builds
	touch -d tomorrow old/a.c
	joined old new >in.prs
	[[ $(notes in.prs) == "old/a.c is newer than the profile of run 'old', so it is not shown"* ]]
	same $'x = step(x); :NA+NA 6:11+20\n? 3:10+20 :NA+NA' "$(rows in.prs | grep -F +20 | sed 1d)"
	mv old checkout
	[[ $(notes in.prs) == "old/a.c of run 'old' was not found"* ]]
	same "$TWO_BUILDS" "$(rows --source old=checkout/ in.prs)"
	[[ $(notes --source old=checkout in.prs) == 'checkout/a.c is newer'* ]]
	sed -i '3,$d' checkout/a.c
	[[ $(notes --source old=checkout in.prs) == *'(it is too short)'* ]]
}

# record COMPILER FLAG...: builds lib.so from lib.c, and writes perf.data with a sample in it.
record() {
	"$@" -O0 -g -shared -fPIC -Wl,--build-id=0x0011223344556677 -o lib.so lib.c
	printf '%s\n' 'event cycles' "build-id $PWD/lib.so 0011223344556677" "mmap 1 7 0x100000 0x100000 0 $PWD/lib.so" \
		"sample 2 7/7 5 $((0x100000 + 0x$(nm lib.so | awk '$3 == "square" { print $1 }')))" | make-recording >perf.data
}

SQUARE='int square(int x) { return x * x; }'

@test "without DWARF's checksum, one is taken from a file that is no newer than its binary" {
	[ -z "${EMULATED:-}" ] || skip "needs a native compiler"
	write lib.c "$SQUARE"
	record cc -gdwarf-4
	parse-perf --lines perf.data >early.prs
	touch -d tomorrow lib.c
	same "$SQUARE 1:5+0" "$(rows early.prs | sed 1d)"
	parse-perf --lines perf.data >late.prs
	same '? 1:5+0' "$(rows late.prs | sed 1d)"
	[[ $(notes late.prs) == "$PWD/lib.c is newer than the binary"* ]]
	write lib.c "${SQUARE/\*/+}" && touch -d yesterday lib.c
	same '? 1:5+0' "$(rows --source . early.prs | sed 1d)"
	[[ $(notes early.prs) == *'(its checksum differs)'* ]]
}

@test "DWARF's checksum decides, whatever the file's date" {
	[ -z "${EMULATED:-}" ] || skip "needs a native compiler"
	need_program clang
	for flag in -gdwarf-5 -gz; do
		write lib.c "$SQUARE"
		record clang -gdwarf-5 $flag
		write tree/lib.c "$SQUARE" && touch -d tomorrow tree/lib.c
		write lib.c "${SQUARE/\*/+}" && touch -d yesterday lib.c
		parse-perf --lines perf.data >in.prs
		[[ $(notes in.prs) == *'(its checksum differs)'* ]]
		same "$SQUARE 1:5+0" "$(rows --source tree in.prs | sed 1d)"
		same '' "$(notes --source tree in.prs)"
	done
}

@test "a run without lines is unknown, and unlike events have no change" {
	two_builds
	printf 'app 1 1.0: %10d cycles:\n\t1 work (/app)\n\n' 9 >bare.txt
	same '<work> :21+20 :NA+NA' "$(joined old bare | rows | sed -n 1p)"
	same "Run 'bare' has no source lines." "$(joined old bare | notes)"
	sed -i s/cycles/instructions/ new.txt
	joined old new | annotate-runs -f json | holds '.[0].rows | all(.runs[1].change == null)'
}

@test "bad options, and input with nothing to list, are refused" {
	two_builds
	joined old new >in.prs
	refuses "there is no run 'odl'" annotate-runs --source odl=old in.prs
	refuses "'absent' is not a directory" annotate-runs --source old=absent in.prs
	refuses "--symbol '(':" annotate-runs --symbol '(' in.prs
	refuses 'matches no function' annotate-runs --symbol absent in.prs
	refuses "expects text, markdown or json, found 'html'" annotate-runs -f html in.prs
	refuses 'adds up over stacks' annotate-runs -m calls in.prs
	echo 'f 1' | parse-folded >bare.prs
	refuses 'no run has source lines' annotate-runs bare.prs
	head -c -1 in.prs >cut.prs
	refuses truncated annotate-runs cut.prs
	refuses 'cannot write' sh -c 'annotate-runs in.prs >/dev/full'
	# shellcheck disable=SC2046
	parse-perf $(printf "old.txt %.0s" {1..33}) >many.prs
	refuses 'room for 32 runs' annotate-runs many.prs
}

@test "check-runs quotes a finding's lines only on request, and only from the text that was built" {
	cp -r "$ROOT"/examples/data/{prices.prs.zst,old,new} .
	run -1 check-runs prices.prs.zst
	[[ $output == *prices.c:7* && $output != *'free(copy)'* ]]
	run -1 check-runs --annotate prices.prs.zst
	[[ $output == *'prices.c:10 ('*'): free(copy);'* ]]
	run -1 check-runs --annotate -f markdown prices.prs.zst
	# shellcheck disable=SC2016
	[[ $output == *': `char *copy = strndup(field, strcspn(field, ","));`<br>'* ]]
	mv new moved
	run -1 check-runs --source new=moved -f json prices.prs.zst
	holds '[.causes[] | select(.line == "new/prices.c:10").text] == ["free(copy);"]' <<<"$output"
	run -1 check-runs --source new=old prices.prs.zst
	[[ $output == *'checksum differs'* && $output != *'): '*';'* ]]
}
