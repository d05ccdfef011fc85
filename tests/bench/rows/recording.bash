# record-runs: what it costs, and the error of its ratios beside hyperfine's for equal time.
#   TRIALS         for each error (default 3; 12 give a figure to quote)
#   TRIAL_SECONDS  that each tool gets in a trial (default 2; 4 to quote)
# The errors take 24 x TRIALS x TRIAL_SECONDS seconds; ONLY=cost leaves them out.
# shellcheck disable=SC2154

workloads=$root/tests/accuracy/workloads
trials=${TRIALS:-3}
seconds=${TRIAL_SECONDS:-2}

make_text() {
	awk 'BEGIN { srand(1); for (i = 0; i < 200000; i++) printf "%d %x\n", rand() * 1e4, rand() * rand() * 1e6 }'
}
prepare numbers.txt make_text
# Each command takes 50 to 100 ms, so that a trial has many rounds.
prepare query.sql sed s/80000/20000/ "$workloads/query.sql"
prepare text.pl sed s/250000/50000/ "$workloads/text.pl"

declare -A commands=(
	[compressor]='zstd -9 -q -c --single-thread numbers.txt'
	[database]='sqlite3 :memory: <query.sql'
	[interpreter]='perl text.pl'
	[threaded]='zstd -9 -q -c -T2 -B512K numbers.txt'
)

# log_ratio COLUMN: of a recording's second run to its first, by the mean logarithm of a total.
log_ratio() {
	list-executions | awk -F '\t' -v column="$1" '
		NR == 1 { first = $1 }
		{ sum += ($1 == first ? -1 : 1) * log($column) }
		END { print 2 * sum / NR }'
}

# The time from each execution's start to the next start, less the execution's own time.
own_cost() {
	: >starts.txt
	record-runs --repeats 21 "date +%s%N >>starts.txt; $2" 2>/dev/null >cost.prs
	print_row "cost: an execution, $1" '' '' '' "$(list-executions <cost.prs | cut -f 3 | paste starts.txt - |
		awk 'NR > 1 { print ($1 - start - elapsed) / 1e6 } { start = $1; elapsed = $2 }' |
		median "\$1" | xargs printf '%.1f ms of our own')"
}

# Two recorders, of which one samples, run the command on one CPU at once, and so meet the same noise.
sampling_cost() {
	local cpu
	cpu=$(taskset -pc $$ | grep -o '[0-9]*$')
	record-runs --repeats 40 -F 0 "taskset -c $cpu $2" >plain.prs &
	record-runs --repeats 40 "taskset -c $cpu $2" >sampled.prs 2>/dev/null
	wait
	print_row "cost: sampling, $1" '' '' '' "$(paste <(list-executions <plain.prs | cut -f 4) \
		<(list-executions <sampled.prs | cut -f 4) | median "100 * (\$2 / \$1 - 1)" | xargs printf '%+.1f%% CPU time')"
}

# Prints the logarithms of a command's ratio to itself, which should be 0: by hyperfine, by turns
# (elapsed and CPU time), and together.
trial() {
	hyperfine --runs "$2" --export-csv hyperfine.csv -n a -n b "$1" "$1" >/dev/null 2>&1
	record-runs --time "$seconds" --precision 0 "$1" "$1" >turns.prs 2>/dev/null
	record-runs --time "$seconds" --precision 0 --together "$1" "$1" >together.prs 2>/dev/null
	echo "$(awk -F , 'NR == 2 { a = $2 } NR == 3 { print log($2 / a) }' hyperfine.csv)" \
		"$(log_ratio 3 <turns.prs) $(log_ratio 4 <turns.prs) $(log_ratio 4 <together.prs)"
}

# errors NAME COMMAND: prints the root mean squares over the trials, and adds them to errors.txt.
errors() {
	local runs i
	wanted "error: $1" || return 0
	runs=$(record-runs -F 0 --repeats 3 "$2" | list-executions | median "int($seconds / 2 / (\$(NF - 2) / 1e9) + 0.5)")
	for ((i = 0; i < trials; i++)); do trial "$2" $((runs < 2 ? 2 : runs)); done |
		awk '{ for (i = 1; i <= NF; i++) squares[i] += $i * $i }
			END { for (i = 1; i <= NF; i++) printf "%g ", 100 * sqrt(squares[i] / NR); print "" }' >>errors.txt
	print_row "error: $1" '' '' '' "$(tail -n 1 errors.txt |
		xargs printf 'hyperfine %.2f%%, by turns %.2f%% (CPU time %.2f%%), together %.2f%%')"
}

# Like a build or a browser, it works and rests at random, for up to a second at a time.
neighbour() {
	while true; do
		timeout "0.$((RANDOM % 9 + 1))" zstd -19 -q -c --single-thread numbers.txt >/dev/null || true
		sleep "0.$((RANDOM % 9 + 1))"
	done
}

for program in zstd sqlite3 perl hyperfine; do
	command -v $program >/dev/null || { echo "this needs $program" && return 0; }
done
for name in compressor database interpreter threaded; do
	! wanted "cost: an execution, $name" || own_cost $name "${commands[$name]}"
	! wanted "cost: sampling, $name" || sampling_cost $name "${commands[$name]}"
done

: >errors.txt
for name in compressor database interpreter threaded; do errors "$name, quiet" "${commands[$name]}"; done
neighbour &
# shellcheck disable=SC2064
trap "kill $!" EXIT
for name in compressor database interpreter threaded; do errors "$name, busy" "${commands[$name]}"; done
[ ! -s errors.txt ] || print_row 'error: geometric mean' '' '' '' "$(awk '
	{ for (i = 2; i <= NF; i++) sum[i] += log($1 / $i) }
	END { printf "1/%.1f of hyperfine\047s by turns (CPU time 1/%.1f), 1/%.1f together",
		exp(sum[2] / NR), exp(sum[3] / NR), exp(sum[4] / NR) }' errors.txt)"
