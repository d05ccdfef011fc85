# For the tests of perf.data.
export SCRIPTS=$DATA/perfdata

# samples FIELDS PARSE-PERF-ARGUMENT...: a line for each sample, of the values of a jq filter.
# In it, `addresses` and `symbols` list the stack from its leaf.
samples() {
	parse-perf "${@:2}" | export-runs --format jsonl | jq -r '
		def addresses: .stack | reverse[] | "\(.module // "")+\(.address)";
		def symbols: .stack | reverse[] | .symbol // "?";
		['"$1"'] | join(" ")'
}

# many_samples COUNT: a recording of so many samples, of about 100 bytes each.
many_samples() {
	awk -v n="$1" 'BEGIN {
		print "event cycles\nmmap 1 7 1 1000 0 /no/app"
		for (i = 0; i < n; i++)
			print "sample", i + 2, "7/7 1", i % 97 + 1, i % 89 + 1, 3, 4, 5, 6 (i % 500 ? "" : "\nround")
	}' | make-recording
}
