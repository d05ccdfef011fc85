# About `mb` megabytes of basic_counts reports of 64 threads with intervals, among a log's lines.
function put(line) {
	print line
	bytes += length(line) + 1
}

function section(heading, qualifier, scale,    k) {
	put(heading)
	for (k = 1; k <= count; k++)
		put(sprintf("%12.0f %s%s", scale * (1 + rand()) / k ^ 2, qualifier, labels[k]))
}

BEGIN {
	srand(1)
	count = split("(fetched) instructions,unique (fetched) instructions," \
		"non-fetched instructions,prefetches,data loads,data stores,icache flushes," \
		"dcache flushes,timestamp + cpuid markers,idle markers,wait markers," \
		"kernel transfer markers,function id markers,function return address markers," \
		"function argument markers,function return value markers," \
		"physical address + virtual address marker pairs,system call number markers," \
		"blocking system call markers,other markers,encodings", labels, ",")
	while (bytes < mb * 1e6) {
		for (i = 0; i < 2000; i++)
			put("step " i ": residual " rand() " after " int(rand() * 90) " iterations")
		put("Basic counts tool results:")
		section("Total counts:", "total ", 2e11)
		for (i = 0; i < 64; i++)
			section("Thread " (7000 + i) " counts:", "", 1e9)
		put("Counts per trace interval for whole trace:")
		for (i = 1; i <= 1000 && bytes < mb * 1e6; i++)
			section("Interval #" i " ending at timestamp " (1e6 + i) ":", "interval delta ", 1e8)
	}
}
