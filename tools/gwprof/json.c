/* Jansson takes only valid UTF-8 and finite numbers, and tells whole numbers from others. */
#include "gwprof/json.h"

#include <glib.h>
#include <math.h>

enum { SIGNIFICANT_DIGITS = 15 };

json_t *text_value(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text != NULL ? text : "", -1);
    return json_string(valid);
}

void set_text(json_t *object, const char *name, const char *text) {
    json_object_set_new(object, name, text_value(text));
}

void set_number(json_t *object, const char *name, double number) {
    json_t *value = json_null();
    if (fabs(number) < 0x1p63 && number == trunc(number))
        value = json_integer((json_int_t)number);
    else if (isfinite(number))
        value = json_real(number);
    json_object_set_new(object, name, value);
}

json_t *set_array(json_t *object, const char *name) {
    json_object_set_new(object, name, json_array());
    return json_object_get(object, name);
}

json_t *set_object(json_t *object, const char *name) {
    json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

char *take_json_text(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    json_decref(value);
    return text;
}
