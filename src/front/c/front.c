/* The steps of the C and C++ front end, in order. */
#include "front/c/state.h"

enum { PROBING_ROUNDS = 8 };

const char *const c_preprocessor_options[] = {"-fopenacc", "-dD", "-dI", NULL};

/* Members that no expression names are reached by probes, which need another parse. */
static bool parse_with_instantiations(CFront *front, CursorList *instantiations) {
    for (int round = 0; round < PROBING_ROUNDS; round++) {
        if (!parse_view(front))
            return false;
        const size_t length = front->view.text->len;
        *instantiations = find_instantiations(front, round + 1 < PROBING_ROUNDS);
        if (front->view.text->len == length)
            break;
    }
    return true;
}

/* Forgets all that was lowered. */
static void start_afresh(CFront *front) {
    *front = (CFront){.unit = front->unit,
                      .options = front->options,
                      .source = front->source,
                      .sites = front->sites,
                      .view = front->view,
                      .probes = front->probes,
                      .objects = new_cursor_map(),
                      .records = new_cursor_map(),
                      .fields = new_cursor_map(),
                      .statics = new_cursor_map(),
                      .routines = new_cursor_map(),
                      .closures = new_cursor_map(),
                      .procedures = new_cursor_map(),
                      .routine_sites = g_hash_table_new(g_str_hash, g_str_equal),
                      .wrapped_lambdas = g_hash_table_new(NULL, NULL)};
}

/* Returns whether it left questions for libclang; the unit and the sites are then as they were. */
static bool lower_once(CFront *front, bool may_ask) {
    const IrUnit unit = *front->unit;
    LIST(Site) sites = {0};
    FOR_EACH (site, front->sites)
        LIST_APPEND(&sites, **site);
    start_afresh(front);
    front->may_ask = may_ask;
    CursorList instantiations = {0};
    if (!parse_with_instantiations(front, &instantiations))
        return false;
    match_routine_sites(front);
    read_host_code(front, instantiations);
    dispose_parse(front);
    if (front->view.text->len == front->parsed_length)
        return false;
    *front->unit = unit;
    for (size_t index = 0; index < sites.count; index++)
        *front->sites.items[index] = sites.items[index];
    return true;
}

CFront *read_c_unit(IrUnit *unit, const char *text, size_t length, const CFrontOptions *options) {
    CFront *front = NEW(CFront);
    text = expand_directives(text, &length, options);
    *front = (CFront){.unit = unit,
                      .options = *options,
                      .source = scan_source(text, length),
                      .probes = g_hash_table_new(g_str_hash, g_str_equal)};
    if (!is_within_limits(&front->source))
        return NULL;
    front->sites = find_sites(&front->source, options);
    front->view = make_view(&front->source, front->sites, options->is_cplusplus);
    for (int round = 1; lower_once(front, round < PROBING_ROUNDS);)
        round++;
    return front;
}
