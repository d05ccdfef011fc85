#!/usr/bin/env bats
load common

# rows KEYS METRIC: a sorted line "NAME|...|VALUE" for each row of the report on standard input.
rows() {
	parse-drcounts | summarize --by "$1" --metric "$2" --format json |
		jq -r --arg keys "$1" '.cells[] | [.[$keys | split(",")[]] // empty, .value // "NA"] | join("|")' |
		LC_ALL=C sort
}

setup_file() {
	export SECTIONS=$DATA/drcounts/sections.txt
}

@test "totals are the tool's own, with ratios and unknown counters, among other text" {
	parse-drcounts "$SECTIONS" | summarize --format json | holds '.cells | map({ (.metric): .value }) | add ==
		{ instructions: 100, "unique-instructions": 30, "data-loads": 40, threads: 2,
		  "novel-odd-events": 9, "loads-per-instruction": 0.4 }'
}

@test "what the threads do not account for is unattributed" {
	same $'11|20\n12|10\n[unattributed]|70' "$(rows thread instructions <"$SECTIONS")"
	same $'11|10\n12|10' "$(rows thread unique-instructions <"$SECTIONS")"
}

@test "a window adds up its threads, except in what is unique" {
	same $'0|30\n1|70' "$(rows window instructions <"$SECTIONS")"
	same '1|25' "$(rows window unique-instructions <"$SECTIONS")"
	rows window loads-per-instruction <"$SECTIONS" | grep -x '0|0.5'
}

@test "intervals are read after other tools' reports" {
	same $'11|interval 1|60\n12|interval 1|40' "$(rows thread,window instructions <"$SECTIONS")"
	sed '/[Ww]indow/d; s/for TID 11/for whole trace/; /TID 12/,$d' "$SECTIONS" >in
	same $'[unattributed]|40\ninterval 1|60' "$(rows window instructions <in)"
}

@test "cores are shown as threads" {
	same $'[unattributed]|70\ncore 11|20\ncore 12|10' \
		"$(sed 's/^Thread/Core/' "$SECTIONS" | rows thread instructions)"
}

@test "a counter that a cut section lacks is missing, not zero" {
	same $'11|NA\n[unattributed]|40' "$(sed '/files written/,$d' "$SECTIONS" | rows thread data-loads)"
}

@test "a counter whose parts exceed its total is not added up" {
	sed 's/9 total novel/2 total novel/' "$SECTIONS" >in
	same $'11|1\n12|2' "$(rows thread novel-odd-events <in)"
	same 2 "$(rows total novel-odd-events <in)"
}

@test "renamed counters have one name" {
	printf '%s\n' 'Basic counts tool results:' '9 total instructions' '2 total scheduling markers' \
		'3 total transfer markers' >in
	same $'2\n3\n9' "$(rows total instructions,timestamp-cpuid-markers,kernel-transfer-markers <in)"
}

@test "a report reads the same pasted, quoted, time-stamped or without its title" {
	for edit in 's/.*/| & |/' 's/^/> /' 's/$/\r/' 's/^/2027-01-01T10:00:07Z [rank 3] /' '1,3d' \
		's/^Basic/100&/'; do
		same $'11|20\n12|10\n[unattributed]|70' "$(sed "$edit" "$SECTIONS" | rows thread instructions)"
	done
}

@test "several reports are several profiles" {
	cat "$SECTIONS" "$ROOT/examples/data/counts.txt" | parse-drcounts |
		summarize --metric instructions --format json | holds '[.cells[].value] == [100, 1200000]'
}

@test "opcode_mix adds up opcodes of one name, and leaves out the categories" {
	printf '%s\n' 'Opcode mix tool results:' ' 20 : total executed instructions' ' 9 :  mov (BASE)' \
		' 5 : rep movs' ' 4 :  mov' '' ' 1 : sets of categories' ' 20 : move' >in
	same $'[unattributed]|2\nmov|13\nrep movs|5' "$(rows symbol instructions <in)"
}

@test "syscall_mix counts each call once" {
	printf '%s\n' 'Syscall mix tool results:' 'syscall count : syscall_num' ' 7 :  9' ' 2 : 257' \
		'Failures for syscall 257:' 'failure count : failure code' ' 1 :  9' >in
	same $'syscall 257|2\nsyscall 9|7' "$(rows symbol calls <in)"
}

@test "func_view gives calls by module and function" {
	printf '%s\n' 'Function view tool results:' 'Function id=1: libc.so.6!cfree, libc.so.6!free' \
		' 8 calls' ' 7 returns' 'Function id=0: app!add<int, long>' ' 3 calls' ' 3 returns' '9 calls' >in
	same $'app|add<int, long>|3\nlibc.so.6|cfree|8' "$(rows module,symbol calls <in)"
}

@test "the corpus gives its totals and sections, and threads add up to the totals" {
	need_corpus
	while IFS=$'\t' read -r file instructions loads sections whole _; do
		file=$CORPUS/drcounts/$file
		same "$instructions" "$(rows total instructions <"$file")"
		same "$loads" "$(rows total data-loads <"$file")"
		same "$instructions $sections $whole" "$(rows thread instructions <"$file" | awk -F '|' '
			{ sum += $2; if ($1 != "[unattributed]") n++; else rest += $2 }
			END { print sum, n, rest ? "no" : "yes" }')"
	done < <(tail -n +2 "$CORPUS/drcounts/EXPECTED.tsv")
	same 'fib|15' "$(rows symbol calls <"$CORPUS/drcounts/siblings/func_view_docs.txt")"
}

@test "a damaged report is refused with its cause" {
	while IFS='|' read -r edit message; do
		sed "$edit" "$SECTIONS" >in
		refuses "$message" parse-drcounts in
	done <<-'EOF'
		s/40 total/4,0 total/|in:6: expected a 64-bit count, found '4,0'
		s/40 total/nan total/|in:6: expected a 64-bit count, found 'nan'
		s/ 5 data/ 18446744073709551616 data/|in:28: expected a 64-bit count
		s/ 5 data/ 18446744073709551615 data/|the sum of 'data-loads' overflows
		s/100 total/10 total/|more 'instructions' than its total
		/ total /d|expected the totals before 'Window #0:'
		d|the input is empty
	EOF
}

@test "another reader's format names that reader" {
	refuses parse-perf parse-drcounts "$DATA/perf/basic-callgraph.txt"
	refuses parse-callgrind parse-drcounts "$DATA/callgrind/app.out"
	refuses parse-folded parse-drcounts "$DATA/folded/labels.folded"
}
