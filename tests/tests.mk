# Tests, benchmarks and linting.
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_TOOLS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
C_FILES = $(shell find bin lib tests examples -name '*.[ch]')
SHELL_FILES = .ci/deps .ci/tidy $(shell find .ci lib tests examples -type f \
	\( -name '*.bats' -o -name '*.bash' -o -name '*.sh' -o -name run \))
ANALYZER_NODES ?= 225000
SANITIZE = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test check test-programs sanitize-programs test-threads bench accuracy format lint

$(UNIT_TESTS): ALL_LDLIBS += -lcmocka
$(UNIT_TESTS) $(TEST_TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o $(LIBRARY)
	$(link)

test-programs: all $(UNIT_TESTS) $(TEST_TOOLS)

# The tests against one build.
check: test-programs
	tests/run $(BUILD)

# A second build, with ASan, UBSan and no vector paths.
sanitize-programs: | $(AFTER_DEPS)
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE) -DPROFPIPE_PORTABLE' test-programs

# The tests of parse-perf's threads under ThreadSanitizer.
THREADED = bin/parse-perf tests/tools/make-profile tests/tools/make-recording tests/unit/chunks
test-threads: | $(AFTER_DEPS)
	$(MAKE) BUILD=$(BUILD)/sanitize-thread CC=clang CFLAGS='-O1 -g1 -fsanitize=thread' \
		LIB_SOURCES='$(wildcard $(patsubst %,lib/%/*.c,alloc base cli proto readers readers/perf* stream symbols symbols/*))' \
		$(THREADED:%=$(BUILD)/sanitize-thread/%)
	TESTS='tests/unit/chunks.c tests/threads.bats' tests/run $(BUILD)/sanitize-thread

test: test-programs sanitize-programs
	tests/run $(BUILD) $(BUILD)/sanitize

bench: all $(TEST_TOOLS)
	tests/bench/run $(BUILD)

accuracy: all $(TEST_TOOLS)
	$(BUILD)/tests/tools/simulate-gate --trials 2000 --rises --seed 7
	tests/accuracy/run $(BUILD)

format:
	clang-format -i $(C_FILES)

# clang-tidy also reports clang's warnings, on all but the programs that are there to be profiled.
tidy/bin/%.c tidy/lib/%.c tidy/tests/unit/%.c tidy/tests/tools/%.c: TIDY_WARNINGS = $(WARNINGS)
tidy/%.c: %.c | $(AFTER_DEPS)
	@.ci/tidy $< $(ALL_CPPFLAGS) -Ilib/api -std=c11 $(TIDY_WARNINGS) \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

# nm finds two functions of one name in the library: they would link, and one would be lost.
lint: $(addprefix tidy/,$(filter %.c,$(C_FILES))) $(LIBRARY)
	! nm -g --defined-only $(LIBRARY) | awk 'NF == 3 && $$2 != "W" { print $$3 }' | sort | uniq -d | grep .
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
