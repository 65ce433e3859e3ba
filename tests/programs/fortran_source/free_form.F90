! Free form through the preprocessor: continuation, semicolons, tabs, and keywords as names.
! flags: -DWIDTH=3
#define SQUARE(x) ((x) * (x))
#ifdef _OPENACC
#define EACH !$acc parallel loop
#else
#define EACH
#endif
program free_form
  implicit none
  integer, parameter :: n = 10
  integer :: a(n), i, if(n), do, end, total
  character(12) :: words(n)

  EACH
  do i = 1, n; a(i) = SQUARE(i + WIDTH); if(i) = i; end do
	!$ACC Parallel &   ! a comment
	! and another

	!$acc & Loop	Pri&
	!$aCc&vate(Do, END) &
#if WIDTH > 2
  !$acc copy(a) &
#else
  !$acc copyin(a) &
#endif
  !$acc vector_length(32)
  DO 10 I = 1, N
    do = 2; end = 3
    if (if(i) > 4) if(i) = do * en&
      &d
    words(i) = 'a&b ! &
      ! not a part of it
      &"c"; d'
#if 0
    not Fortran
#endif
10 a(i) = a(i) + &
     if(i)
  !$acc parallel
  !$acc loop
  do i = 1, n; if(i) = 2 * if(i); end do
  !$acc end parallel loop
  total = 0; i = 1
  !$acc kernels
  sums: do i = 1, n; total = total + a(i); enddo sums
  !$acc endkernels
  if (total > 0) then; print *, total, sum(if), words(n); else
    !$acc serial
    print *, 'never'
    !$acc end serial
  endif; end
