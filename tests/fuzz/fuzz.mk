# make fuzz [FUZZ_TARGETS='table stream'] [FUZZ_SECONDS=300], which needs clang's libFuzzer.
FUZZERS = $(patsubst tests/fuzz/targets/%.c,%,$(wildcard tests/fuzz/targets/*.c))
FUZZ_TARGETS ?= $(FUZZERS)
FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
# clang counts the end of an empty array, NULL + 0, as a pointer overflow. So those are only logged
# here; gcc's sanitizer, which allows that sum, still stops the tests at any other.
FUZZ_CFLAGS = $(SANITIZE) -fsanitize-recover=pointer-overflow -fsanitize=fuzzer-no-link \
	-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION

.PHONY: fuzz

$(FUZZERS:%=$(BUILD)/fuzz-%): LDFLAGS += -fsanitize=fuzzer
$(FUZZERS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/targets/%.o \
		$(BUILD)/obj/tests/fuzz/harness.o $(LIBRARY)
	$(link)

fuzz: all $(BUILD)/tests/tools/make-recording
	$(MAKE) BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' \
		$(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzz-%)
	tests/fuzz/run $(BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)
