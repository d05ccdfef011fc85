# A long history, without stacks and with them. The aim is under 2 s.

# shellcheck source=tests/history.bash disable=SC2154
. "$root/tests/history.bash"

if wanted "1,000 revisions of 2,000 symbols"; then
	prepare quiet-history.prs make-profile repeats --runs 1000 --symbols 2000 --samples 1000000
	prepare history.prs simulate runs=1000 rows=2000 samples=1000000 \
		plant="f3:400:1.3 f4:100:renamed f7:300:1.2:900"
fi
alone "1,000 revisions of 2,000 symbols" "trend-runs quiet-history.prs"
alone "1,000 revisions of 2,000 symbols, all tested" "trend-runs --min-share 0 quiet-history.prs"
alone "1,000 revisions of 2,000 symbols, callers" "trend-runs history.prs"

# renames REVISIONS: 100 functions, each of which is renamed in every fifth revision.
renames() {
	mkdir -p renames
	awk -v runs="$1" 'BEGIN {
		for (run = 1; run <= runs; run++) {
			file = sprintf("renames/r%04d.folded", run)
			for (f = 1; f <= 100; f++) printf "main;f%d_%d %d\n", f, (run + f) / 5, 1000 + 50 * f >file
			close(file)
		}
	}'
	parse-folded --unit samples renames/*.folded
	rm -r renames
}

if wanted "x10: revisions with renames"; then
	prepare renames-100.prs renames 100
	prepare renames-1000.prs renames 1000
fi
growth "revisions with renames" "trend-runs renames-1000.prs" "trend-runs renames-100.prs"
