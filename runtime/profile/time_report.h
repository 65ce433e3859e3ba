/* NV_ACC_TIME: a tree of times on standard error, by function and region. */
#ifndef GANGWAY_PROFILE_TIME_REPORT_H
#define GANGWAY_PROFILE_TIME_REPORT_H

void print_time_report(void);

#endif
