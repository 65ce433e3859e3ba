/* The texts that printf and its kin read, and the variables that scanf and its kin fill. */
#include "check/library/hooks.h"

#include <printf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { ARGUMENT_LIMIT = 32 };

/* A text with a precision need not end with a zero, so a format that has any is passed over. */
static bool prints_whole_texts(const char *format) {
    bool has_text = false;
    for (const char *at = strchr(format, '%'); at && at[1]; at = strchr(at + 1, '%')) {
        const size_t length = strspn(++at, "-+ #0123456789.*");
        if (at[length] == 's' && memchr(at, '.', length))
            return false;
        has_text |= at[length] == 's';
    }
    return has_text;
}

static void watch_printed(Address code, const char *format, va_list given) {
    int types[ARGUMENT_LIMIT];
    const size_t count =
        prints_whole_texts(format) ? parse_printf_format(format, ARGUMENT_LIMIT, types) : 0;
    va_list arguments;
    va_copy(arguments, given);
    for (size_t i = 0; i < smaller_size(count, ARGUMENT_LIMIT); i++) {
        if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
            (void)va_arg(arguments, long double);
        } else if (types[i] == PA_DOUBLE) {
            (void)va_arg(arguments, double);
        } else {
            const char *text = va_arg(arguments, const char *);
            if (types[i] == PA_STRING && text)
                watch_range(code, text, strlen(text) + 1, HOST_LOADS);
        }
    }
    va_end(arguments);
}

/* The bytes that a conversion stored. `at` follows its percent sign. */
static size_t scanned_size(const char *at, const void *target) {
    char *rest = NULL;
    const size_t width = strtoul(at, &rest, 10);
    const size_t modifiers = strspn(rest, "hljztLq");
    const char letter = rest[modifiers];
    const size_t halves = strspn(rest, "h");
    if (letter == 's' || letter == '[')
        return strlen(target) + 1;
    if (letter == 'c')
        return width ? width : 1;
    if (*rest == 'L' && strchr("aefgAEFG", letter))
        return sizeof(long double);
    return halves ? sizeof(int) >> halves : modifiers || letter == 'p' ? sizeof(long) : sizeof(int);
}

/* It stops at what it does not follow: numbered arguments, allocation, and %n. */
static void watch_scanned(Address code, const char *format, va_list arguments, int count) {
    for (const char *at = strchr(format, '%'); count > 0 && at; at = strchr(at + 1, '%')) {
        at++;
        if (*at == '%' || *at == '*')
            continue;
        const char letter = at[strspn(at, "0123456789hljztLq")];
        if (strchr("$mn", letter))
            return;
        const void *target = va_arg(arguments, const void *);
        watch_range(code, target, scanned_size(at, target), HOST_STORES);
        count = letter == '[' ? 0 : count - 1;
    }
}

int __vfprintf_chk(FILE *stream, int flag, const char *format, va_list arguments);

/* `call` passes on `format` and `arguments`. */
#define PRINTS(symbol, call, ...)                                                                  \
    EXPORTED int interposed_##symbol(__VA_ARGS__, ...) __asm__(#symbol);                           \
    int interposed_##symbol(__VA_ARGS__, ...) {                                                    \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        watch_printed(CALLER, format, arguments);                                                  \
        const int result = call;                                                                   \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

#define SCANS(symbol, call, ...)                                                                   \
    EXPORTED int interposed_##symbol(__VA_ARGS__, ...) __asm__(#symbol);                           \
    int interposed_##symbol(__VA_ARGS__, ...) {                                                    \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        const int result = call;                                                                   \
        va_end(arguments);                                                                         \
        va_start(arguments, format);                                                               \
        watch_scanned(CALLER, format, arguments, result);                                          \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

PRINTS(printf, vfprintf(stdout, format, arguments), const char *format)
PRINTS(fprintf, vfprintf(stream, format, arguments), FILE *stream, const char *format)
PRINTS(__printf_chk, __vfprintf_chk(stdout, flag, format, arguments), int flag, const char *format)
PRINTS(__fprintf_chk, __vfprintf_chk(stream, flag, format, arguments), FILE *stream, int flag,
       const char *format)

/* NOLINTBEGIN(cert-err34-c): the program chose these */
SCANS(__isoc99_scanf, vfscanf(stdin, format, arguments), const char *format)
SCANS(__isoc99_fscanf, vfscanf(stream, format, arguments), FILE *stream, const char *format)
SCANS(__isoc99_sscanf, vsscanf(text, format, arguments), const char *text, const char *format)
/* NOLINTEND(cert-err34-c) */
