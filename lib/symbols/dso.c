#include "symbols/dso.h"

#include "symbols/memory_cap.h"
#include "symbols/package.h"

#include <inttypes.h>

enum {
	MAX_MODULE_PADDING = 64, /* before a kernel module's first symbol */
};

/* The kernel moves with each boot. The recording says where one of its symbols was. */
static uint64_t shift_by_anchor(const struct dso *kernel, uint64_t anchor_address)
{
	return anchor_address ? kernel->base - anchor_address : 0;
}

static enum gap load_kernel(struct dso *dso, const struct search *search)
{
	if (!dso->base) /* it was hidden from perf */
		return GAP_KERNEL;

	const bool listed = search_kallsyms(search, &dso->file.build_id, &dso->kallsyms);

	dso->kallsyms_shift =
		shift_by_anchor(dso, kallsyms_address_of(&dso->kallsyms, dso->anchor));
	if (!listed || search->wants_lines)
		search_vmlinux(search, &dso->file, &dso->binary);
	if (dso->binary)
		dso->binary_shift =
			shift_by_anchor(dso, symtab_address_of(&dso->binary->symbols, dso->anchor));
	return listed || dso->binary ? GAP_NONE : GAP_KERNEL;
}

/* kallsyms has "[snd_hda]" for what a recording calls that, or "/lib/…/snd-hda.ko.xz". */
static bool is_in_module(const struct dso *module, uint64_t address)
{
	const struct span tag = kallsyms_find_in_modules(&module->kernel->kallsyms, address).module;
	struct span name = span_basename(span_of(module->file.path));

	span_skip(&name, "[");
	span_chop(&name, "]");
	name = span_head(name, span_find(name, ".ko"));
	for (size_t i = 0; i < name.len && name.len == tag.len; i++)
		if (tag.ptr[i] != (name.ptr[i] == '-' ? '_' : name.ptr[i]))
			return false;
	return tag.len && name.len == tag.len;
}

/* kallsyms serves only if it has the module where the recording has it. */
static enum gap load_kernel_module(struct dso *dso, const struct search *search)
{
	if (dso->kernel && is_in_module(dso, dso->base + MAX_MODULE_PADDING) &&
	    !is_in_module(dso, dso->base - 1))
		return GAP_NONE;
	dso->kernel = NULL;
	dso->binary_shift = dso->base;
	return search_binary(search, &dso->file, ELF_MAY_BE_COMPRESSED, &dso->binary);
}

static enum gap load(struct dso *dso, const struct search *search)
{
	switch (dso->kind) {
	case DSO_FILE:
		return search_binary(search, &dso->file, ELF_PLAIN, &dso->binary);
	case DSO_VDSO:
		return search_vdso(search, &dso->file, &dso->binary);
	case DSO_JIT:
		jit_code_load(dso->jit, search);
		return GAP_NONE;
	case DSO_KERNEL:
		return load_kernel(dso, search);
	case DSO_KERNEL_MODULE:
		return load_kernel_module(dso, search);
	default:
		return GAP_NONE;
	}
}

void dso_load(struct dso *dso, const struct search *search)
{
	struct dso *const needed[] = { dso->kernel, dso };

	for (size_t i = 0; i < COUNT_OF(needed); i++) {
		if (needed[i] && !needed[i]->sought) {
			catch_crashes_for_memory();
			needed[i]->gap = load(needed[i], search);
			needed[i]->sought = true;
			exit_if_memory_ran_out();
		}
	}
}

void dso_release(struct dso *dso)
{
	binary_close(dso->binary);
	kallsyms_release(&dso->kallsyms);
	if (dso->jit)
		jit_code_release(dso->jit);
	free(dso->jit);
	buffer_release(&dso->package);
}

static bool address_in_binary(const struct dso *dso, uint64_t offset, uint64_t *address)
{
	*address = offset - dso->binary_shift;
	return dso->binary && (dso_is_kernel(dso) || binary_address(dso->binary, offset, address));
}

