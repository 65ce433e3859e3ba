/* Options that no table has. They are gcc's to take, unless gcc does not know them either. */
#ifndef GANGWAY_DRIVER_UNKNOWN_OPTIONS_H
#define GANGWAY_DRIVER_UNKNOWN_OPTIONS_H

#include "driver/options.h"

/* Refuses each of the `unlisted` words that looks like one of the `known` names, or like another of
 * NVIDIA's options, and that gcc would refuse. Under -noswitcherror, removes all that gcc would. */
void judge_unlisted_options(Options *options, StringList unlisted, StringList known);

#endif
