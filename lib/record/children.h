/* Ends all descendants of a process that adopts orphans (PR_SET_CHILD_SUBREAPER). */
#ifndef RECORD_CHILDREN_H
#define RECORD_CHILDREN_H

/* Sends SIGTERM and, to what remains a second later, SIGKILL. Returns once all have been reaped. */
void children_end_all(void);

#endif
