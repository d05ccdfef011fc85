# Tests, benchmarks and linting.
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_TOOLS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
C_FILES = $(shell find bin lib tests examples -name '*.[ch]')
SHELL_FILES = .ci/deps $(shell find .ci lib tests examples -type f \
	\( -name '*.bats' -o -name '*.bash' -o -name '*.sh' -o -name run \))
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test check test-programs bench accuracy format lint

$(UNIT_TESTS): ALL_LDLIBS += -lcmocka
$(UNIT_TESTS) $(TEST_TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o $(LIBRARY)
	$(link)

test-programs: all $(UNIT_TESTS) $(TEST_TOOLS)

# The tests against one build.
check: test-programs
	tests/run $(BUILD)

# The tests against a plain build, and against one with ASan, UBSan and no vector paths.
test: test-programs
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE) -DPROFPIPE_PORTABLE' test-programs
	tests/run $(BUILD) $(BUILD)/sanitize

bench: all $(TEST_TOOLS)
	tests/bench/run $(BUILD)

accuracy: all
	tests/accuracy/run $(BUILD)

format:
	clang-format -i $(C_FILES)

tidy/%.c: %.c | $(AFTER_DEPS)
	clang-tidy --quiet $< -- $(ALL_CPPFLAGS) -Ilib/api -std=c11

# Two functions of one name in the library would link without a word, and one would be lost.
lint: $(addprefix tidy/,$(filter %.c,$(C_FILES))) $(LIBRARY)
	! nm -g --defined-only $(LIBRARY) | awk 'NF == 3 { print $$3 }' | sort | uniq -d | grep .
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
