! Routines of another file's module, externals with no interface, levels, bind, and calls to and from C.
! sources: parts/library.f90 parts/twin.c
program across_files
  use library
  use iso_c_binding
  implicit none
  interface
    real(c_double) function from_c(x, n) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: x(*)
      integer(c_int), value :: n
    end function
    pure real(c_double) function cbrt(x) bind(c)
      import
      real(c_double), value :: x
    end function
  end interface
  integer, parameter :: n = 64
  real(c_double) :: a(n, n), norms(n), b(n)
  integer :: i, r(n)
  integer, external :: letters
  !$acc routine(letters) seq
  !$acc routine(legacy_fill) seq

  factor = 3
  !$acc update device(factor)
  !$acc parallel loop gang copyout(a)
  do i = 1, n
    call legacy_fill(a(1, i), n, i)
    call scale_column(a(:, i), norms(i))
  end do
  !$acc parallel copy(a)
  call add_one(a, n * n)
  !$acc end parallel
  !$acc parallel loop
  do i = 1, n
    b(i) = from_c(a(:, i), i) + cbrt(dble(i)**3) + squared(i)
    r(i) = letters('abc', i, 'de') + generic_version(i)
  end do
  print *, nint(sum(a)), nint(sum(norms)), nint(sum(b)), sum(r)
end program
