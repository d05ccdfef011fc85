#include "symbols/stubs.h"

#include "base/bytes.h"

enum {
	USUAL_STUB_SIZE = 16,
	X86_JUMP_SIZE = 6, /* jmp *SLOT(%rip) */
	ARM_INSTRUCTION_SIZE = 4,
	ARM_MAX_STUB_SIZE = 24,
};

#define ARM_BTI UINT32_C(0xd503245f)

void stubs_open(struct stubs *stubs, Elf *elf)
{
	static const char *const names[STUB_SECTIONS] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header) || header.e_type == ET_REL)
		return;
	stubs->elf = elf;
	stubs->machine = header.e_machine;
	for (size_t i = 0; i < STUB_SECTIONS; i++)
		stubs->sections[i] = elf_file_section(elf, names[i]);
}

void stubs_release(struct stubs *stubs)
{
	for (size_t i = 0; i < STUB_RELOCATION_SECTIONS; i++)
		ARRAY_RELEASE(stubs->slots[i].ranges);
}

static const struct section *section_of(const struct stubs *stubs, uint64_t address)
{
	for (size_t i = 0; i < STUB_SECTIONS; i++)
		if (address - stubs->sections[i].header.sh_addr < stubs->sections[i].header.sh_size)
			return &stubs->sections[i];
	return NULL;
}

static struct span code_at(const struct section *section, uint64_t address)
{
	return span_from(section_bytes(section), address - section->header.sh_addr);
}

static uint32_t arm_instruction(const struct section *section, uint64_t address)
{
	const struct span code = code_at(section, address);

	return code.len < ARM_INSTRUCTION_SIZE ? 0 : load_u32(code.ptr);
}

static bool is_adrp_x16(uint32_t instruction)
{
	return (instruction & 0x9f00001f) == 0x90000010;
}

/* A stub is 16 or 24 bytes long, and starts with "adrp x16", perhaps after a "bti". */
static uint64_t arm_stub_start(const struct section *section, uint64_t address)
{
	for (uint64_t back = 0; back < ARM_MAX_STUB_SIZE; back += ARM_INSTRUCTION_SIZE) {
		const uint32_t instruction = arm_instruction(section, address - back);
		const uint32_t before =
			arm_instruction(section, address - back - ARM_INSTRUCTION_SIZE);

		if (instruction == ARM_BTI || (is_adrp_x16(instruction) && before != ARM_BTI))
			return address - back;
	}
	return address;
}

/* The slot that "adrp x16, PAGE; ldr x17, [x16, OFFSET]" reads. */
static uint64_t arm_slot(const struct section *section, uint64_t at)
{
	if (arm_instruction(section, at) == ARM_BTI)
		at += ARM_INSTRUCTION_SIZE;

	const uint64_t adrp = arm_instruction(section, at), sign = 1 << 20;
	const uint64_t ldr = arm_instruction(section, at + ARM_INSTRUCTION_SIZE);
	const uint64_t pages = (((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3)) ^ sign) - sign;

	return (((at >> 12) + pages) << 12) + (ldr >> 10 & 0xfff) * sizeof(uint64_t);
}

/* The stubs of a static program are short, and their section does not say so. */
static uint64_t stub_size(const struct section *section)
{
	const struct span code = section_bytes(section);
	const bool is_short = span_starts(code, "\xff\x25") &&
			      span_starts(span_from(code, X86_JUMP_SIZE), "\x66\x90");

	return is_short ? USUAL_STUB_SIZE / 2 : USUAL_STUB_SIZE;
}

/* The slot that the stub's jump reads. Linkers put various instructions before that. */
static uint64_t x86_slot(const struct section *section, uint64_t start)
{
	const struct span code = span_head(code_at(section, start), stub_size(section));
	const size_t at = span_find(code, "\xff\x25");

	if (at == SPAN_NOT_FOUND || at + X86_JUMP_SIZE > code.len)
		return 0;
	return start + at + X86_JUMP_SIZE + (uint64_t)(int32_t)load_u32(code.ptr + at + 2);
}

bool stubs_find(const struct stubs *stubs, uint64_t address, uint64_t *start)
{
	const struct section *section = section_of(stubs, address);

	if (!section)
		return false;
	if (stubs->machine == EM_AARCH64)
		*start = arm_stub_start(section, address);
	else
		*start = address - (address - section->header.sh_addr) % stub_size(section);
	return true;
}

static void load_slots(struct stub_slots *slots, Elf *elf, const char *section)
{
	GElf_Rela relocation;

	slots->loaded = true;
	slots->relocations = elf_getdata(elf_file_section(elf, section).handle, NULL);
	for (int i = 0; gelf_getrela(slots->relocations, i, &relocation); i++) {
		const uint64_t type = GELF_R_TYPE(relocation.r_info);

		if (GELF_R_SYM(relocation.r_info) || type == R_X86_64_IRELATIVE ||
		    type == R_AARCH64_IRELATIVE)
			ranges_add(&slots->ranges, relocation.r_offset, 1, (uint32_t)i);
	}
	ranges_sort(&slots->ranges);
}

static struct stub_target target_of_slot(struct stubs *stubs, uint64_t slot)
{
	static const char *const names[STUB_RELOCATION_SECTIONS] = { ".rela.plt", ".rela.dyn" };

	for (size_t i = 0; i < STUB_RELOCATION_SECTIONS; i++) {
		struct stub_slots *slots = &stubs->slots[i];
		GElf_Rela relocation;

		if (!slots->loaded)
			load_slots(slots, stubs->elf, names[i]);

		const struct range *found = ranges_find(&slots->ranges, slot);

		if (found && gelf_getrela(slots->relocations, (int)found->item, &relocation))
			return (struct stub_target){ (uint32_t)GELF_R_SYM(relocation.r_info),
						     (uint64_t)relocation.r_addend };
	}
	return (struct stub_target){ 0 };
}

struct stub_target stubs_target(struct stubs *stubs, uint64_t start)
{
	const struct section *section = section_of(stubs, start);

	if (section && stubs->machine == EM_X86_64)
		return target_of_slot(stubs, x86_slot(section, start));
	if (section && stubs->machine == EM_AARCH64)
		return target_of_slot(stubs, arm_slot(section, start));
	return (struct stub_target){ 0 };
}
