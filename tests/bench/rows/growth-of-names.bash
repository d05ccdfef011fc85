# Inputs that grow in profiles, events or the length of names, not in samples.

# own_names COUNT [PARSE-FOLDED-OPTION...]: profiles that share no function and no thread.
own_names() {
	rm -rf own && mkdir own
	awk -v count="$1" 'BEGIN {
		for (p = 0; p < count; p++) {
			file = "own/p" p ".folded"
			for (f = 0; f < 20; f++)
				printf "[worker tid=%d];main;f%d_%d %d\n", 4 * p + f % 4, p, f, 10 + f >file
			close(file)
		}
	}'
	parse-folded "${@:2}" own/*.folded
}

long_names() {
	awk -v size="$1" 'BEGIN {
		for (name = "x"; length(name) < size;)
			name = name name
		for (f = 0; f < 100; f++)
			print "main;f" f substr(name, 1, size), 1
	}' | parse-folded
}

for size in 1 10; do
	own_names $((300 * size)) --run one >repeats-$size.prs
	own_names $((100 * size)) >runs-$size.prs
	make-profile perf --samples $((2000 * size)) --symbols 200 --depth 4 --events $((100 * size)) |
		parse-perf >events-$size.prs
	long_names $((10000 * size)) >long-$size.prs
done

# grows NAME INPUT COMMAND: the command on INPUT-10.prs and on INPUT-1.prs.
grows() {
	growth "$1" "<$2-10.prs $3" "<$2-1.prs $3"
}

grows "3,000 repeats, own names" repeats summarize
grows "3,000 repeats, --by thread" repeats "summarize --by thread"
grows "3,000 repeats, joined" repeats "join-runs | summarize"
grows "1,000 runs as HTML" runs "summarize --format html"
grows "1,000 runs, --across thread" runs "summarize --across thread"
grows "1,000 events as HTML" events "summarize --format html"
grows "filter-runs, names of 100 KB" long "filter-runs --not-symbol '.*alloc.*'"
