/* Room for the events that have begun on the calling thread. It is not in thread-local storage,
 * because a library that dlopen loads gets only about a kilobyte of the fast kind. */
#ifndef GANGWAY_PROFILE_FRAMES_H
#define GANGWAY_PROFILE_FRAMES_H

typedef enum { FRAMES_OF_RECORDER, FRAMES_OF_TOOLS, FRAME_OWNER_COUNT } FrameOwner;

enum { FRAME_ROOM = 2048 };

/* FRAME_ROOM bytes that last as long as the thread. A signal handler may call this. */
void *thread_frames(FrameOwner owner);

#endif
