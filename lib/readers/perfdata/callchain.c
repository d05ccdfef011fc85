#include "readers/perfdata/callchain.h"

enum {
	DEFAULT_MAX_STACK = 127,
	USUAL_STACK_SIZE = 8 << 20,
	ARM_LEAST_ADDRESS_BITS = 36,
	SKIP = REGISTER_CFA, /* as a register's number: one that is not used */
};

static const struct maps no_maps;

/* One walk along a stack. */
struct walk {
	struct callchain *chain;
	const struct perf_sample *sample;
	struct locations *locations;
	const struct maps *user_maps;
};

const struct architecture *callchain_architecture(const char *name)
{
	if (strcmp(name, "x86_64") == 0)
		return &architecture_x86_64;
	return strcmp(name, "aarch64") == 0 || strcmp(name, "arm64") == 0 ? &architecture_aarch64
									  : NULL;
}

static inline uint32_t add(struct walk *w, const struct maps *maps, uint64_t address,
			   bool is_return)
{
	const uint32_t location = locations_find(w->locations, maps, address, is_return);

	if (w->chain->depth < MAX_CALLCHAIN)
		w->chain->locations[w->chain->depth++] = location;
	return location;
}

static const struct maps *maps_of(const struct walk *w, bool is_user, bool is_kernel)
{
	return is_user ? w->user_maps : is_kernel ? &w->locations->machine->kernel_maps : &no_maps;
}

/*
 * AArch64 signs a return address in the bits above those that addresses use, which may be from 36
 * to 52. No code lies above the highest map, so the bits above that are taken off.
 */
static uint64_t address_mask(const struct walk *w, const struct architecture *arch)
{
	const uint64_t used =
		(maps_end(w->user_maps) - 1) | UINT64_C(1) << (ARM_LEAST_ADDRESS_BITS - 1);

	return arch->machine == EM_AARCH64 ? UINT64_MAX >> __builtin_clzll(used) : UINT64_MAX;
}

/* Fills in the registers that the sample has, and is false if it has none of a 64-bit process. */
static bool load_registers(struct unwinder *u, const struct perf_sample *sample)
{
	/* From perf's order to DWARF's. On AArch64 they are the same. */
	static const uint8_t x86[] = { 0,      3,    2,	   1,	 4,    5,    6,	   7,
				       X86_PC, SKIP, SKIP, SKIP, SKIP, SKIP, SKIP, SKIP,
				       8,      9,    10,   11,	 12,   13,   14,   15 };
	const bool is_x86 = u->arch->machine == EM_X86_64;
	const char *value = sample->registers.ptr;

	if (sample->register_abi != PERF_SAMPLE_REGS_ABI_64)
		return false;
	for (size_t i = 0; i < (is_x86 ? COUNT_OF(x86) : ARM_PC + 1); i++) {
		if (sample->event->attr.sample_regs_user >> i & 1) {
			u->registers[is_x86 ? x86[i] : i] = load_u64(value);
			value += WORD_SIZE;
		}
	}
	return true;
}

/* On AArch64 a leaf function has no frame, so the kernel's list skips its caller. */
static void add_link_register(struct walk *w, uint32_t leaf, struct span later)
{
	struct unwinder u = { .arch = &architecture_aarch64 };

	if (!load_registers(&u, w->sample))
		return;

	const struct unwind_rule *rule = locations_rule(w->locations, leaf);
	const uint64_t link = u.registers[ARM_LR] & address_mask(w, u.arch);

	if (link && unwind_rule_keeps_return_address(rule) &&
	    (later.len == 0 || load_u64(later.ptr) != link))
		add(w, w->user_maps, link, true);
}

/* With "--call-graph lbr" the user's part is the calls that have not returned. */
static void add_branches(struct walk *w)
{
	for (size_t at = 0; at < w->sample->branches.len; at += BRANCH_SIZE)
		add(w, w->user_maps, load_u64(w->sample->branches.ptr + at), false);
}

/* Without frame pointers the kernel may go round in a circle of addresses that are not code. */
static bool is_at_limit(const struct walk *w, const struct maps *last_maps)
{
	const uint32_t limit = w->sample->event->attr.sample_max_stack;

	return w->chain->depth >= (limit ? limit : DEFAULT_MAX_STACK) &&
	       maps_find(last_maps, load_u64(span_end(w->sample->callchain) - WORD_SIZE));
}

/* The kernel follows a register that is no frame pointer, and takes data for return addresses. */
static bool ends_outside_code(const struct walk *w)
{
	const struct location_key *last =
		&w->locations->keys.items[w->chain->locations[w->chain->depth - 1]];

	return last->is_return && last->dso == NO_DSO;
}

