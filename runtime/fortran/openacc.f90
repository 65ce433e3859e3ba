! The modules that programs use for OpenACC's runtime routines. They hold constants and interfaces
! alone, so a program links nothing for them but libgangway.

module openacc
  ! NVIDIA's compilers have a type of their own for device addresses.
  use, intrinsic :: iso_c_binding, only: c_devptr => c_ptr, c_null_devptr => c_null_ptr
  implicit none
  include 'openacc_lib.h'
end module openacc

! gfortran has a module of this name, whose constants have other values.
module openacc_kinds
  use openacc
end module openacc_kinds

! The name under which programs written for PGI's compilers use the routines.
module accel_lib
  use openacc
end module accel_lib
