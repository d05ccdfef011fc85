#!/usr/bin/env bats
load common
load history

# exact [SETTING]...: a history with no noise at all.
exact() {
	simulate exact=1 noise=0 machine=0 samples=1000000 "$@"
}

# precise [SETTING]...: one with a noisy machine, in which a change of 10% is far beyond the rest.
precise() {
	simulate noise=0.01 samples=1000000 "$@"
}

# revisions COUNT AWK-STATEMENTS: a stream of folded stacks, which the statements print for revision r.
revisions() {
	local r
	for r in $(seq -w 1 "$1"); do
		awk -v r="$((10#$r))" "BEGIN { $2 }" >"r$r.folded"
	done
	parse-folded --unit samples r*.folded
}

OTHERS='print "main;a 50000\nmain;b 40000\nmain;c 30000\nmain;d 20000";'

@test "each step is given with its row, its first run and its size" {
	precise plant="f3:14:1.3 f5:22:1.1 f4:8:0.8" >history
	same "f3 14 worse, f4 8 better, f5 22 worse" "$(found history)"
	trend-runs -f json history | holds '[.changes[].change * 10 | round] == [3, -2, 1] and
		all(.changes[]; .earliest == .run and .latest == .run and .until == null)'
}

@test "exact values give exact sizes, and a total has no keys" {
	revisions 8 "$OTHERS"'print "main;e", r < 5 ? 60000 : 90000' >history
	trend-runs -f json history | holds '(.changes[0] | (has("symbol") | not) and .total and (.change | near(0.15))) and
		(.changes[1] | .symbol == "e" and .run == "r5" and .before == 60000 and .after == 90000 and .change == 0.5)'
	same "symbol,run,metric,total,before,after,unit,estimated,change,verdict,until,earliest,latest,common_change
e,r5,samples,false,60000,90000,,true,0.5,worse,NA,r5,r5,NA" "$(trend-runs -f csv history | sed 2d)"
}

@test "text has a line and a sparkline for each row, with its later changes under it" {
	exact runs=12 rows=5 plant="f5:4:1.5 f5:9:0.8" | trend-runs >text
	grep -E '^f5 +▂▂▂█████▅▅▅▅ +r0004 +87,591 +131,387 +\+50.0% +worse$' text
	grep -E '^ +r0009 +131,387 +105,109 +-20.0% +better$' text
	exact plant=f5:4:1.5 | trend-runs -f markdown | grep -E '^\| .f5. \| ▂▂▂█+ \| .r0004. \|.* \+50.0% \| \*\*worse\*\* \|$'
}

@test "a hundred quiet histories raise at most five alarms" {
	local seed
	for seed in $(seq 100); do
		simulate seed="$seed" rows=12 outliers=0.005 | found
	done >alarms
	[ "$(wc -l <alarms)" -eq 100 ]
	[ "$(grep -c . alarms)" -le 5 ]
}

@test "an outlier is no change, wherever it is, and does not displace a step" {
	for plant in "f2:1:3 f2:2:0.333" "f2:2:3 f2:3:0.333" "f2:15:3 f2:16:0.333" "f2:15:3 f2:17:0.333" \
		"f2:29:1.1 f2:29:3 f2:30:0.333" "f2:28:3 f2:30:0.333" "f2:28:3 f2:29:0.333 f2:30:3" f2:30:3; do
		same "" "$(precise plant="$plant" | found)"
	done
	same "f4 15 worse" "$(precise plant="f4:13:3 f4:14:0.333 f4:15:1.2" | found)"
}

@test "what stands out in the last run alone is noted, and is a change if repeats confirm it" {
	precise plant=f4:30:1.3 >history
	trend-runs history | grep 'In the last run alone, which may be an outlier: f4 +[23][0-9]'
	trend-runs -f json history | holds '.changes == [] and [.last_run[] | [.symbol, .run]] == [["f4", "r0030"]]'
	same "f4 29 worse" "$(precise plant=f4:29:1.3 | found)"
	same "f4 3 worse" "$(precise runs=3 repeats=5 plant=f4:3:1.3 | found)"
}

@test "a slow machine is no change, for one revision or for several, and hides none" {
	same "" "$(precise plant="all:10:1.6 all:11:0.625" | found)"
	same "" "$(precise plant="all:10:1.6 all:18:0.625" | found)"
	same "f4 12 worse" "$(precise machine=0.2 plant="all:10:1.6 all:18:0.625 f4:12:1.1" | found)"
}

