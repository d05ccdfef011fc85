# Builds a reader against the installed library, and compares two runs with it.
PKG_CONFIG ?= pkg-config

.DELETE_ON_ERROR:

report.txt: old.prs new.prs
	join-runs $^ | summarize >$@

%.prs: %.txt parse-timings
	./parse-timings $* <$< >$@

parse-timings: parse-timings.c
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $< $$($(PKG_CONFIG) --cflags --libs profpipe)

.PHONY: clean
clean:
	rm -f report.txt old.prs new.prs parse-timings
