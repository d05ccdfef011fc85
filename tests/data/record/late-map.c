/* Runs generated code for a tenth of a second, and names it only as it exits, as Java does. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int main(void)
{
	/* x86-64: mov $0x100000, %ecx; 1: dec %ecx; jnz 1b; ret */
	static const char loop[] = "\xb9\0\0\x10\0\xff\xc9\x75\xfc\xc3";
	void *code = mmap(NULL, sizeof loop, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	volatile char deep_stack[32 << 10]; /* makes each sample large */
	void (*function)(void);
	char path[64];

	if (code == MAP_FAILED)
		return 1;
	memcpy(code, loop, sizeof loop);
	memcpy(&function, &code, sizeof code);
	for (size_t i = 0; i < sizeof deep_stack; i++)
		deep_stack[i] = 0;
	while (clock() < CLOCKS_PER_SEC / 10)
		function();
	snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());

	FILE *map = fopen(path, "w");

	return !map || fprintf(map, "%lx %zx generated\n", (unsigned long)code, sizeof loop) < 0 ||
	       fclose(map) != 0;
}
