! The module cublas_v2: see cublas.F90. gfortran lets no file give one name two bindings.

#define TAKES_HANDLE
#define NAME(title) cublas/**/title

module cublas_v2
  use, intrinsic :: iso_c_binding, only: c_double, c_double_complex, c_float, c_float_complex, c_int
  use gangway_cublas_handles
  implicit none
  private :: c_double, c_double_complex, c_float, c_float_complex, c_int
#include "cublas_routines.inc"
end module cublas_v2
