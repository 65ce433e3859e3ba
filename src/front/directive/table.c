/* The directives and clauses of OpenACC 3.4, with the older spellings that programs still use. */
#include "front/directive/table.h"

#include <strings.h>

/* A name comes before any name that begins it. */
const DirectiveForm directive_forms[DIRECTIVE_KIND_COUNT] = {
    [DIRECTIVE_PARALLEL_LOOP] = {"parallel loop", APPLIES_TO_LOOP, true, IR_PARALLEL},
    [DIRECTIVE_KERNELS_LOOP] = {"kernels loop", APPLIES_TO_LOOP, true, IR_KERNELS},
    [DIRECTIVE_SERIAL_LOOP] = {"serial loop", APPLIES_TO_LOOP, true, IR_SERIAL},
    [DIRECTIVE_PARALLEL] = {"parallel", APPLIES_TO_STATEMENT, true, IR_PARALLEL},
    [DIRECTIVE_KERNELS] = {"kernels", APPLIES_TO_STATEMENT, true, IR_KERNELS},
    [DIRECTIVE_SERIAL] = {"serial", APPLIES_TO_STATEMENT, true, IR_SERIAL},
    [DIRECTIVE_LOOP] = {.name = "loop", .association = APPLIES_TO_LOOP},
    [DIRECTIVE_DATA] = {"data", APPLIES_TO_STATEMENT, true, IR_DATA},
    [DIRECTIVE_ENTER_DATA] = {"enter data", APPLIES_TO_NOTHING, true, IR_ENTER_DATA},
    [DIRECTIVE_EXIT_DATA] = {"exit data", APPLIES_TO_NOTHING, true, IR_EXIT_DATA},
    [DIRECTIVE_HOST_DATA] = {"host_data", APPLIES_TO_STATEMENT, true, IR_HOST_DATA},
    [DIRECTIVE_UPDATE] = {"update", APPLIES_TO_NOTHING, true, IR_UPDATE},
    [DIRECTIVE_WAIT] = {"wait", APPLIES_TO_NOTHING, true, IR_WAIT},
    [DIRECTIVE_INIT] = {"init", APPLIES_TO_NOTHING, true, IR_INIT},
    [DIRECTIVE_SHUTDOWN] = {"shutdown", APPLIES_TO_NOTHING, true, IR_SHUTDOWN},
    [DIRECTIVE_SET] = {"set", APPLIES_TO_NOTHING, true, IR_SET},
    [DIRECTIVE_DECLARE] = {"declare", APPLIES_TO_DECLARATIONS, true, IR_DECLARE},
    [DIRECTIVE_ROUTINE] = {.name = "routine", .association = APPLIES_TO_DECLARATIONS},
    [DIRECTIVE_ATOMIC] = {.name = "atomic", .association = APPLIES_TO_STATEMENT},
    [DIRECTIVE_CACHE] = {.name = "cache", .association = APPLIES_TO_NOTHING},
};

enum {
    ANY_PARALLEL = ON(PARALLEL) | ON(PARALLEL_LOOP),
    ANY_KERNELS = ON(KERNELS) | ON(KERNELS_LOOP),
    ANY_SERIAL = ON(SERIAL) | ON(SERIAL_LOOP),
    COMPUTE = ANY_PARALLEL | ANY_KERNELS | ANY_SERIAL,
    LOOPS = ON(LOOP) | ON(PARALLEL_LOOP) | ON(KERNELS_LOOP) | ON(SERIAL_LOOP),
    STRUCTURED = COMPUTE | ON(DATA),
    SCOPED = STRUCTURED | ON(DECLARE),
    QUEUED = STRUCTURED | ON(ENTER_DATA) | ON(EXIT_DATA) | ON(UPDATE),
    CONTROL = ON(INIT) | ON(SHUTDOWN) | ON(SET),
    BY_DEVICE = STRUCTURED | ON(LOOP) | ON(UPDATE) | ON(ROUTINE) | CONTROL,

    COPY_MODIFIERS = MODIFIER_ALWAYS | MODIFIER_ALWAYS_IN | MODIFIER_ALWAYS_OUT | MODIFIER_CAPTURE,
    COPYIN_MODIFIERS = MODIFIER_ALWAYS | MODIFIER_ALWAYS_IN | MODIFIER_READONLY | MODIFIER_CAPTURE,
    COPYOUT_MODIFIERS = MODIFIER_ALWAYS | MODIFIER_ALWAYS_OUT | MODIFIER_ZERO | MODIFIER_CAPTURE,
    CREATE_MODIFIERS = MODIFIER_ZERO | MODIFIER_CAPTURE,
    OPTIONAL_PER_DEVICE = ARGUMENTS_OPTIONAL | PER_DEVICE,
};

