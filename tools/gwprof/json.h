/* Building and printing JSON, with Jansson. */
#ifndef GANGWAY_GWPROF_JSON_H
#define GANGWAY_GWPROF_JSON_H

#include <jansson.h>

json_t *text_value(const char *text);

void set_text(json_t *object, const char *name, const char *text);
void set_number(json_t *object, const char *name, double number);

/* These give the new member, which the object owns. */
json_t *set_array(json_t *object, const char *name);
json_t *set_object(json_t *object, const char *name);

/* One line, which the caller frees. The value is released. */
char *take_json_text(json_t *value);

#endif