/* A mark in the list says whose addresses follow. All but the first are return addresses. */
static void add_listed(struct walk *w)
{
	const struct perf_event_attr *attr = &w->sample->event->attr;
	const bool has_calls =
		attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK && w->sample->branches.len;
	const struct span list = w->sample->callchain;
	const struct maps *maps = w->user_maps;
	bool is_return = false;

	for (size_t at = 0; at < list.len; at += WORD_SIZE) {
		const uint64_t address = load_u64(list.ptr + at);

		if (address >= PERF_CONTEXT_MAX) {
			maps = maps_of(w, address == PERF_CONTEXT_USER,
				       address == PERF_CONTEXT_KERNEL);
			is_return = false;
			continue;
		}

		const uint32_t location = add(w, maps, address, is_return);

		if (!is_return && maps == w->user_maps) {
			if (has_calls) {
				add_branches(w);
				return;
			}
			if (w->locations->rules.arch == &architecture_aarch64)
				add_link_register(w, location, span_from(list, at + WORD_SIZE));
		}
		is_return = true;
	}
	if (is_at_limit(w, maps))
		w->chain->end = CALLCHAIN_CUT_BY_DEPTH;
	else if (is_return && maps == w->user_maps && ends_outside_code(w))
		w->chain->end = CALLCHAIN_CUT_BY_FRAME_POINTER;
}

/* A thread's outermost frame pointer is 0, and a true one points into the stack. */
static enum callchain_end end_of(const struct unwinder *u, const struct unwind_rule *last)
{
	const uint64_t fp = u->registers[u->arch->fp];
	const bool is_lost = last->kind == RULE_GUESS && fp != 0;

	if (u->overran && (!is_lost || fp - u->stack_address < USUAL_STACK_SIZE))
		return CALLCHAIN_CUT_BY_COPY;
	return is_lost ? CALLCHAIN_CUT_BY_RULES : CALLCHAIN_WHOLE;
}

/* As in perf, a caller's address is that of the last byte of its call. */
static void add_unwound(struct walk *w)
{
	struct unwinder u = { .arch = w->locations->rules.arch, .stack = w->sample->stack };
	const struct unwind_rule *rule;
	bool is_return = false;

	if (!load_registers(&u, w->sample)) {
		w->chain->end = CALLCHAIN_CUT_BY_RULES;
		return;
	}
	u.address_mask = address_mask(w, u.arch);
	u.stack_address = u.registers[u.arch->sp];
	do {
		const uint64_t pc = u.registers[u.arch->pc];

		rule = locations_rule(w->locations, add(w, w->user_maps, pc - is_return, false));
		/* A signal handler returns to the very start of its trampoline. */
		if (rule->kind == RULE_SIGNAL && is_return) {
			w->chain->depth--;
			add(w, w->user_maps, pc, false);
		}
		is_return = rule->kind != RULE_SIGNAL;
	} while (w->chain->depth < MAX_CALLCHAIN &&
		 unwind_step(&u, rule, w->locations->rules.expressions.items) &&
		 (rule->kind != RULE_GUESS || maps_find(w->user_maps, u.registers[u.arch->pc])));
	w->chain->end = end_of(&u, rule);
}

static const struct maps *maps_of_mode(const struct walk *w)
{
	return maps_of(w, w->sample->cpumode == PERF_RECORD_MISC_USER,
		       w->sample->cpumode == PERF_RECORD_MISC_KERNEL);
}

static bool is_in_kernel(const struct walk *w, uint32_t location)
{
	const struct locations *l = w->locations;

	return dict_frame(l->dict, l->list.items[location].frame)->flags & FRAME_KERNEL;
}

/*
 * An exact sample has the address that caused it, but its stack was taken some instructions later,
 * at the interrupt. By then the thread may have entered the kernel, made a call, or returned.
 */
static void put_exact_leaf(struct walk *w)
{
	uint32_t *stack = w->chain->locations;
	const uint32_t leaf = locations_find(w->locations, maps_of_mode(w), w->sample->ip, false);
	uint32_t replaced = 0;

	while (replaced < w->chain->depth && is_in_kernel(w, stack[replaced]) &&
	       !is_in_kernel(w, leaf))
		replaced++;
	for (uint32_t i = replaced; i < w->chain->depth && i <= replaced + 1; i++) {
		if (locations_share_function(w->locations, leaf, stack[i])) {
			replaced = i + 1;
			break;
		}
	}
	if (replaced == 0 && w->chain->depth == MAX_CALLCHAIN)
		w->chain->depth--;
	memmove(stack + 1, stack + replaced, (w->chain->depth - replaced) * sizeof *stack);
	w->chain->depth += 1 - replaced;
	stack[0] = leaf;
}

int callchain_resolve(struct callchain *chain, const struct perf_sample *sample,
		      struct locations *locations, struct error *err)
{
	const struct perf_event_attr *attr = &sample->event->attr;
	struct walk w = { chain, sample, locations,
			  &machine_task(locations->machine, sample->pid)->maps };

	locations->time = sample->time;
	chain->depth = 0;
	chain->end = CALLCHAIN_WHOLE;
	add_listed(&w);
	if (sample->stack.len && sample->registers.len) {
		if (!locations->rules.arch)
			return error_set(
				err, "DWARF stacks are unwound for x86-64 and AArch64 only; use "
				     "'perf script -i FILE | parse-perf'");
		add_unwound(&w);
	}
	if (attr->sample_type & PERF_SAMPLE_IP && chain->depth == 0)
		add(&w, maps_of_mode(&w), sample->ip, false);
	else if (attr->sample_type & PERF_SAMPLE_IP && attr->precise_ip && sample->ip)
		put_exact_leaf(&w);
	return 0;
}
