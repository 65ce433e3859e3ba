! Every routine of -cudalib=nvlamath in every precision, against the host's LAPACK. The threshold
! sends even these small problems to the device.
! flags: -cudalib=nvlamath -O0 -w
! env: GANGWAY_LAPACK_THRESHOLD=0
! devices: emulate nvidia multicore

#define ORMQR(F) F(ormqr)
#define SYEVD(F) F(syevd)
#define ADJOINT_LETTER 'T'
#define REALS
#define SIZED_REALS

#define T real(4)
#define K 4
#define LETTER 's'
#define P(name) s/**/name
#define REFERENCE(name) __real_s/**/name
module s_checks
#include "parts/lapack_checks.inc"
end module
#undef T
#undef K
#undef LETTER
#undef P
#undef REFERENCE

#define T real(8)
#define K 8
#define LETTER 'd'
#define P(name) d/**/name
#define REFERENCE(name) __real_d/**/name
module d_checks
#include "parts/lapack_checks.inc"
end module
#undef T
#undef K
#undef LETTER
#undef P
#undef REFERENCE

#undef ORMQR
#undef SYEVD
#undef ADJOINT_LETTER
#undef REALS
#undef SIZED_REALS
#define ORMQR(F) F(unmqr)
#define SYEVD(F) F(heevd)
#define ADJOINT_LETTER 'C'
#define REALS reals,
#define SIZED_REALS reals, size(reals),

#define T complex(4)
#define K 4
#define LETTER 'c'
#define P(name) c/**/name
#define REFERENCE(name) __real_c/**/name
module c_checks
#include "parts/lapack_checks.inc"
end module
#undef T
#undef K
#undef LETTER
#undef P
#undef REFERENCE

#define T complex(8)
#define K 8
#define LETTER 'z'
#define P(name) z/**/name
#define REFERENCE(name) __real_z/**/name
module z_checks
#include "parts/lapack_checks.inc"
end module

subroutine xerbla(name, place)
  character(*) :: name
  integer :: place
end subroutine

program lapack
  use s_checks, only: check_s => check_all
  use d_checks, only: check_d => check_all
  use c_checks, only: check_c => check_all
  use z_checks, only: check_z => check_all
  implicit none
  character(9) :: argument
  integer :: n = 23, seed(64) = 5
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) n
  call random_seed(put=seed)
  call check_s(n)
  call check_d(n)
  call check_c(n)
  call check_z(n)
end program
