#include "table/runtime.h"

#include "alloc/alloc.h"

/* The lists are for span_is_listed. Symbols matter where a runtime is linked statically. */
static const struct {
	const char *name, *modules, *symbols;
} runtimes[] = {
	[RUNTIME_OPENMP] = { "[OpenMP runtime]",
			     "libgomp* libomp.* libomp5* libiomp* libnvomp* libcraymp*",
			     "gomp_* GOMP_* __kmp*" },
	[RUNTIME_MPI] = { "[MPI runtime]",
			  "libmpi.* libmpi_* libmpich* libmpifort* libmpicxx* libopen-pal* "
			  "libopen-rte* "
			  "libpmix* libpmi.* "
			  "libmca_* mca_* libucp.* libucs.* libuct.* libuct_* libfabric.* "
			  "libpsm2.* "
			  "libpsm_*",
			  "MPI_* PMPI_* MPID_* MPIDI_* MPIDU_* MPIR_* ompi_* opal_progress* "
			  "opal_timer_* "
			  "opal_convertor_* opal_datatype_* opal_generic_simple_* opal_free_list_* "
			  "opal_libevent*" },
};

#define SYSTEM_MODULES                                                                             \
	"libc.* libc-* libpthread* librt.* librt-* libevent.* libevent-* libevent_* ld-* [vdso]* " \
	"[kernel*"

static enum runtime runtime_of(const struct names *names, struct location at)
{
	const struct span module = span_basename(names_get(names, at.module));

	for (enum runtime i = RUNTIME_OPENMP; i <= RUNTIME_MPI; i++)
		if (span_is_listed(module, runtimes[i].modules) ||
		    span_is_listed(names_get(names, at.symbol), runtimes[i].symbols))
			return i;
	return at.flags & FRAME_KERNEL || span_is_listed(module, SYSTEM_MODULES) ? RUNTIME_OF_CALLER
										 : NO_RUNTIME;
}

enum runtime runtime_of_path(runtime_cache *cache, const struct aggregate *agg, uint32_t path)
{
	for (size_t i = cache->count; i < SET_COUNT(agg->locations); i++)
		ARRAY_PUSH(*cache, runtime_of(&agg->names, agg->locations.items[i]));
	for (; path; path = aggregate_parent(agg, path))
		if (cache->items[tree_get(&agg->paths, path).frame] != RUNTIME_OF_CALLER)
			return cache->items[tree_get(&agg->paths, path).frame];
	return NO_RUNTIME;
}

struct span runtime_name(enum runtime runtime)
{
	return span_of(runtimes[runtime].name);
}

bool runtime_is_named(struct span name)
{
	return span_is(name, runtimes[RUNTIME_OPENMP].name) ||
	       span_is(name, runtimes[RUNTIME_MPI].name);
}
