# Without the build's own flags: a sanitizer or a coverage counter must not run inside malloc.
test-programs: $(BUILD)/tests/faults/shim.so

$(BUILD)/tests/faults/shim.so: tests/faults/shim.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) -std=c11 $(WARNINGS) -O2 -fPIC -shared -o $@ $<
