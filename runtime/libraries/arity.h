/* Lists for Fortran's procedures, which take nothing but addresses: EACH_3(F) is F(0), F(1), F(2).
 */
#ifndef GANGWAY_LIBRARIES_ARITY_H
#define GANGWAY_LIBRARIES_ARITY_H

#define EACH_1(F) F(0)
#define EACH_2(F) EACH_1(F), F(1)
#define EACH_3(F) EACH_2(F), F(2)
#define EACH_4(F) EACH_3(F), F(3)
#define EACH_5(F) EACH_4(F), F(4)
#define EACH_6(F) EACH_5(F), F(5)
#define EACH_7(F) EACH_6(F), F(6)
#define EACH_8(F) EACH_7(F), F(7)
#define EACH_9(F) EACH_8(F), F(8)
#define EACH_10(F) EACH_9(F), F(9)
#define EACH_11(F) EACH_10(F), F(10)
#define EACH_12(F) EACH_11(F), F(11)
#define EACH_13(F) EACH_12(F), F(12)
#define EACH_14(F) EACH_13(F), F(13)
#define EACH_15(F) EACH_14(F), F(14)
#define EACH_16(F) EACH_15(F), F(15)
#define EACH_17(F) EACH_16(F), F(16)
#define EACH_18(F) EACH_17(F), F(17)

#define AS_PARAMETER(index) void *argument_##index
#define AS_ARGUMENT(index) argument_##index

/* The lengths that gfortran passes after all else, one for each character argument. */
#define LENGTH_TYPES_0
#define LENGTHS_0
#define LENGTH_TYPES_1 LENGTH_TYPES_0, size_t
#define LENGTHS_1 LENGTHS_0, 1
#define LENGTH_TYPES_2 LENGTH_TYPES_1, size_t
#define LENGTHS_2 LENGTHS_1, 1
#define LENGTH_TYPES_3 LENGTH_TYPES_2, size_t
#define LENGTHS_3 LENGTHS_2, 1
#define LENGTH_TYPES_4 LENGTH_TYPES_3, size_t
#define LENGTHS_4 LENGTHS_3, 1

#endif
