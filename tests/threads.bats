#!/usr/bin/env bats
# These also run under ThreadSanitizer.
load common
load perf-data

@test "the stream is the same on 1, 2 and 16 threads, from a file, a pipe and zstd" {
	make-profile perf --samples 30000 --symbols 3000 --threads 20 --events 2 >stacks.txt
	make-profile perf --samples 100000 --symbols 3000 --threads 20 --depth 0 >flat.txt
	make-profile perf --samples 150000 --symbols 0 --depth 2 >distinct.txt
	# A chunk of these needs several batches.
	awk 'BEGIN { for (i = 0; i < 200000; i++) printf "a %d 1.%06d: \n", i % 7, i }' >short.txt
	for text in *.txt; do
		parse-perf --threads 1 <"$text" >one.prs
		zstd -q -f "$text" -o packed.zst
		for threads in 2 16; do
			parse-perf --threads $threads <"$text" | cmp - one.prs
			parse-perf --threads $threads < <(cat "$text") | cmp - one.prs
			parse-perf --threads $threads <packed.zst | cmp - one.prs
		done
	done
}

@test "reading ahead in perf.data changes neither the stream nor the error" {
	many_samples 80000 >perf.data
	[ "$(wc -c <perf.data)" -gt $((6 << 20)) ]
	cmp <(parse-perf --threads 1 perf.data) <(parse-perf --threads 2 perf.data)
	dd if=/dev/zero of=perf.data bs=1K seek=3000 count=1 conv=notrunc
	for threads in 1 2; do
		refuses "expected a record; the file is damaged" parse-perf --threads $threads perf.data
	done
}

@test "the first error is the one reported, on any number of threads" {
	for i in 1 2; do
		make-profile perf --samples 50000 --depth 0
		echo "app     1     1.000000: 9999999999999999999$i cycles: "
	done >bad.txt
	for threads in 1 2 16; do
		refuses "bad.txt:50001: the period overflows" parse-perf --threads $threads bad.txt
	done
}
