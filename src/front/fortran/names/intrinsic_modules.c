/* The two modules that gfortran has built in, as source, with its values for 64-bit Linux. The IEEE
 * modules and omp_lib are module files of its installation, and are read like any other. */
#include "front/fortran/names/modules.h"

static const char c_binding[] =
    "module iso_c_binding\n"
    "integer, parameter :: c_signed_char = 1, c_short = 2, c_int = 4, c_long = 8, c_long_long = 8\n"
    "integer, parameter :: c_size_t = 8, c_intptr_t = 8, c_ptrdiff_t = 8, c_intmax_t = 8\n"
    "integer, parameter :: c_int8_t = 1, c_int16_t = 2, c_int32_t = 4, c_int64_t = 8\n"
    "integer, parameter :: c_int_least8_t = 1, c_int_least16_t = 2, c_int_least32_t = 4\n"
    "integer, parameter :: c_int_least64_t = 8, c_int_fast8_t = 1, c_int_fast16_t = 8\n"
    "integer, parameter :: c_int_fast32_t = 8, c_int_fast64_t = 8\n"
    "integer, parameter :: c_int128_t = 16, c_int_least128_t = 16, c_int_fast128_t = 16\n"
    "integer, parameter :: c_float = 4, c_double = 8, c_float128 = 16, c_bool = 1, c_char = 1\n"
    "integer, parameter :: c_float_complex = 4, c_double_complex = 8, c_float128_complex = 16\n"
    "integer, parameter :: c_long_double = 10, c_long_double_complex = 10\n"
    "character, parameter :: c_null_char = achar(0), c_alert = achar(7), c_backspace = achar(8)\n"
    "character, parameter :: c_horizontal_tab = achar(9), c_new_line = achar(10)\n"
    "character, parameter :: c_vertical_tab = achar(11), c_form_feed = achar(12)\n"
    "character, parameter :: c_carriage_return = achar(13)\n"
    "type, bind(c) :: c_ptr\n"
    "integer(8) :: c_address\n"
    "end type\n"
    "type, bind(c) :: c_funptr\n"
    "integer(8) :: c_address\n"
    "end type\n"
    "type(c_ptr), parameter :: c_null_ptr = c_ptr(0)\n"
    "type(c_funptr), parameter :: c_null_funptr = c_funptr(0)\n"
    "intrinsic :: c_associated, c_f_pointer, c_f_procpointer, c_funloc, c_loc, c_sizeof\n"
    "end module\n";

static const char fortran_environment[] =
    "module iso_fortran_env\n"
    "integer, parameter :: int8 = 1, int16 = 2, int32 = 4, int64 = 8\n"
    "integer, parameter :: logical8 = 1, logical16 = 2, logical32 = 4, logical64 = 8\n"
    "integer, parameter :: real32 = 4, real64 = 8, real128 = 16\n"
    "integer, parameter :: input_unit = 5, output_unit = 6, error_unit = 0\n"
    "integer, parameter :: iostat_end = -1, iostat_eor = -2, iostat_inquire_internal_unit = 5018\n"
    "integer, parameter :: character_storage_size = 8, file_storage_size = 8\n"
    "integer, parameter :: numeric_storage_size = 32\n"
    "integer, parameter :: atomic_int_kind = 4, atomic_logical_kind = 4\n"
    "integer, parameter :: stat_unlocked = 0, stat_locked = 1, stat_locked_other_image = 2\n"
    "integer, parameter :: stat_stopped_image = 6000, stat_failed_image = 6001\n"
    "integer, parameter :: integer_kinds(*) = [1, 2, 4, 8, 16], real_kinds(*) = [4, 8, 10, 16]\n"
    "integer, parameter :: logical_kinds(*) = [1, 2, 4, 8, 16], character_kinds(*) = [1, 4]\n"
    "intrinsic :: compiler_options, compiler_version\n"
    "end module\n";

FUnit *f_intrinsic_module(const char *name, const FOptions *options) {
    const char *text = f_is_same_name(name, "iso_c_binding")     ? c_binding
                       : f_is_same_name(name, "iso_fortran_env") ? fortran_environment
                                                                 : NULL;
    if (text == NULL)
        return NULL;
    FOptions *plain = NEW(FOptions);
    *plain = (FOptions){.integer_kind = f_default_type(options, F_INTEGER).kind,
                        .real_kind = 4,
                        .double_kind = 8,
                        .external_suffix = ""};
    const FUnitList units = f_parse_source(f_read_source(name, text, strlen(text), plain));
    return LIST_AT(units, 0);
}
