/* Enters the runtime's events in the ledger, for gwprof and NV_ACC_TIME. It starts by itself in a
 * process that gwprof runs. */
#ifndef GANGWAY_PROFILE_RECORDER_H
#define GANGWAY_PROFILE_RECORDER_H

/* Starts it if need be, and has it print the report of NV_ACC_TIME when the program ends. */
void recorder_report_at_end(void);

#endif
