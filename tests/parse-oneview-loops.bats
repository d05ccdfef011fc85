#!/usr/bin/env bats
load common

D=$DATA/oneview
PAGE=$ROOT/examples/data/loops.html

# rows KEYS METRICS: a sorted line "RUN|NAME...|VALUE..." for each row of the stream on standard input.
rows() {
	summarize --by "$1" --metric "$2" --format json | jq -r --arg keys "$1" '
		.cells | map(.name = ([.run, .[$keys | split(",")[]]] | join("|"))) | group_by(.name)[] |
		select(any(.value != null)) | "\(.[0].name)|\(map(.value | tostring) | join("|"))"'
}

@test "a loop's time leaves out its inner loops, and its source is its range in its own file" {
	same 'a|heat|loop in main at heat.c:58-64|heat.c:58-64|1|10|1.25
a|heat|loop in main at heat.c:60-63|heat.c:60-63|8|80|8
a|libmesh.so|inner loops of refine(mesh&)|[unknown]|0.5|5|0.5' \
		"$(parse-oneview -r a "$D/lprof_loops.csv" | rows module,symbol,source time,coverage,max-time)"
	printf '%s\n' 'loop_id;module;function_name;source_info;level;time_p;time_s;' \
		'3;demo;eval;eval.c:120-130;Innermost;60;6;' | parse-oneview --loops |
		summarize --format json | holds '[.cells[] | [.metric, .value]] == [["time", 6]]'
}

@test "the index of loops gives modules, whole ranges and the analysis of the code" {
	same 'icx|heat|heat.c:58-64|1|0|12.5|8|1
icx|heat|heat.c:60-63|12|75|37.5|2.5|1.1
icx|libmesh.so|[unknown]|0.5|null|null|null|1' "$(parse-oneview "$D/loops_index.html" |
		rows module,source time,vectorization,vector-length-use,speedup-if-fully-vectorized,speedup-if-balanced)"
}

@test "the binary loops of one source loop add their times, but not their ratios" {
	local metrics=time,vectorization,speedup-if-fully-vectorized,speedup-if-fp-only
	parse-oneview -r a "$D/expert_loops.csv" >in.prs
	same $'a|[unknown]|0.5|null|null|null\na|heat.c:58-64|1|0|8|null\na|heat.c:60-63|6.5|null|null|null' \
		"$(rows source $metrics <in.prs)"
	same $'a|loop 3|0.5|0|8|1\na|loop 4|6|100|2|1' "$(rows window $metrics <in.prs | grep 'loop [34]')"
}

@test "three compilers' loops line up by range, whatever their ids and functions" {
	parse-oneview -r gcc "$D/lprof_loops.csv" >gcc.prs
	parse-oneview -r clang "$D/expert_loops.csv" >clang.prs
	parse-oneview "$D/loops_index.html" >icx.prs
	join-runs gcc.prs clang.prs icx.prs | summarize --format json |
		holds '[.cells[].value] == [8, 6.5, 12, 1, 1, 1, 0.5, 0.5, 0.5]'
	join-runs gcc.prs clang.prs | check-runs
	join-runs gcc.prs icx.prs >slower.prs
	run -1 check-runs slower.prs
	[[ $output == *'loop in main at heat.c:60-63'* ]]
}

# loops FUNCTION=SECONDS...: a table with a copy of one source loop in each function.
loops() {
	local copy
	echo 'loop_id;module;function_name;source_info;level;time_p;time_s;'
	for copy; do echo "${copy#*=};app;${copy%=*};grid.h:7-9;Innermost;1;${copy#*=};"; done
}

@test "a loop is named after its function, or the hottest of several" {
	same 'a|loop in Grid::relax at grid.h:7-9|3' \
		"$(loops 'Grid::relax<3>(int) [clone ._omp_fn.0]=2' 'Grid::relax<4>(int)=1' | parse-oneview -r a | rows symbol time)"
	same 'a|loop in solve and others at grid.h:7-9|3' "$(loops main=1 solve=2 | parse-oneview -r a | rows symbol time)"
	same 'a|loop at grid.h:7-9|2' "$(loops .omp_outlined.=2 | parse-oneview -r a | rows symbol time)"
}

@test "a comparison gives each run its loops, under one range for each table" {
	same 'clang|loop at heat.c:60-63|loop 3|0.5|0
clang|loop at heat.c:60-63|loop 4|6|100
gcc|loop at heat.c:60-63|loop 5|8|25
gcc|loops without source|loop 9|0.5|null' \
		"$(parse-oneview "$PAGE" | rows symbol,window time,vectorization)"
}

