VERSION = 0.1.0

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings
XML_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libxml-2.0))
# Debian keeps demangle.h in this folder. Fedora and RHEL keep it with the other headers.
IBERTY_CFLAGS ?= -idirafter /usr/include/libiberty
ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROFPIPE_VERSION='"$(VERSION)"' \
	-Ilib -I$(BUILD)/generated $(XML_CFLAGS) $(IBERTY_CFLAGS) $(CPPFLAGS)
# Fused multiply-adds would make the last digits differ from one machine to another.
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(CFLAGS)
# --as-needed leaves each program with only the libraries that it calls.
ALL_LDLIBS = -Wl,--as-needed -lzstd -lcsv -lxml2 -ljson-c -ldw -lelf -liberty -lz -lm $(LDLIBS)

PROGRAMS = $(patsubst bin/%.c,%,$(wildcard bin/*.c))
BINARIES = $(PROGRAMS:%=$(BUILD)/bin/%)
LIB_SOURCES = $(sort $(wildcard lib/*/*.c lib/*/*/*.c))
LIBRARY = $(BUILD)/internal.a
MANUALS = $(notdir $(wildcard man/*.[1-7]))

.PHONY: all deps demo install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BINARIES)

# Named with other goals, deps runs first, and installs only what they need.
AFTER_DEPS = $(filter deps,$(MAKECMDGOALS))
deps:
	@.ci/deps build $(filter test lint fuzz,$(MAKECMDGOALS))

$(BUILD)/obj/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)
	@rm -f $@
	$(AR) qcs $@ $^

define link
@mkdir -p $(@D)
$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)
endef

# alloc.o is named, since a weak definition in the archive would otherwise do in its place.
$(BINARIES): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/obj/lib/alloc/alloc.o $(LIBRARY)
	$(link)

demo: DEMO = zstdcat script.txt.zst | parse-perf | join-runs scaler.csv | summarize
demo: SHELL = bash
demo: export PATH := $(abspath $(BUILD))/bin:$(PATH)
demo: | $(AFTER_DEPS)
	@$(MAKE) -sq $(BINARIES) || { echo 'Building the programs...' && $(MAKE) -s $(BINARIES); }
	@echo '$$ $(DEMO)' && set -o pipefail && cd examples/data && $(DEMO)

# The manual page NAME.N goes to manN/.
manual_path = $(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $(1)))/$(1)

install: all $(BUILD)/libprofpipe.a
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(COMPLETIONDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 755 $(BINARIES) "$(DESTDIR)$(BINDIR)"
	$(foreach m,$(MANUALS),install -D -m 644 man/$(m) "$(call manual_path,$(m))" &&) true
	$(foreach p,$(PROGRAMS),install -m 644 lib/cli/completion.bash \
		"$(DESTDIR)$(COMPLETIONDIR)/$(p)" &&) true
	install -D -m 644 lib/api/profpipe.h "$(DESTDIR)$(INCLUDEDIR)/profpipe.h"
	install -m 644 $(BUILD)/libprofpipe.a "$(DESTDIR)$(LIBDIR)"
	sed 's|@PREFIX@|$(PREFIX)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
		lib/api/profpipe.pc.in >"$(DESTDIR)$(LIBDIR)/pkgconfig/profpipe.pc"

uninstall:
	rm -f $(foreach p,$(PROGRAMS),"$(DESTDIR)$(BINDIR)/$(p)" "$(DESTDIR)$(COMPLETIONDIR)/$(p)") \
		$(foreach m,$(MANUALS),"$(call manual_path,$(m))") \
		"$(DESTDIR)$(INCLUDEDIR)/profpipe.h" "$(DESTDIR)$(LIBDIR)/libprofpipe.a" \
		"$(DESTDIR)$(LIBDIR)/pkgconfig/profpipe.pc"

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/profpipe-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude=build \
		--transform='s|^|profpipe-$(VERSION)/|S' Makefile *.md \
		bin lib tests man examples .ci .clang-format .clang-tidy

clean:
	rm -rf $(BUILD)

include $(wildcard lib/*/*.mk lib/*/*/*.mk tests/*.mk tests/*/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
