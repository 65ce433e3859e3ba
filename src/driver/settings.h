/* The values of -acc=, -stdpar=, -gpu=, -ta=, -Minfo= and -Ktrap=. Each function reports what it
 * does not know. */
#ifndef GANGWAY_DRIVER_SETTINGS_H
#define GANGWAY_DRIVER_SETTINGS_H

#include "driver/options.h"

/* `value` is what follows the option's name; it is empty if nothing does. */
typedef void OptionHandler(Options *options, const char *value);

OptionHandler apply_acc_settings, apply_gpu_settings, apply_ta_settings, apply_info_settings;
OptionHandler apply_stdpar_settings, apply_trap_settings;

#endif
