# Line coverage of lib/ under the tests: the worst files, then the whole.
GCOV ?= gcov
COVERAGE = $(BUILD)/coverage

.PHONY: coverage

# gcov merges the counts of one source from several objects, such as a header's inline functions.
coverage: | $(AFTER_DEPS)
	@mkdir -p $(COVERAGE)
	find $(COVERAGE) -name '*.gcda' -delete
	$(MAKE) BUILD=$(COVERAGE) CFLAGS='-O1 -g -fno-inline --coverage' test-programs
	-LDFLAGS=--coverage tests/run $(COVERAGE) >$(COVERAGE)/tests.log
	@grep '^not ok\|^[0-9]* passed' $(COVERAGE)/tests.log
	@$(GCOV) --stdout $$(find $(COVERAGE)/obj -name '*.gcno') 2>/dev/null | awk -F: ' \
		$$3 == "Source" { file = $$4 } \
		file !~ /^lib\// || $$1 !~ /^ *([0-9]+\*?|#####)$$/ { next } \
		!((file, $$2) in seen) { seen[file, $$2]; lines[file]++; all++ } \
		$$1 !~ /#/ && !((file, $$2) in ran) { ran[file, $$2]; run[file]++; all_run++ } \
		END { \
			worst = "sort -n | sed 15q"; \
			for (f in lines) \
				printf "%5.1f%% of %5d lines  %s\n", 100 * run[f] / lines[f], lines[f], f | worst; \
			close(worst); \
			printf "%5.1f%% of %5d lines  lib/\n", 100 * all_run / all, all \
		}'
