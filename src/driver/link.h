/* The link step. It works from what the inputs hold, with or without -acc on its line. */
#ifndef GANGWAY_DRIVER_LINK_H
#define GANGWAY_DRIVER_LINK_H

#include "driver/options.h"

/* Each source among the arguments has its object by now. */
bool link_output(const Options *options);

#endif
