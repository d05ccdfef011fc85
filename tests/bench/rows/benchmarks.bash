# Two files of Go's results through join-runs: 100,000 lines in all, ten for each benchmark and file.

# go_results BENCHMARKS SEED
go_results() {
	awk -v count="$1" -v seed="$2" 'BEGIN {
		srand(seed)
		print "goos: linux\ngoarch: amd64\npkg: example.org/codec"
		for (b = 0; b < count; b++)
			for (repeat = 0; repeat < 10; repeat++)
				printf "BenchmarkDecode%d/size=%d-8 \t%8d\t%10.1f ns/op\t%8d B/op\t%8d allocs/op\n",
					b / 10, b % 10, 1e6, (100 + b) * (1 + rand() / 50), b * 16, b % 7
		print "PASS"
	}'
}

for seed in 1 2; do
	prepare go.large.$seed go_results 5000 $seed
	prepare go.small.$seed go_results 500 $seed
done
throughput parse-bench "parse-bench go.large.1" go.large.1
alone "5,000 benchmarks: summarize" "join-runs go.large.[12] | summarize"
peer "5,000 benchmarks: summarize" "join-runs go.large.[12] | summarize" benchstat go.large.1 go.large.2
alone "5,000 benchmarks: check-runs" "join-runs go.large.[12] | check-runs"
peer "5,000 benchmarks: check-runs" "join-runs go.large.[12] | check-runs" benchstat go.large.1 go.large.2
growth benchmarks "join-runs go.large.[12] | summarize" "join-runs go.small.[12] | summarize"