#define ROW(name, kind, directives, shape, most, traits, keywords)                                 \
    { name, CLAUSE_##kind, directives, TAKES_##shape, most, traits, keywords, IR_DATA_COPY }
#define FLAG(name, kind, directives, traits) ROW(name, kind, directives, NOTHING, 0, traits, 0)
#define VALUE(name, kind, directives, traits) ROW(name, kind, directives, EXPRESSIONS, 1, traits, 0)
#define DATA(name, action, directives, keywords)                                                   \
    { name, CLAUSE_DATA, directives, TAKES_VARIABLES, 0, MAY_REPEAT, keywords, IR_DATA_##action }
#define DATA_WITH_ALIASES(name, action, directives, keywords)                                      \
    DATA(name, action, directives, keywords), DATA("p" name, action, directives, keywords),        \
        DATA("present_or_" name, action, directives, keywords)

const ClauseForm clause_forms[] = {
    VALUE("async", ASYNC, QUEUED | ON(WAIT), OPTIONAL_PER_DEVICE),
    ROW("wait", WAIT, QUEUED, EXPRESSIONS, 0, OPTIONAL_PER_DEVICE | MAY_REPEAT,
        LABEL_DEVNUM | LABEL_QUEUES),
    ROW("wait", WAIT, ON(WAIT), EXPRESSIONS, 0, ARGUMENTS_OPTIONAL | IS_ARGUMENT,
        LABEL_DEVNUM | LABEL_QUEUES),
    ROW("num_gangs", NUM_GANGS, ANY_PARALLEL, EXPRESSIONS, IR_GANG_DIMENSIONS, PER_DEVICE, 0),
    VALUE("num_gangs", NUM_GANGS, ANY_KERNELS, PER_DEVICE),
    VALUE("num_workers", NUM_WORKERS, ANY_PARALLEL | ANY_KERNELS, PER_DEVICE),
    VALUE("vector_length", VECTOR_LENGTH, ANY_PARALLEL | ANY_KERNELS, PER_DEVICE),
    ROW("device_type", DEVICE_TYPE, BY_DEVICE, WORDS, 0, MAY_REPEAT | PER_DEVICE, 0),
    ROW("dtype", DEVICE_TYPE, BY_DEVICE, WORDS, 0, MAY_REPEAT | PER_DEVICE, 0),
    VALUE("if", IF, QUEUED | CONTROL | ON(HOST_DATA) | ON(WAIT) | ON(ATOMIC), 0),
    VALUE("self", SELF, COMPUTE, ARGUMENTS_OPTIONAL),
    FLAG(OPENMP_CLAUSE, OPENMP, ANY_PARALLEL, 0),
    ROW("default", DEFAULT, STRUCTURED, WORDS, 1, 0, 0),

    DATA_WITH_ALIASES("copy", COPY, SCOPED, COPY_MODIFIERS),
    DATA_WITH_ALIASES("copyin", COPYIN, SCOPED | ON(ENTER_DATA), COPYIN_MODIFIERS),
    DATA_WITH_ALIASES("copyout", COPYOUT, SCOPED | ON(EXIT_DATA), COPYOUT_MODIFIERS),
    DATA_WITH_ALIASES("create", CREATE, SCOPED | ON(ENTER_DATA), CREATE_MODIFIERS),
    DATA("present", PRESENT, SCOPED, 0),
    DATA("no_create", NO_CREATE, STRUCTURED, 0),
    DATA("deviceptr", DEVICEPTR, SCOPED, 0),
    DATA("attach", ATTACH, STRUCTURED | ON(ENTER_DATA), 0),
    DATA("detach", DETACH, ON(EXIT_DATA), 0),
    DATA("delete", DELETE, ON(EXIT_DATA), 0),
    DATA("self", UPDATE_SELF, ON(UPDATE), 0),
    DATA("host", UPDATE_SELF, ON(UPDATE), 0),
    DATA("device", UPDATE_DEVICE, ON(UPDATE), 0),
    DATA("use_device", USE_DEVICE, ON(HOST_DATA), 0),
    DATA("device_resident", DEVICE_RESIDENT, ON(DECLARE), 0),
    DATA("link", LINK, ON(DECLARE), 0),
    FLAG("finalize", FINALIZE, ON(EXIT_DATA), 0),
    FLAG("if_present", IF_PRESENT, ON(UPDATE) | ON(HOST_DATA), 0),

    ROW("private", PRIVATE, ANY_PARALLEL | ANY_SERIAL | LOOPS, VARIABLES, 0, MAY_REPEAT, 0),
    ROW("firstprivate", FIRSTPRIVATE, ANY_PARALLEL | ANY_SERIAL, VARIABLES, 0, MAY_REPEAT, 0),
    ROW("reduction", REDUCTION, ANY_PARALLEL | ANY_SERIAL | LOOPS, REDUCTION, 0, MAY_REPEAT, 0),

    ROW("collapse", COLLAPSE, LOOPS, EXPRESSIONS, 1, PER_DEVICE, MODIFIER_FORCE),
    ROW("gang", GANG, LOOPS, EXPRESSIONS, 3, OPTIONAL_PER_DEVICE,
        LABEL_NUM | LABEL_DIM | LABEL_STATIC),
    ROW("worker", WORKER, LOOPS, EXPRESSIONS, 1, OPTIONAL_PER_DEVICE, LABEL_NUM),
    ROW("vector", VECTOR, LOOPS, EXPRESSIONS, 1, OPTIONAL_PER_DEVICE, LABEL_LENGTH),
    FLAG("seq", SEQ, LOOPS | ON(ROUTINE), PER_DEVICE),
    FLAG("auto", AUTO, LOOPS, PER_DEVICE),
    FLAG("independent", INDEPENDENT, LOOPS, PER_DEVICE),
    ROW("tile", TILE, LOOPS, EXPRESSIONS, 0, PER_DEVICE, 0),

    ROW("routine", ROUTINE_NAME, ON(ROUTINE), WORDS, 0, ARGUMENTS_OPTIONAL | IS_ARGUMENT, 0),
    ROW("gang", GANG, ON(ROUTINE), EXPRESSIONS, 1, OPTIONAL_PER_DEVICE, LABEL_DIM),
    FLAG("worker", WORKER, ON(ROUTINE), PER_DEVICE),
    FLAG("vector", VECTOR, ON(ROUTINE), PER_DEVICE),
    ROW("bind", BIND, ON(ROUTINE), WORDS, 1, PER_DEVICE, 0),
    FLAG("nohost", NOHOST, ON(ROUTINE), 0),

    VALUE("device_num", DEVICE_NUM, CONTROL, 0),
    VALUE("default_async", DEFAULT_ASYNC, ON(SET), 0),

    FLAG("read", READ, ON(ATOMIC), 0),
    FLAG("write", WRITE, ON(ATOMIC), 0),
    FLAG("update", UPDATE, ON(ATOMIC), 0),
    FLAG("capture", CAPTURE, ON(ATOMIC), 0),
    ROW("cache", CACHE, ON(CACHE), VARIABLES, 0, IS_ARGUMENT, MODIFIER_READONLY),
    {0},
};

const Spelling keyword_spellings[] = {
    {"readonly", MODIFIER_READONLY},
    {"zero", MODIFIER_ZERO},
    {"always", MODIFIER_ALWAYS},
    {"alwaysin", MODIFIER_ALWAYS_IN},
    {"alwaysout", MODIFIER_ALWAYS_OUT},
    {"capture", MODIFIER_CAPTURE},
    {"force", MODIFIER_FORCE},
    {"num", LABEL_NUM},
    {"dim", LABEL_DIM},
    {"static", LABEL_STATIC},
    {"length", LABEL_LENGTH},
    {"devnum", LABEL_DEVNUM},
    {"queues", LABEL_QUEUES},
    {0},
};

const Spelling device_spellings[] = {
    {"nvidia", DEVICE_NVIDIA},
    {"acc_device_nvidia", DEVICE_NVIDIA},
    {"tesla", DEVICE_NVIDIA},
    {"gpu", DEVICE_NVIDIA},
    {"not_host", DEVICE_NVIDIA},
    {"acc_device_not_host", DEVICE_NVIDIA},
    {"multicore", DEVICE_MULTICORE},
    {"host", DEVICE_HOST},
    {"acc_device_host", DEVICE_HOST},
    {"default", DEVICE_DEFAULT},
    {"acc_device_default", DEVICE_DEFAULT},
    {"radeon", DEVICE_FOREIGN},
    {"acc_device_radeon", DEVICE_FOREIGN},
    {"xeonphi", DEVICE_FOREIGN},
    {"*", DEVICE_ANY},
    {0},
};

const Spelling *operator_spellings(bool is_fortran) {
    /* Partial results of a subtraction are added. */
    static const Spelling for_c[] = {
        {"+", IR_ADD},
        {"-", IR_ADD},
        {"*", IR_MULTIPLY},
        {"max", IR_MAXIMUM},
        {"min", IR_MINIMUM},
        {"&", IR_BIT_AND},
        {"|", IR_BIT_OR},
        {"^", IR_BIT_XOR},
        {"&&", IR_AND},
        {"||", IR_OR},
        {0},
    };
    static const Spelling for_fortran[] = {
        {"+", IR_ADD},
        {"-", IR_ADD},
        {"*", IR_MULTIPLY},
        {"max", IR_MAXIMUM},
        {"min", IR_MINIMUM},
        {"iand", IR_BIT_AND},
        {"ior", IR_BIT_OR},
        {"ieor", IR_BIT_XOR},
        {".and.", IR_AND},
        {".or.", IR_OR},
        {".eqv.", IR_EQUAL},
        {".neqv.", IR_NOT_EQUAL},
        {0},
    };
    return is_fortran ? for_fortran : for_c;
}

const DirectiveForm *directive_form(DirectiveKind kind) {
    return &directive_forms[kind];
}

bool find_fortran_reduction(const char *word, IrOperator *operation) {
    for (const Spelling *row = operator_spellings(true); row->text != NULL; row++) {
        if (strcasecmp(row->text, word) == 0) {
            *operation = (IrOperator)row->value;
            return true;
        }
    }
    return false;
}
