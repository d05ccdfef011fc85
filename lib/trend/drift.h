/* Tells the machine's speed in each repeat, its drift, apart from the changes of the program. */
#ifndef TREND_DRIFT_H
#define TREND_DRIFT_H

#include "trend/history.h"

/* Sets the history's drift and shifts, and tells its detector what noise is left. */
void history_find_drift(struct history *h, double threshold);

#endif
