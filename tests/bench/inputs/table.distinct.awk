# About `mb` megabytes of a CSV table in which every row is another function.
BEGIN {
	srand(1)
	print "symbol,module,calls,time"
	for (n = 0; size < mb * 1e6; n++) {
		row = sprintf("ns%d::Class%d::method_%d,libpart%d.so,%d,%.3f", n % 97, n % 1013, n, n % 40,
			int(rand() ^ 4 * 1e7), rand() ^ 3 * 500)
		print row
		size += length(row) + 1
	}
}
