/* Formats small packets and takes their checksums: calls of like length into two libraries. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	char packet[64] = { 0 };
	unsigned long sum = 0;

	for (long i = 0; i < rounds * 50000; i++) {
		if (snprintf(packet, sizeof packet, "packet %lx", sum) < 0)
			return 1;
		sum = crc32(sum, (const Bytef *)packet, sizeof packet);
		sum ^= adler32(1, (const Bytef *)packet, sizeof packet);
	}
	printf("%lx\n", sum);
	return 0;
}
