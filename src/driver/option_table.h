/* A row in the tables of options. options.c has the rows for OpenACC and gcc, and vendor_options.c
 * those for the rest of NVIDIA's command line. */
#ifndef GANGWAY_DRIVER_OPTION_TABLE_H
#define GANGWAY_DRIVER_OPTION_TABLE_H

#include "driver/settings.h"

typedef enum {
    EXACT,
    PREFIX,   /* anything may follow in the same word */
    EQUALS,   /* alone, or with =VALUE */
    SEPARATE, /* its value follows in the same word, or else is the next */
    NEXT,     /* its value is the next word */
} Form;

typedef struct {
    const char *name;
    Form form;
    Role role; /* with none, gcc never sees the option */
    OptionHandler *handle;
    const char *means;   /* other options, parted by spaces, that it stands for */
    const char *refusal; /* what is not supported */
    const char *note;    /* why it has no effect */
    const char *usage, *help;
} Option;

#define HANDLER(name, statement)                                                                   \
    static void name(Options *options, const char *value) {                                        \
        (void)value;                                                                               \
        statement;                                                                                 \
    }

/* It ends with a null name. */
extern const Option vendor_options[];

/* Takes more words, as if they stood at this place on the line. */
void parse_words(Options *options, StringList words);

#endif
