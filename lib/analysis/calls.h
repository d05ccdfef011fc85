/*
 * Estimates calls from samples. The few instructions at a function's entry, in its PLT stub and
 * just after its return run once per call however long the call takes, so the samples that land
 * there are in proportion to calls. profpipe-statistics(7) has the method and its measured error.
 */
#ifndef ANALYSIS_CALLS_H
#define ANALYSIS_CALLS_H

#include "analysis/stacks.h"
#include "analysis/statistics.h"

/* Charges the evidence to rows, and returns the method that the recording allowed. */
enum call_method calls_estimate(const struct stack_weights *weights, struct ledger *ledger,
				size_t measure);

/* The 95% interval of the share of a row that has `weight` of all rows' `total`. */
struct interval calls_interval(double weight, double total, enum call_method method, key_set keys);

const char *calls_method_name(enum call_method method);

#endif