static struct found_function listed(uint64_t start, struct span name)
{
	return (struct found_function){ .kind = name.len ? FUNCTION_LISTED : FUNCTION_UNKNOWN,
					.gap = name.len ? GAP_NONE : GAP_UNLISTED,
					.start = start,
					.name = name };
}

static struct found_function find_in_kallsyms(struct dso *dso, uint64_t offset)
{
	const struct kernel_symbol symbol =
		dso->kernel ? kallsyms_find_in_modules(&dso->kernel->kallsyms, offset)
			    : kallsyms_find(&dso->kallsyms, offset - dso->kallsyms_shift);

	return listed(symbol.address + dso->kallsyms_shift, symbol.name);
}

struct found_function dso_function(struct dso *dso, const struct search *search, uint64_t offset,
				   uint64_t time)
{
	uint64_t address;

	if (dso->kind == DSO_KERNEL_FUNCTION)
		return listed(dso->base, span_of(dso->file.path));
	if (dso->kind == DSO_JIT)
		return jit_code_function(dso->jit, search, offset, time);
	if (dso->kernel || dso->kallsyms.core.len)
		return find_in_kallsyms(dso, offset);
	if (!address_in_binary(dso, offset, &address))
		return (struct found_function){ .gap = dso->gap ? dso->gap : GAP_UNLISTED };

	struct found_function function = binary_function(dso->binary, address);

	function.start += offset - address;
	if (function.gap && dso->kind == DSO_VDSO)
		function.gap = GAP_VDSO;
	return function;
}

void dso_function_name(struct dso *dso, const struct found_function *function, struct buffer *name)
{
	struct found_function own = *function;

	name->len = 0;
	if (function->kind == FUNCTION_LISTED)
		buffer_add(name, function->name);
	else if (!address_in_binary(dso, function->start, &own.start))
		return;
	else if (function->kind == FUNCTION_NAMELESS)
		buffer_printf(name, "%s+0x%" PRIx64, span_basename(span_of(dso->file.path)).ptr,
			      own.start);
	else
		binary_function_name(dso->binary, &own, name);
	exit_if_memory_ran_out();
}

static bool is_arm_sigreturn(struct dso *dso, uint64_t address)
{
	const struct found_function function = binary_function(dso->binary, address);

	return function.kind == FUNCTION_NAMED &&
	       span_is(symtab_raw_name(function.symtab, function.range->item),
		       "__kernel_rt_sigreturn");
}

static uint32_t rule_in_binary(struct dso *dso, uint64_t offset, struct rule_table *rules)
{
	uint64_t address;

	if (!address_in_binary(dso, offset, &address))
		return NO_RULE;
	/* A caller is looked up one byte before its return address. */
	if (dso->kind == DSO_VDSO && rules->arch->machine == EM_AARCH64 &&
	    is_arm_sigreturn(dso, address + 1))
		return cfi_rule_at_arm_sigreturn(rules);
	return binary_unwind_rule(dso->binary, address, rules);
}

uint32_t dso_unwind_rule(struct dso *dso, uint64_t offset, uint32_t number,
			 struct rule_table *rules)
{
	const uint32_t rule = dso->jit ? jit_code_unwind_rule(dso->jit, number, offset, rules)
				       : rule_in_binary(dso, offset, rules);

	exit_if_memory_ran_out();
	return rule;
}

/* A kernel module's DWARF has relocations, which are not applied. */
enum gap dso_source_lines(struct dso *dso, uint64_t offset, source_line_array *found)
{
	uint64_t address;

	found->count = 0;
	if (dso->kind == DSO_KERNEL_MODULE || !address_in_binary(dso, offset, &address))
		return GAP_NONE;

	const enum gap gap = debug_info_lines(&dso->binary->debug_info, address, found);

	exit_if_memory_ran_out();
	return dso->kind == DSO_FILE ? gap : GAP_NONE;
}

struct span dso_debug_package(struct dso *dso)
{
	if (!dso->has_sought_package)
		debug_package_of(dso->file.path, &dso->package);
	dso->has_sought_package = true;
	return buffer_span(&dso->package);
}
