# About `mb` megabytes of folded stacks in the order of a walk of the call tree, as sorting gives.
function frame(depth,    n) {
	n = int(rand() ^ 3 * 6000)
	if (depth > 50)
		return "do_softirq_" n % 300 "_[k]"
	if (n % 3)
		return "org/example/service" n % 40 "/Handler" n ".process_[j]"
	return "engine::Stage" n % 97 "::step" n "(std::vector<int> const&)"
}

BEGIN {
	srand(1)
	stack[depth = 0] = "java"
	while (bytes < mb * 1e6) {
		for (want = depth + 1 + int(rand() * 8); depth < want; depth++)
			stack[depth + 1] = stack[depth] ";" frame(depth)
		line = stack[depth] " " int(1 / (rand() + 0.001))
		print line
		bytes += length(line) + 1
		depth -= 1 + int(rand() * (2 + depth / 5))
		if (depth < 0)
			depth = 0
	}
}
