#include "symbols/dwarf/unwind.h"

#include "base/bytes.h"

#include <dwarf.h>

enum {
	MAX_OPERANDS = 16,
};

const struct architecture architecture_x86_64 = {
	.machine = EM_X86_64,
	.fp = X86_FP,
	.sp = X86_SP,
	.pc = X86_PC,
	.preserved = 1 << 3 | 1 << X86_FP | 0xf << 12,
};

const struct architecture architecture_aarch64 = {
	.machine = EM_AARCH64,
	.fp = ARM_FP,
	.sp = ARM_SP,
	.pc = ARM_PC,
	.preserved = UINT64_C(0x7ff) << 19,
};

static bool read_stack(struct unwinder *u, uint64_t address, uint64_t *value)
{
	const uint64_t at = address - u->stack_address;

	if (at >= u->stack.len || u->stack.len - at < sizeof *value) {
		u->overran = address >= u->stack_address;
		return false;
	}
	*value = load_u64(u->stack.ptr + at);
	return true;
}

/* For an operation that only pushes a value. */
static bool get_operand(const struct unwinder *u, const Dwarf_Op *op, uint64_t *value)
{
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		*value = op->atom - (unsigned)DW_OP_lit0;
	else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		*value = u->registers[op->atom - DW_OP_breg0] + op->number;
	else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		*value = op->number;
	else if (op->atom == DW_OP_bregx && op->number < REGISTER_CFA)
		*value = u->registers[op->number] + op->number2;
	else if (op->atom == DW_OP_call_frame_cfa)
		*value = u->registers[REGISTER_CFA];
	else
		return false;
	return true;
}

/* The operations that linkers, compilers and hand-written assembly use in unwind tables. */
static bool apply_binary(unsigned operation, uint64_t *left, uint64_t right)
{
	switch (operation) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_shl:
		*left = right < 64 ? *left << right : 0;
		return true;
	case DW_OP_ge:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	default:
		return operation == DW_OP_drop;
	}
}

static bool evaluate(struct unwinder *u, struct expression expression, uint64_t *value)
{
	uint64_t operands[MAX_OPERANDS + 1] = { 0 }, *top = operands;
	bool is_valid = true;

	for (size_t i = 0; i < expression.count && is_valid; i++) {
		const Dwarf_Op *op = &expression.ops[i];

		if (top < operands + MAX_OPERANDS && get_operand(u, op, top + 1)) {
			top++;
		} else if (op->atom == DW_OP_deref) {
			is_valid = read_stack(u, *top, top);
		} else if (op->atom == DW_OP_plus_uconst) {
			*top += op->number;
		} else {
			is_valid = top > operands && apply_binary(op->atom, top - 1, *top);
			top -= is_valid;
		}
	}
	*value = *top;
	return is_valid;
}

static inline bool recover(struct unwinder *u, const struct register_rule *rule,
			   const struct expression *expressions, uint64_t *value)
{
	uint64_t result = u->registers[rule->base] + (uint64_t)rule->offset;

	if (rule->is_expression && !evaluate(u, expressions[rule->offset], &result))
		return false;
	if (rule->in_memory)
		return read_stack(u, result, value);
	*value = result;
	return true;
}

/*
 * A register that cannot be read keeps its value. That is right in an epilogue, where the rule
 * still points at a slot that has been popped, and so is not in the copy.
 */
static bool recover_registers(struct unwinder *u, const struct unwind_rule *rule,
			      const struct expression *expressions)
{
	uint64_t values[REGISTER_COUNT];

	for (size_t i = 0; i < rule->count; i++) {
		const struct register_rule *r = &rule->registers[i];

		values[i] = u->registers[r->target];
		if (!recover(u, r, expressions, &values[i]) && r->target == rule->return_register)
			return false;
	}
	u->registers[u->arch->sp] = u->registers[REGISTER_CFA];
	for (size_t i = 0; i < rule->count; i++)
		u->registers[rule->registers[i].target] = values[i];
	return true;
}

/* The usual case needs only one check of bounds. False if this is another case. */
static bool pop_registers(struct unwinder *u, const struct unwind_rule *rule)
{
	const uint64_t cfa = u->registers[REGISTER_CFA], at = cfa - u->stack_address;

	if (rule->pushed_size == 0 || at < rule->pushed_size || at > u->stack.len)
		return false;
	u->registers[u->arch->sp] = cfa;
	for (const struct register_rule *r = rule->registers, *end = r + rule->count; r < end; r++)
		u->registers[r->target] = load_u64(u->stack.ptr + at + r->offset);
	return true;
}

/*
 * On AArch64 a frame pointer does not tell where its frame ends, so a step by one loses the stack
 * pointer. The caller's own frame pointer, and where its rule says that was saved, make up for it.
 */
static bool find_cfa(struct unwinder *u, const struct unwind_rule *rule,
		     const struct expression *expressions)
{
	for (size_t i = 0; u->sp_is_unsure && i < rule->count; i++) {
		const struct register_rule *r = &rule->registers[i];

		if (r->target == ARM_FP && r->base == REGISTER_CFA && rule->kind == RULE_CALL) {
			u->registers[REGISTER_CFA] = u->registers[ARM_FP] - (uint64_t)r->offset;
			return true;
		}
	}
	return recover(u, &rule->cfa, expressions, &u->registers[REGISTER_CFA]);
}

bool unwind_step(struct unwinder *u, const struct unwind_rule *rule,
		 const struct expression *expressions)
{
	uint64_t *sp = &u->registers[u->arch->sp], *pc = &u->registers[u->arch->pc];
	const uint64_t old_sp = *sp, old_pc = *pc;

	u->overran = false;
	if (rule->kind == RULE_OUTERMOST || !find_cfa(u, rule, expressions) ||
	    (!pop_registers(u, rule) && !recover_registers(u, rule, expressions)))
		return false;
	u->overran = false;
	u->sp_is_unsure = rule->kind == RULE_GUESS && u->arch->machine == EM_AARCH64;
	*pc = u->registers[rule->return_register] & u->address_mask;
	return *pc != 0 && (*sp > old_sp || (*sp == old_sp && *pc != old_pc));
}

bool unwind_rule_keeps_return_address(const struct unwind_rule *rule)
{
	for (size_t i = 0; i < rule->count; i++)
		if (rule->registers[i].target == rule->return_register)
			return false;
	return rule->kind == RULE_CALL;
}
