# Small profiles, written as perf script text.

# sample [-t TID] [-p PERIOD] [-e EVENT] [-n COPIES] FRAME...
# A frame is MODULE!SYMBOL[+0xOFFSET][!ADDRESS]; the leaf comes first.
sample() {
	local tid=100 period=1 event=cpu-clock copies=1 frame module symbol address text OPTIND option
	while getopts t:p:e:n: option; do
		case $option in
		t) tid=$OPTARG ;;
		p) period=$OPTARG ;;
		e) event=$OPTARG ;;
		*) copies=$OPTARG ;;
		esac
	done
	printf -v text 'app %5d     1.000000: %10s %s: \n' "$tid" "$period" "$event"
	for frame in "${@:OPTIND}"; do
		IFS='!' read -r module symbol address <<<"$frame"
		printf -v text '%s\t%16s %s (%s)\n' "$text" "${address:-1000}" "$symbol" "$module"
	done
	TEXT=$text awk -v n="$copies" 'BEGIN { while (n--) print ENVIRON["TEXT"] }'
}

# profile RUN FRAME=PERIOD...: writes RUN.prs, with one single-frame sample for each argument.
profile() {
	local run=$1 row
	for row in "${@:2}"; do
		sample -p "${row##*=}" "${row%=*}"
	done | parse-perf --run "$run" >"$run.prs"
}

# rows [SUMMARIZE-OPTION...]: a stream as sorted lines of keys and then each run's values.
rows() {
	summarize --format json "$@" | jq -r '
		def keys_of: [.bench, .event, .module, .symbol, .source, .rank, .thread, .comm] | map(values);
		.cells | group_by(keys_of)[] | (.[0] | keys_of) + map(.value // "NA") | join(" ")'
}
