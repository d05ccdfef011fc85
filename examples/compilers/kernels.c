/* Loops that compilers treat differently. They are not inlined, so that each has its own row. */
#include <stdint.h>
#include <stdio.h>

enum {
	SIZE = 4099
};

__attribute__((noinline)) static uint32_t fill(uint8_t *values, int size, uint32_t state)
{
	for (int i = 0; i < size; i++) {
		state ^= state << 13;
		state ^= state >> 17;
		state ^= state << 5;
		values[i] = (uint8_t)state;
	}
	return state;
}

__attribute__((noinline)) static void blur(uint8_t *out, const uint8_t *in, int size)
{
	for (int i = 1; i < size - 1; i++)
		out[i] = (uint8_t)((in[i - 1] + 2 * in[i] + in[i + 1]) / 4);
}

__attribute__((noinline)) static uint32_t checksum(const uint8_t *values, int size)
{
	uint32_t sum = 0;

	for (int i = 0; i < size; i++)
		sum = sum * 31 + values[i];
	return sum;
}

int main(void)
{
	static uint8_t noise[SIZE];
	static uint8_t smooth[SIZE];
	uint32_t state = 1;
	uint32_t sum = 0;

	for (int round = 0; round < 20000; round++) {
		state = fill(noise, SIZE, state);
		blur(smooth, noise, SIZE);
		sum += checksum(smooth, SIZE);
	}
	printf("%u\n", sum);
	return 0;
}