# The text of a page, as a browser copies it.
pasted() {
	sed -E 's/.*<tr><t[dh][^>]*>//; s/<t[dh][^>]*>/\t/g; s/<\/li>/ /g; s/<[^>]*>//g; s/&#x25B6;//' "$1"
}

@test "a pasted comparison gives what its page gives, unless a row's run is in doubt" {
	pasted "$PAGE" >pasted.txt
	same "$(parse-oneview "$PAGE" | rows symbol,window time,vectorization)" \
		"$(parse-oneview pasted.txt | rows symbol,window time,vectorization)"
	sed 's/^\t3/3/' pasted.txt | refuses 'its run is unknown' parse-oneview
	sed 's/\t80\t/\t/' pasted.txt | refuses 'expected an id and 4 values' parse-oneview
	sed '/^Run/d' pasted.txt | refuses 'columns for 2 runs, but 0 are named' parse-oneview
}

@test "the CSV files read alike as spreadsheets save them" {
	for file in "$D"/{lprof_loops,expert_loops,global_metrics}.csv; do
		parse-oneview <"$file" >clean.prs
		tr ';' '\t' <"$file" | parse-oneview | cmp - clean.prs
		sed -E 's/([0-9])\.([0-9])/\1,\2/g; s/$/\r/' "$file" | parse-oneview | cmp - clean.prs
		{ printf 'Monday;;\n\n' && cat "$file"; } | parse-oneview | cmp - clean.prs
		cat "$file" "$file" | refuses 'a second table' parse-oneview
	done
}

@test "headings may be in any case and order, and a row of totals is no loop" {
	parse-oneview <"$D/expert_loops.csv" >clean.prs
	sed '1s/.*/\U&/' "$D/expert_loops.csv" | parse-oneview | cmp - clean.prs
	sed -E 's/^([^;]*);(.*)/\2;\1/' "$D/expert_loops.csv" | parse-oneview | cmp - clean.prs
	sed '$s/^Loop 1/Total/' "$D/expert_loops.csv" |
		refuses "5: expected a loop's id, found 'Total'" parse-oneview
}

@test "--loops picks a directory's comparison, else its fullest table, else its page" {
	mkdir -p r/{RESULTS/html,shared/{run_0,lprof_0}}
	cp "$D/lprof_functions.csv" r/shared/lprof_0
	refuses 'found no loops.html' parse-oneview --loops r
	for file in shared/lprof_0/lprof_loops.csv RESULTS/html/loops_index.html \
		shared/run_0/expert_loops.csv RESULTS/html/loops.html; do
		cp "$D/lprof_loops.csv" "r/$file"
		parse-oneview --loops r | summarize --format json | holds ".profiles[0].path == \"r/$file\""
	done
	parse-oneview r | summarize --format json | holds '.profiles[0].path | endswith("functions.csv")'
}

@test "global metrics are counters with units, and text is no value" {
	parse-oneview "$D/global_metrics.csv" | summarize --format json | holds '
		[.cells[] | [.metric, .value, .unit]] == [["application-time", 10.5, "s"],
			["gflops", 12.5, ""], ["loops-time", 95, "%"], ["nb-threads", 4, ""],
			["speedup-if-fp-vect", 1.25, ""], ["total-dram-read", 1.5e9, "B"],
			["total-dram-read-throughput", 2e6, "B/s"]] and all(.cells[]; .run == "gcc")'
	head -c -12 "$D/global_metrics.csv" | refuses 'cut short' parse-oneview
}

@test "real loop files give their cells' values" {
	need_corpus
	local files=$CORPUS/oneview/loops/maqao-2024-summer-internship-work-
	for file in "$files"-{loops_index.html,expert_loops.csv,lprof_loops.csv}; do
		same $'a|loop 252|0.23|0.04\na|loop 253|3.05|0.47\na|loop 284|0.21|0.03' \
			"$(parse-oneview -r a "$file" | rows window time,coverage | grep 'loop 2[58]')"
	done
	parse-oneview -r a "$files-expert_loops.csv" | rows window vectorization,speedup-if-fp-vectorized |
		grep -Fx 'a|loop 284|19.49|1.48'
	parse-oneview "$files-global_metrics.csv" | summarize --format json |
		holds '.cells[0] | [.metric, .value] == ["application-time", 656.43395996094]'
	parse-oneview "$CORPUS/oneview/loops/cp2k-benchmarks--loops.html" | join-runs |
		summarize --by source --metric vectorization --format json |
		holds '[.cells[] | select(.source == "cell_types.F:422-432").value] == [20.37, 15.89]'
}
