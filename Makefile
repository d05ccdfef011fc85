VERSION = 0.1.0

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings
XML_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libxml-2.0))
ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROFPIPE_VERSION='"$(VERSION)"' \
	-Ilib -I$(BUILD)/generated $(XML_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(CFLAGS)
# --as-needed leaves each program with only the libraries that it calls.
ALL_LDLIBS = -Wl,--as-needed -lzstd -lcsv -lxml2 -liberty -lz -lm $(LDLIBS)

PROGRAMS = $(patsubst bin/%.c,%,$(wildcard bin/*.c))
BINARIES = $(PROGRAMS:%=$(BUILD)/bin/%)
LIB_SOURCES = $(sort $(wildcard lib/*/*.c lib/*/*/*.c))
LIBRARY = $(BUILD)/internal.a
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_TOOLS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))

.PHONY: all deps test test-programs clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BINARIES)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)
	rm -f $@
	$(AR) qcs $@ $^

$(UNIT_TESTS): ALL_LDLIBS += -lcmocka
$(BINARIES) $(UNIT_TESTS) $(TEST_TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

test-programs: all $(UNIT_TESTS) $(TEST_TOOLS)

test: test-programs
	tests/run $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(wildcard lib/*/*.mk lib/*/*/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

C_FILES = $(shell find bin lib tests examples -name '*.[ch]')
SHELL_FILES = $(shell find .ci tests examples lib -type f \( -name '*.bats' -o -name '*.bash' \
	-o -name '*.sh' -o -name run \))

.PHONY: format lint
format:
	clang-format -i $(C_FILES)

tidy/%.c: %.c
	clang-tidy --quiet $< -- $(ALL_CPPFLAGS) -std=c11

lint: $(addprefix tidy/,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
