#include "readers/perfdata/notes.h"

#include "readers/perfdata/gap_notes.h"

#include <inttypes.h>

enum {
	MAX_BUILD_IDS = 4096,
	MANY_PERCENT = 5,
};

static const char *const cut_advice[CALLCHAIN_ENDS] = {
	[CALLCHAIN_CUT_BY_DEPTH] = "at the kernel's limit; raise kernel.perf_event_max_stack",
	[CALLCHAIN_CUT_BY_COPY] = "where perf's copy ended; record with --call-graph dwarf,65528",
	[CALLCHAIN_CUT_BY_RULES] = "in code without usable unwind tables",
	[CALLCHAIN_CUT_BY_FRAME_POINTER] = ("in code without frame pointers; use record-runs, or "
					    "perf record --call-graph dwarf"),
};

/* A frame's address is its offset in the file. */
static void add_code_ranges(struct profile *profile, const struct dso *dso)
{
	for (size_t i = 0; i < dso->binary->segments.count; i++) {
		const GElf_Phdr *segment = &dso->binary->segments.items[i];

		if (segment->p_flags & PF_X)
			profile_add_code_range(
				profile, (struct code_range){ dso->file.path, segment->p_offset,
							      segment->p_vaddr, segment->p_offset,
							      segment->p_filesz });
	}
}

static struct elf_build_id build_id_of(const struct dso *dso)
{
	if (dso->binary)
		return dso->binary->build_id;
	return dso->file.id_source == ID_OF_SUCCESSOR ? (struct elf_build_id){ "" }
						      : dso->file.build_id;
}

/* Where several DSOs have had one path, the last is described. */
static void describe_modules(struct profile *profile, const struct machine *machine)
{
	struct names paths = { 0 };

	for (size_t i = machine->dsos.list.count;
	     i-- > 0 && names_limit(&paths) <= MAX_BUILD_IDS;) {
		const struct dso *dso = machine->dsos.list.items[i];
		const struct span path = span_of(dso->file.path);
		const struct elf_build_id id = build_id_of(dso);

		if (!dso->sought || (!dso->binary && !id.hex[0]) || names_find(&paths, path))
			continue;
		names_add(&paths, path);
		if (id.hex[0])
			profile_add_build_id(profile, path, span_of(id.hex));
		if (dso->kind == DSO_FILE && dso->binary)
			add_code_ranges(profile, dso);
	}
	names_release(&paths);
}

/* With -X perf, Python's functions are generated code. */
static void note_python(struct profile *profile, const struct locations *l)
{
	uint64_t samples = 0;

	for (size_t i = 0; i < l->machine->dsos.list.count; i++)
		if (l->machine->dsos.list.items[i]->kind == DSO_JIT)
			return;
	for (size_t i = 0; i < l->tallies.values.count; i++) {
		const uint32_t dso = l->tallies.keys.items[i].dso;
		struct span name = span_basename(
			span_of(dso == NO_DSO ? "" : machine_dso(l->machine, dso)->file.path));

		span_skip(&name, "lib");
		if (span_starts(name, "python3") && l->tallies.keys.items[i].gap <= LAST_NAME_GAP)
			samples += l->tallies.values.items[i];
	}
	if (2 * samples > l->samples)
		profile_add_note(
			profile,
			"these are the Python interpreter's functions; for the "
			"program's own, run 'python3 -X perf' (3.12 or later) or use py-spy");
}

void perfdata_add_notes(struct profile *profile, const struct sample_writer *writer)
{
	describe_modules(profile, writer->locations.machine);
	source_versions_copy(&writer->locations.versions, profile);
	gap_notes_add(profile, &writer->locations);
	note_python(profile, &writer->locations);
	for (enum callchain_end end = CALLCHAIN_WHOLE + 1; end < CALLCHAIN_ENDS; end++) {
		const uint64_t percent = 100 * writer->ends[end] / writer->samples;

		if (percent >= MANY_PERCENT)
			profile_add_note(profile, "%" PRIu64 "%% of the stacks were cut short %s",
					 percent, cut_advice[end]);
	}
	if (writer->strays)
		profile_add_note(profile, "samples of no recorded event were left out: %" PRIu64,
				 writer->strays);
}
