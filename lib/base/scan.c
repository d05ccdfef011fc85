#include "base/scan.h"

#include <stdint.h>

#if defined(__x86_64__) && !defined(PROFPIPE_PORTABLE)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt"), flatten))
#define AVX512 __attribute__((target("avx512bw,popcnt"), flatten))
#define TEMPLATE __attribute__((always_inline)) static inline

enum {
	STRIDE = 64,
};

/* A bit for each of STRIDE bytes that are equal in a and b. */
typedef uint64_t comparer(const char *a, const char *b);

AVX2 static inline uint64_t compare_avx2(const char *a, const char *b)
{
	uint64_t bits = 0;

#pragma GCC unroll 2
	for (size_t at = 0; at < STRIDE; at += sizeof(__m256i)) {
		const __m256i equal =
			_mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i_u *)(a + at)),
					  _mm256_loadu_si256((const __m256i_u *)(b + at)));

		bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(equal) << at;
	}
	return bits;
}

AVX512 static inline uint64_t compare_avx512(const char *a, const char *b)
{
	return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(a), _mm512_loadu_si512(b));
}

/* False if the run does not end within reach of a whole stride. */
TEMPLATE bool tabbed_lines(comparer *compare, struct span text, struct line_run *run)
{
	char newlines[STRIDE], tabs[STRIDE];
	size_t lines = 0;

	memset(newlines, '\n', STRIDE);
	memset(tabs, '\t', STRIDE);
	for (size_t at = 0; at + STRIDE < text.len; at += STRIDE) {
		const uint64_t ends = compare(text.ptr + at, newlines);
		const uint64_t last = ends & ~compare(text.ptr + at + 1, tabs);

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

/* At most the true length. */
TEMPLATE size_t common_suffix(comparer *compare, const char *a_end, const char *b_end, size_t most)
{
	size_t n = 0;

	for (; n + STRIDE <= most; n += STRIDE) {
		const uint64_t differ = ~compare(a_end - n - STRIDE, b_end - n - STRIDE);

		if (differ)
			return n + (size_t)__builtin_clzll(differ);
	}
	return n;
}

AVX2 static bool tabbed_lines_avx2(struct span text, struct line_run *run)
{
	return tabbed_lines(compare_avx2, text, run);
}

AVX512 static bool tabbed_lines_avx512(struct span text, struct line_run *run)
{
	return tabbed_lines(compare_avx512, text, run);
}

AVX2 static size_t common_suffix_avx2(const char *a_end, const char *b_end, size_t most)
{
	return common_suffix(compare_avx2, a_end, b_end, most);
}

AVX512 static size_t common_suffix_avx512(const char *a_end, const char *b_end, size_t most)
{
	return common_suffix(compare_avx512, a_end, b_end, most);
}

/* VBMI2 marks the processors that wide vectors do not slow down. */
#define BY_PROCESSOR(name, ...)                                                                    \
	(__builtin_cpu_supports("avx512vbmi2") ? name##_avx512(__VA_ARGS__)                        \
	 : __builtin_cpu_supports("avx2")      ? name##_avx2(__VA_ARGS__)                          \
					       : 0)
#else
#define BY_PROCESSOR(name, ...) 0
#endif

struct line_run scan_tabbed_lines(struct span text)
{
	struct line_run run = { 0, 0 };
	const char *end;

	if (BY_PROCESSOR(tabbed_lines, text, &run))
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
	size_t n = BY_PROCESSOR(common_suffix, a_end, b_end, most);

	while (n + word <= most && memcmp(a_end - n - word, b_end - n - word, word) == 0)
		n += word;
	while (n < most && *(a_end - n - 1) == *(b_end - n - 1))
		n++;
	return n;
}
