/* Puts the runtime's events into the specification's terms, for tools' callbacks. */
#ifndef GANGWAY_PROFILE_TOOL_EVENTS_H
#define GANGWAY_PROFILE_TOOL_EVENTS_H

/* Starts listening; it may be called at any time, and again. */
void tool_events_start(void);

#endif
