# A gate for CI, where the job is `make record check`. Plain `make` only writes the reports.
include ../common.mk

REPEATS = 1 2 3 4 5
THRESHOLD = 10
CHECK = check-runs --threshold $(THRESHOLD) --noise build/noise.csv build/joined.prs

all: build/comment.md build/report.html

# Fails if anything got worse, as it did in the kept recordings.
.PHONY: check
check: all
	$(CHECK)

# For the pull request. Status 1 (failed) and 3 (undecided) belong in the comment; 2 is an error.
build/comment.md: build/joined.prs build/noise.csv
	$(CHECK) --format markdown >$@ || [[ $$? == [13] ]]

build/report.html: build/joined.prs build/noise.csv
	$(CHECK) --format html >$@ || [[ $$? == [13] ]]

# How much each function varies when nothing has changed. Twice that is added to its threshold.
build/noise.csv: build/old.prs
	summarize --variation $< >$@

build/joined.prs: build/old.prs build/new.prs
	join-runs $^ >$@

build/old.prs build/new.prs: build/%.prs: $(foreach n,$(REPEATS),$(DATA)/%-$(n).$(PERF)) | build
	parse-perf --run $* $^ >$@

# By turns, so that a drift in the machine's speed touches both.
recordings: build/old/index build/new/index
	for n in $(REPEATS); do for run in old new; do \
		$(call sample,$$run-$$n,build/$$run/index); \
	done; done

# Build your two revisions here, under one file name. This change shrinks a hash table.
build/old/index: BUCKETS = 1024
build/new/index: BUCKETS = 256
build/old/index build/new/index: index.c
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -DBUCKETS=$(BUCKETS) -o $@ $<
