# About `mb` megabytes of callgrind output with cache simulation, in parts of 4,000 functions.
function put(line) {
	print line
	bytes += length(line) + 1
}

function name(kind, id, text) {
	if ((kind, id) in named)
		return "(" id ")"
	named[kind, id] = 1
	return "(" id ") " text
}

function object(f) {
	return name("ob", f % 12 + 1, "/usr/lib/libpart" f % 12 ".so.1")
}

function file(f) {
	return name("fl", f % 600 + 1, "/home/build/src/unit" f % 600 ".cc")
}

function symbol(f) {
	return name("fn", f + 1, "engine::Stage" f % 97 "::step" f "(std::vector<int> const&)")
}

function costs(own,    n, text) {
	n = 1 + int(10 ^ (rand() * 5))
	if (own)
		total[1] += n
	text = n
	for (k = 2; k <= 9 && rand() < 0.8; k++) {
		n = int(n * rand())
		text = text " " n
		if (own)
			total[k] += n
	}
	return text
}

function call(callee) {
	put("cob=" object(callee))
	put("cfi=" file(callee))
	put("cfn=" symbol(callee))
	put("calls=" (1 + int(rand() * 5000)) " " (callee % 900 + 100) " ")
	put("* " costs(0))
}

BEGIN {
	srand(1)
	put("# callgrind format\nversion: 1\ncreator: callgrind-3.22.0\npid: 4242\ncmd:  ./engine")
	while (bytes < mb * 1e6) {
		put("part: " (++part) "\n\npositions: line")
		put("events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\n")
		split("0 0 0 0 0 0 0 0 0", total)
		for (f = 0; f < 4000 && bytes < mb * 1e6; f++) {
			put("\nob=" object(f))
			put("fl=" file(f))
			put("fn=" symbol(f))
			put((f % 900 + 100) " " costs(1))
			for (i = 0; i < f % 61; i++)
				if (i % 12 == 11)
					call((f * 31 + i * 17) % 4000)
				else
					put((rand() < 0.7 ? "+" : "-") (1 + int(rand() * 3)) " " costs(1))
		}
		line = "totals:"
		for (k = 1; k <= 9; k++)
			line = line sprintf(" %.0f", total[k])
		put(line)
	}
}
