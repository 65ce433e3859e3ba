/* Limits on any statement of a file that a front end reads, host code included. Parsers and passes
 * recurse, and the stack that the driver gives them is sized for these. */
#ifndef GANGWAY_SUPPORT_LIMITS_H
#define GANGWAY_SUPPORT_LIMITS_H

enum {
    BRACKET_LIMIT = 1024,
    OPERATOR_LIMIT = 20000, /* in one expression */
    CHAIN_LIMIT = 5000,     /* statements of C that govern one another without braces */
};

#endif
