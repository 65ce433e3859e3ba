/* The analysis view: the text that libclang reads. It has the user's tokens as the host compiler
 * expanded them, an #include line for each system header, and a marker for each directive:
 *
 *     if (0) { (void)(operand); ... } else STATEMENT
 *
 * The marker binds exactly the next statement, and makes libclang type the clauses' expressions. */
#ifndef GANGWAY_FRONT_C_VIEW_H
#define GANGWAY_FRONT_C_VIEW_H

#include "front/c/site.h"

/* From this offset in the view on, the text is a copy of the source's. */
typedef struct {
    size_t view_offset, source_offset;
} Anchor;

typedef struct {
    GString *text;
    LIST(Anchor) anchors;
} View;

/* Also records where each site's marker is. */
View make_view(const Source *source, SiteList sites, bool is_cplusplus);

size_t view_to_source(const View *view, size_t offset);

#endif
