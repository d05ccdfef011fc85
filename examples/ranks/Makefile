# A job of many ranks: where does its time go, and how evenly? `make -j` parses the ranks in
# parallel; parse.sbatch does so on a cluster.
include ../common.mk

RANKS = 0 1 2 3 4 5 6 7
STREAMS = $(RANKS:%=build/rank-%.prs)

all: build/functions.txt build/ranks.txt build/spread.csv

# The whole job.
build/functions.txt: build/job.prs
	summarize $< >$@

# Each rank's part, and the imbalance: the busiest rank over the mean.
build/ranks.txt: build/job.prs
	summarize --by rank $< >$@

# Each function on each rank, to find the one that is uneven.
build/spread.csv: build/job.prs
	summarize --by symbol,rank --format csv $< >$@

# Each input's run name becomes its rank.
build/job.prs: $(STREAMS)
	join-runs --sum --run job $^ >$@

# The parallelism is across files, so each parser gets one thread.
$(STREAMS): build/rank-%.prs: $(DATA)/rank-%.txt.zst | build
	parse-perf --threads 1 --run $* $< >$@

# These ranks do not communicate, so they run one after another. Under MPI, start one perf a rank:
#   srun bash -c 'perf record -o rank-$SLURM_PROCID.data ./solver'
recordings: build/solver
	for rank in $(RANKS); do \
		$(call sample,rank-$$rank,$< $$rank $(words $(RANKS))); \
	done

build/solver: solver.c | build
	$(CC) $(CFLAGS) -o $@ $<
