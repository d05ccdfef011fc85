#include "base/scan.h"

#include <stdint.h>

#if defined(__x86_64__) && !defined(PROFPIPE_PORTABLE)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

enum {
	STRIDE = 64,
};

AVX2 static inline __m256i load(const char *at)
{
	return _mm256_loadu_si256((const __m256i_u *)at);
}

/* A bit for each of STRIDE bytes that equals its counterpart in the two halves. */
AVX2 static inline uint64_t equal_bits(const char *at, __m256i low, __m256i high)
{
	const uint64_t first = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at), low));
	const uint64_t second =
		(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at + STRIDE / 2), high));

	return first | second << 32;
}

AVX2 static bool tabbed_lines_avx2(struct span text, struct line_run *run)
{
	const __m256i newline = _mm256_set1_epi8('\n'), tab = _mm256_set1_epi8('\t');
	size_t at = 0, lines = 0;

	for (; at + STRIDE < text.len; at += STRIDE) {
		const uint64_t ends = equal_bits(text.ptr + at, newline, newline);
		const uint64_t last = ends & ~equal_bits(text.ptr + at + 1, tab, tab);

		if (last) {
			run->size = at + (size_t)__builtin_ctzll(last) + 1;
			run->lines =
				lines + (size_t)__builtin_popcountll(ends & (last ^ (last - 1)));
			return true;
		}
		lines += (size_t)__builtin_popcountll(ends);
	}
	return false;
}

AVX2 static size_t common_suffix_avx2(const char *a_end, const char *b_end, size_t most)
{
	size_t n = 0;

	for (; n + STRIDE <= most; n += STRIDE) {
		const char *b = b_end - n - STRIDE;
		const uint64_t differ =
			~equal_bits(a_end - n - STRIDE, load(b), load(b + STRIDE / 2));

		if (differ)
			return n + (size_t)__builtin_clzll(differ);
	}
	return n;
}

/* False if the run does not end within reach of a whole vector. */
static bool tabbed_lines_vector(struct span text, struct line_run *run)
{
	return __builtin_cpu_supports("avx2") && tabbed_lines_avx2(text, run);
}

/* At most the true length. */
static size_t common_suffix_vector(const char *a_end, const char *b_end, size_t most)
{
	return __builtin_cpu_supports("avx2") ? common_suffix_avx2(a_end, b_end, most) : 0;
}
#else
#define tabbed_lines_vector(text, run) false
#define common_suffix_vector(a_end, b_end, most) 0
#endif

struct line_run scan_tabbed_lines(struct span text)
{
	struct line_run run = { 0, 0 };
	const char *end;

	if (tabbed_lines_vector(text, &run))
		return run;
	while ((end = memchr(text.ptr + run.size, '\n', text.len - run.size)) != NULL) {
		run.size = (size_t)(end + 1 - text.ptr);
		run.lines++;
		if (run.size == text.len || end[1] != '\t')
			break;
	}
	return run;
}

size_t scan_common_suffix(struct span a, struct span b)
{
	const char *a_end = span_end(a), *b_end = span_end(b);
	const size_t most = a.len < b.len ? a.len : b.len, word = sizeof(uint64_t);
	size_t n = common_suffix_vector(a_end, b_end, most);

	while (n + word <= most && memcmp(a_end - n - word, b_end - n - word, word) == 0)
		n += word;
	while (n < most && *(a_end - n - 1) == *(b_end - n - 1))
		n++;
	return n;
}