@test "a lasting change of all rows alike is the total's" {
	precise machine=0.02 plant=all:15:1.3 >history
	same "total 15 worse" "$(found history)"
	trend-runs history | grep 'nearly all rows changed alike, by +[23][0-9]'
}

@test "making most functions faster makes no other worse" {
	same "total 15 better, f1 15 better, f2 15 better, f3 15 better, f5 15 better" \
		"$(precise machine=0.01 rows=6 plant="f1:15:0.7 f2:15:0.7 f3:15:0.7 f5:15:0.7" | found)"
	precise machine=0.01 plant="all:15:0.7 f9:15:1.4286" | found >changes
	grep 'total 15 better' changes
	run -1 grep worse changes
}

@test "one row's change does not show in the few others" {
	same "f3 15 worse" "$(precise rows=3 plant=f3:15:1.2 | found)"
	precise rows=4 runs=60 plant="f1:10:1.3 f2:20:0.7 f3:30:1.4 f4:40:1.3" | found >changes
	same "f1 10 worse, f2 20 better, f3 30 worse, f4 40 worse" "$(sed 's/total [^,]*, //g' changes)"
}

@test "a step within the sampling error is no change, even if the counts never vary" {
	same "" "$(revisions 10 'print "a 100\nb", r < 6 ? 20 : 25' | found)"
	same "b 6 worse" "$(revisions 10 'print "a 100000\nb", r < 6 ? 20000 : 25000' | found)"
}

@test "a creep is one change, however small its steps" {
	exact plant=f4:10:1.12:25 | trend-runs -f json | holds '.changes | length == 1 and
		(.[0] | .symbol == "f4" and .run == "r0010" and .until == "r0025" and (.change - 0.12 | fabs < 0.002))'
	precise runs=100 plant=f4:2:1.2:100 | trend-runs | grep -A1 '^f4 .* +\(1[89]\|2[01]\).*worse' | grep gradually
	exact plant="f4:8:1.03 f4:15:1.03 f4:22:1.03" | found | grep -x 'f4 [0-9] worse'
}

@test "a renamed function keeps its history" {
	precise plant="f2:10:g f2:12:h f3:30:k f4:2:m f6:20:z f6:25:f6" >history
	trend-runs -f json history | holds '.changes == [] and
		([.moves[] | select(.renamed) | .moved_from + ">" + .symbol] | . == ["f4>m", "f2>g", "g>h", "f6>z", "z>f6", "f3>k"])'
	same "g 12 worse" "$(precise plant="f4:10:g f4:12:1.2" | found)"
	same "g 10 worse" "$(precise plant="f4:10:g f4:10:1.2" | found)"
	same "g 5 worse" "$(precise plant="f4:10:g f4:5:1.2" | found)"
	precise plant=f4:10:g | trend-runs | grep 'Only moved: f4 became g in r0010.'
}

@test "inlining and splitting only move cost" {
	revisions 12 "$OTHERS"'print r < 7 ? "main;f 30000\nmain;f;g 20000" : "main;f 50000"' >inlined
	revisions 12 "$OTHERS"'print r < 7 ? "main;f 50000" : "main;f 30000\nmain;f;g 20000"' >halved
	trend-runs -f json inlined | holds '.changes == [] and [.moves[] | [.moved_from, .symbol, .run]] == [["g", "f", "r07"]]'
	trend-runs -f json halved | holds '.changes == [] and [.moves[] | [.moved_from, .symbol, .run]] == [["f", "g", "r07"]]'
}

@test "code that appears or vanishes is a change, even in a short history" {
	revisions 6 "$OTHERS"'print "main;e", r < 4 ? 0 : 5000 + 300 * (r % 2)' >history
	trend-runs history | grep -E '^e +···.* new +worse'
	same "e 4 better" "$(revisions 6 "$OTHERS"'if (r < 4) print "main;e", 5000 + 300 * (r % 2)' | found)"
}

@test "--threshold, --min-share and --top choose the rows" {
	exact plant="f2:10:1.04 f4:15:1.5 f20:20:1.5" >history
	same "f4 15 worse, f20 20 worse" "$(found history)"
	found -t 3 history | grep 'f2 10 worse'
	same "f4 15 worse" "$(found --min-share 3 history)"
	same "f4 15 worse" "$(found -n 1 history)"
	trend-runs -n 1 history | grep '1 more changed'
}

