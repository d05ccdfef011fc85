#!/usr/bin/env bats
# -F 0 and --no-lines keep a test cheap where it needs no samples or lines.
# shellcheck disable=SC2016
load common

setup_file() {
	# An ordinary user must be able to reach these, wherever the build is.
	SHARED=$(mktemp -d /tmp/record-runs.XXXXXX)
	export SHARED PLANTED=$SHARED/planted
	chmod 755 "$SHARED"
	cp "$BUILD/bin/record-runs" "$SHARED"
	"${CC:-cc}" -O2 -g -fomit-frame-pointer -pthread -o "$PLANTED" "$DATA/record/planted.c"
}

teardown_file() {
	rm -r "$SHARED"
}

# as_user ARGUMENT...: record-runs without privileges, even if the tests run as root.
as_user() {
	local -a drop=()
	[ "$EUID" -ne 0 ] || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	(cd "$SHARED" && HOME=$SHARED "${drop[@]}" ./record-runs "$@")
}

need_sampling() {
	[ "$EUID" -ne 0 ] || need_program setpriv
	[[ $(as_user --repeats 1 --no-lines true 2>&1 >/dev/null) != *"only totals"* ]] ||
		skip "an ordinary user may not sample here"
}

# samples FILTER: the jq filter is true of the array of a stream's records.
samples() {
	export-runs --format jsonl | holds 'def event(name): map(select(.event | startswith(name)));
		def under(name): map(select(any(.stack[]; .symbol // "" | startswith(name))));
		def ms: map(.values.period) | (add // 0) / 1e6; '"$1" --slurp
}

# await COMMAND...: until it succeeds.
await() {
	for _ in $(seq 1000); do
		! "$@" || return 0
		sleep 0.01
	done
	false
}

# The processes whose ids are in the files child and daemon have ended.
are_gone() {
	[[ ! -e /proc/$(<child) && ! -e /proc/$(<daemon) ]]
}

@test "rounds mirror each other, and each round's executions share a number" {
	record-runs -F 0 --repeats 4 -r a 'echo a >>log' -r b 'echo b >>log' | list-executions >list
	same 'a b b a b a a b' "$(xargs <log)"
	same "$(<log)" "$(cut -f 1 list)"
	same '2 2 2 2' "$(cut -f 2 list | uniq -c | awk '$2 > 0 { print $1 }' | xargs)"
	record-runs -F 0 --repeats 4 true true | list-executions | cat - list | cut -f 2 | sort -u >rounds
	[ "$(wc -l <rounds)" -eq 8 ]
}

@test "three commands get each place equally often" {
	record-runs -F 0 --repeats 6 -r a true -r b true -r c true | list-executions >list
	same '2 2 2 2 2 2 2 2 2' "$(awk '{ print NR % 3, $1 }' list | sort | uniq -c | awk '{ print $1 }' | xargs)"
}

@test "a command names its run, unless --run precedes it" {
	same $'true\nnew\ntrue #2\n:' \
		"$(record-runs true --run new -F 0 'exit 0' true --repeats=1 -- : | list-executions | cut -f 1)"
	refuses "--run 'a' must be followed by its command" record-runs true --run a
	refuses "--run 'a' must be followed by its command" record-runs --run a --run b true
	refuses "two commands have the name 'a'" record-runs -r a true -r a false
	refuses 'expected a command' record-runs
	refuses 'command 2 is empty' record-runs true ' '
	refuses "--time expects a number of seconds above 0, found '0'" record-runs --time 0 true
	refuses '--repeats expects a number of 1 or more' record-runs --repeats 0 true
	refuses 'once for each command; found 2 for 3' record-runs -p a -p b true true true
}

@test "warm-ups and preparations run, and are not recorded" {
	record-runs -F 0 --repeats 1 -w 1 -p 'echo p >>log' 'echo a >>log' 'echo b >>log' >stream
	same 'p a p b p a p b' "$(xargs <log)"
	[ "$(list-executions <stream | wc -l)" -eq 2 ]
	record-runs -F 0 --repeats 1 -p 'echo 1 >>each' 'echo a >>each' -p 'echo 2 >>each' 'echo b >>each' >stream
	same '1 a 2 b' "$(xargs <each)"
}

@test "the totals are the command's own, with its children" {
	need_plain_build
	record-runs -F 0 --repeats 1 -p "$PLANTED 0 memory" true "sleep 0.1" "$PLANTED 20 memory; :" |
		list-executions | jq -R 'split("\t") | .[2:] | map(tonumber)' |
		holds '.[0][2] < 4e6 and .[1][0] >= 1e8 and .[1][1] < 5e7 and
			.[2][1] > 5e6 and (.[2][2] / 1048576 | . >= 64 and . < 72)' --slurp
}

@test "the budget ends a recording, after at least two rounds" {
	run --separate-stderr -0 sh -c "record-runs -F 0 --time 0.0001 true true | list-executions"
	[ "${#lines[@]}" -eq 4 ]
	# shellcheck disable=SC2154
	[[ $stderr == *"only 2 rounds fit in 0.0001 s"* ]]
	[ "$(record-runs -F 0 --time 0.0001 'sleep 0.01' | list-executions | wc -l)" -eq 1 ]
}

@test "precision ends a recording, but not before five rounds" {
	[ "$(record-runs -F 0 --precision 10000 true true | list-executions | wc -l)" -eq 12 ]
}

@test "a failed command ends the recording with its last output, and no whole stream" {
	refuses "record-runs: 'seq 100000; echo oops >&2; exit 3' failed with exit status 3" \
		record-runs -F 0 true 'seq 100000; echo oops >&2; exit 3'
	same "$( (seq 99982 100000 && echo oops) | sed 's/^/record-runs: | /')" "$(tail -n +2 refused.err)"
	mv refused.out stream
	refuses 'truncated stream' summarize stream
	refuses "'kill -9 \$\$' was ended by signal 9" record-runs -F 0 'kill -9 $$'
	refuses "'false' failed" record-runs -F 0 --prepare false true
	refuses '| \x1b[31m' record-runs -F 0 'printf "\033[31m"; false'
}

@test "commands get no input, and their output goes nowhere" {
	echo text | record-runs -F 0 --repeats 1 'cat >input; echo out; echo err >&2' 2>errors | list-executions
	[[ -e input && ! -s input && ! -s errors ]]
}

@test "a signal or a failure leaves no process behind" {
	local command='setsid sleep 100 & echo $! >daemon; sleep 100 & echo $! >child; wait' status
	for signal in INT TERM KILL; do
		rm -f daemon child
		env --default-signal record-runs -F 0 "$command" >stream &
		await test -s child
		kill -$signal $!
		status=0
		wait $! || status=$?
		[ "$(kill -l $status)" = $signal ]
		# After SIGKILL it is left to the launcher, and nobody waits for that.
		[ $signal != KILL ] || await are_gone
		are_gone
	done
	rm child
	refuses 'failed' record-runs -F 0 --together "$command" 'until [ -s child ]; do sleep 0.01; done; false'
	are_gone
}

@test "on a terminal it shows the ratio so far, and erases that" {
	need_program script
	script -qec 'record-runs -F 0 --repeats 5 -r old "sleep 0.03" -r new "sleep 0.03" >stream' /dev/null >screen
	grep -Eq 'round [3-5] of 5; elapsed: x[0-9.]+ \+/- [0-9.]+ \(new\)' screen
	[[ $(tail -c 14 screen) == $'\r\e[K\e[?7l\e[?7h' ]]
}

@test "where sampling is forbidden it gives the totals, and says what would allow more" {
	forbid-sampling true || skip "no seccomp here"
	forbid-sampling record-runs --repeats 2 true 'sleep 0.01' >stream 2>errors
	[ "$(wc -l <errors)" -eq 1 ]
	grep -q 'only totals were recorded: .*--cap-add PERFMON' errors
	[ "$(list-executions <stream | awk -F '\t' '$3 > 0 && $5 > 0' | wc -l)" -eq 4 ]
	[ -z "$(export-runs --format jsonl stream)" ]
}

@test "an ordinary user gets stacks without frame pointers, and lines, of threads and children" {
	need_sampling
	as_user --repeats 1 --bench demo "$PLANTED 40 threads; :" | samples '
		(event("cpu-clock") | under("update_shard")) as $work |
		($work | map(.thread) | unique | length == 2) and ($work | ms > 20) and
		all($work[]; .comm == "planted" and .process != .thread and .bench == "demo") and
		($work | under("tokenize") | length > 0 and any(.source | test("planted.c:[0-9]+$")))'
}

@test "a sleep is waiting, under its function, with or without privileges" {
	need_sampling
	for record in as_user record-runs; do
		$record --repeats 1 --no-lines "$PLANTED 1 doze; :" | samples '
			event("off-cpu") | all(.comm != "sh") and (under("main") | under("back_off") | ms >= 99)'
	done
}

@test "waits too short to be polled get the stack of those that were" {
	need_sampling
	as_user --repeats 1 --no-lines "$PLANTED 100 naps" | samples '
		event("off-cpu") | ms >= 40 and (under("take_naps") | ms) > 0.5 * ms'
}

@test "a long execution is decoded as it goes, and loses no time" {
	need_sampling
	as_user --repeats 1 --no-lines -F 20000 "$PLANTED 150" >stream
	# shellcheck disable=SC2046
	set -- $(list-executions <stream | cut -f 4)
	summarize --by symbol --format json stream | holds '[.cells[] | select(.symbol // "" | test("^(tokenize|render|checksum)"))] |
		length == 3 and (map(.value) | add / $cpu | . > 0.3 and . < 2)' --argjson cpu "$1"
}

@test "--together runs a round's commands at once on one CPU, and keeps their samples apart" {
	local command='grep Cpus_allowed_list /proc/self/status >cpus.$own; until [ -s cpus.$other ]; do sleep 0.01; done'
	record-runs -F 0 --together --repeats 1 "own=a other=b; $command" "own=b other=a; $command" | list-executions >list
	cmp cpus.a cpus.b
	grep -Eq '\s[0-9]+$' cpus.a
	same '- -' "$(cut -f 3 list | xargs)"
	need_sampling
	ulimit -l 512 || true # the two commands have to share what may be locked
	as_user --together --repeats 2 --no-lines -r a "$PLANTED 20" -r b "$PLANTED 20 sleep" | samples '
		(under("tokenize") | map([.profile, .run]) | unique == [[1, "a"], [2, "b"], [3, "a"], [4, "b"]]) and
		(event("off-cpu") | under("back_off") | all(.run == "b"))'
}

@test "what a warm-up, a preparation or a neighbour does is not sampled" {
	need_sampling
	"$PLANTED" 60 &
	as_user --repeats 1 --no-lines -p "$PLANTED 20" 'sleep 0.05' | samples 'length > 0 and all(.comm != "planted")'
	wait $!
	record-runs --repeats 1 --no-lines -w 1 "[ -e warm ] || { $PLANTED 20; : >warm; }; sleep 0.01" |
		samples 'length > 0 and all(.comm != "planted")'
}

@test "an ordinary user's waits have their callers in code with frame pointers" {
	need_sampling
	[ "$(uname -m)" = x86_64 ] || skip "only on x86-64"
	for level in -O0 -O2; do
		"${CC:-cc}" $level -fno-omit-frame-pointer -pthread -o "$SHARED/framed" "$DATA/record/planted.c"
		as_user --repeats 1 --no-lines "./framed 1 doze" |
			samples 'event("off-cpu") | under("__libc_start") | under("main") | under("back_off") | ms >= 99'
	done
}

@test "the shell's start-up is not sampled, but a loop in the shell is" {
	need_sampling
	as_user --repeats 1 --no-lines -r loop 'i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done' |
		samples 'length > 0 and all(.comm == "sh")'
	as_user --repeats 20 --no-lines -F 10000 : | samples 'map(.profile) | unique | length < 15'
}

@test "an execution that never waits has 0 of waiting" {
	need_sampling
	as_user --repeats 1 --no-lines -r idle : -r sleepy 'sleep 0.02' | summarize --by event --format json |
		holds '[.cells[] | select(.event == "off-cpu") | [.run, .value > 0]] == [["idle", false], ["sleepy", true]]'
}

@test "generated code gets the names that are written as the command exits" {
	need_sampling
	[ "$(uname -m)" = x86_64 ] || skip "only on x86-64"
	"${CC:-cc}" -O2 -o late-map "$DATA/record/late-map.c"
	record-runs --repeats 1 --no-lines -F 5000 'echo $$ >pid; exec ./late-map' >stream
	rm "/tmp/perf-$(<pid).map"
	summarize --by module,symbol --metric samples --format json stream |
		holds '[.cells[] | select(.module | test("perf-"))] | map(.symbol) == ["generated"]'
}

@test "from two commands to a finding: a planted sleep is named" {
	need_sampling
	as_user --repeats 5 --no-lines -r old "$PLANTED 1" -r new "$PLANTED 1 doze" | join-runs >stream
	run check-runs --format json stream
	holds 'any(.findings[]; .event == "off-cpu" and .verdict == "worse" and (.symbol | startswith("back_off")))' <<<"$output"
}
