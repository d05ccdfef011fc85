#include "proto/protobuf.h"

enum {
	TYPE_BITS = 3,
};

bool protobuf_next(struct cursor *c, struct protobuf_field *field)
{
	if (!wire_more(c))
		return false;

	const uint64_t tag = wire_get_varint(c);
	const char *start = c->at;

	field->number = tag >> TYPE_BITS;
	field->type = (enum protobuf_type)(tag & ((1 << TYPE_BITS) - 1));
	field->value = field->type == PROTOBUF_VARINT ? wire_get_varint(c) : 0;
	field->bytes = span_between(start, c->at);
	if (field->type == PROTOBUF_BYTES)
		field->bytes = wire_get_string(c);
	else if (field->type == PROTOBUF_FIXED64)
		field->bytes = wire_get_bytes(c, sizeof(uint64_t));
	else if (field->type == PROTOBUF_FIXED32)
		field->bytes = wire_get_bytes(c, sizeof(uint32_t));
	else if (field->type != PROTOBUF_VARINT)
		wire_fail(c);
	if (field->number == 0)
		wire_fail(c);
	return !c->bad;
}

bool protobuf_get_numbers(struct span message, uint64_t *values, size_t count)
{
	struct cursor c = wire_cursor(message);

	memset(values, 0, count * sizeof *values);
	for (struct protobuf_field field; protobuf_next(&c, &field);)
		if (field.number < count)
			values[field.number] = field.value;
	return !c.bad;
}

void protobuf_put_number(struct buffer *out, unsigned field, uint64_t value)
{
	wire_put_varint(out, field << TYPE_BITS | PROTOBUF_VARINT);
	wire_put_varint(out, value);
}

void protobuf_put_bytes(struct buffer *out, unsigned field, struct buffer *bytes)
{
	wire_put_varint(out, field << TYPE_BITS | PROTOBUF_BYTES);
	wire_put_string(out, buffer_span(bytes));
	bytes->len = 0;
}