@test "--by and --metric choose what a row is" {
	revisions 8 "$OTHERS"'print "main;p;copy 20000\nmain;q;copy", r < 5 ? 20000 : 40000' >history
	trend-runs -k caller,symbol -f json history | holds '[.changes[] | [.caller, .change]][1:] == [["q", 1]]'
	trend-runs -m inclusive -f json history | holds '[.changes[1:][].symbol] | sort == ["copy", "main", "q"]'
	trend-runs -k total -f json history | holds '[.changes[] | [.total, .run]] == [[true, "r5"]]'
}

@test "files, one stream and a joined stream give the same, whatever the baseline" {
	cp "$ROOT"/examples/history/data/*.prs .
	trend-runs -f csv r*.prs >files
	[ "$(wc -l <files)" -eq 4 ]
	cat r*.prs | trend-runs -f csv | diff files -
	join-runs --baseline r20 r*.prs | trend-runs -f csv | diff files -
}

@test "a table's missing cell is not 0, and each benchmark has its own history" {
	awk 'BEGIN {
		print "bench,run,function,time (s)"
		for (r = 1; r <= 10; r++) {
			printf "x,v%d,f,%g\nx,v%d,h,20\ny,v%d,f,5\n", r, (r < 6 ? 10 : 13) + r % 2 / 10, r, r
			if (r < 4 || r > 7)
				printf "x,v%d,g,8\n", r
		}
	}' >table.csv
	join-runs table.csv | trend-runs -f json |
		holds '[.changes[] | [.bench, .symbol, .run]] == [["x", null, "v6"], ["x", "f", "v6"]]'
}

@test "a function is followed when every build has a folder of its own" {
	awk 'BEGIN {
		print "run,module,function,time"
		for (r = 1; r <= 8; r++)
			printf "v%d,/v%d/app,f,%d\nv%d,/v%d/app,g,10\n", r, r, r < 5 ? 10 : 15, r, r
	}' | parse-table --complete | trend-runs -f json | holds '[.changes[1:][] | [.symbol, .run]] == [["f", "v5"]]'
}

@test "an empty run is left out, and runs in alphabetical order are questioned" {
	for r in $(seq 12); do
		echo "main;f$((r == 5)) 1000" >"v$r"
	done
	parse-folded --unit samples v1 v10 v11 v12 v[2-9] | filter-runs --symbol f0 | trend-runs >text
	grep 'Left out, as empty or unlike the first run: v5.' text
	grep 'alphabetical order, with v12 before v2' text
	grep 'No lasting change was found' text
}

@test "too few runs, and rows that no two runs share, are refused" {
	exact runs=3 >short
	refuses "a history needs 4 runs" trend-runs short
	revisions 6 'print "f" r, 1000' >strangers
	refuses "rows that only one run has" trend-runs strangers
	exact | head -c -1 >truncated
	refuses "truncated" trend-runs truncated
}

@test "real recordings: a slower stage on a drifting machine, a poor hash, and a rename" {
	need_corpus
	parse-perf "$CORPUS"/repeats/{base,same,slow03}-?.txt.zst | trend-runs -f json |
		holds '[.changes[] | [.symbol, .run]] == [["stage03", "slow03-1"]] and (.changes[0].change - 0.2 | fabs < 0.03)'
	parse-perf "$CORPUS"/lua/{old,new}-?.txt.zst | trend-runs -f json | holds 'all(.changes[]; .run == "new-1") and
		[.changes[].symbol] == [null, "__memcmp_avx2_movbe", "luaH_get", "internshrstr", "getgeneric"]'
	parse-perf "$CORPUS"/lua/{plain,renamed}-?.txt.zst | trend-runs -f json |
		holds '.changes == [] and [.moves[].moved_from] == ["internshrstr"]'
}

@test "whichever allocation fails, the result is unharmed or there is none" {
	need_plain_build
	precise runs=10 rows=5 plant="f2:4:g f3:6:1.5 f4:10:2" >history
	"$ROOT/tests/faults/sweep.sh" allocation '[mM]emory' history trend-runs input
}

@test "a function that is renamed again and again is one row, with its one change" {
	for run in {10..99}; do
		printf 'main;steady 9000\nmain;other 4000\nmain;step%d %d\n' $((run / 5)) $((run < 52 ? 2000 : 2600)) >"r$run.folded"
	done
	parse-folded --unit samples r*.folded | trend-runs --format json | holds '
		(.changes | map(select(.total | not) | [.symbol, .run])) == [["step19", "r52"]] and
		(.moves | length == 17 and all(.renamed))'
}
