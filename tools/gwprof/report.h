/* What gwprof says about a profile, in a form that suits both the terminal and the page. */
#ifndef GANGWAY_GWPROF_REPORT_H
#define GANGWAY_GWPROF_REPORT_H

#include "gwprof/profile.h"

/* The first line has the headings. The first `number_columns` are aligned on the right. */
typedef struct {
    const char *title;
    size_t number_columns;
    LIST(StringList) lines;
} Table;

typedef struct {
    StringList summary;
    LIST(Table) tables; /* none is empty */
    StringList advice;  /* the one that can gain most first */
} Report;

Report make_report(const Profile *profile);

/* advice.c */
StringList make_advice(const Profile *profile);

/* The mean over the processes of how long they ran. */
double mean_length(const Profile *profile);

/* terminal.c; `line_limit` is for each table. */
void print_report(FILE *stream, const Report *report, size_t line_limit);

/* page.c */
void write_page(FILE *stream, const Profile *profile, const Report *report);

#endif
