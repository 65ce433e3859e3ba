/* The NVIDIA cards of this machine. */
#ifndef GANGWAY_DRIVER_CARDS_H
#define GANGWAY_DRIVER_CARDS_H

#include "support/memory.h"

typedef struct {
    char name[96];
    uint32_t architecture; /* 90 for cc90 */
    uint64_t memory;       /* bytes; 0 if unknown */
} Card;

typedef struct {
    int cuda_version; /* the newest that the driver runs, as 12040 for 12.4; 0 with no driver */
    LIST(Card) cards;
} Cards;

Cards find_cards(void);

#endif
