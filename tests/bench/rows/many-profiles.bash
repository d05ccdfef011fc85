# 100 profiles of 20,000 symbols in four spellings, as runs x repeats.

for size in 100x1 4x25; do
	prepare $size.prs make-profile repeats --runs "${size%x*}" --repeats "${size#*x}" \
		--symbols 20000 --samples 10000000 --spellings 4
	alone "$size: join-runs | summarize" "join-runs $size.prs | summarize"
	alone "$size: join-runs | check-runs" "join-runs $size.prs | check-runs || [ \$? -eq 1 -o \$? -eq 3 ]"
done
