! The stopwatch of problems/harness.h, for the Fortran versions.
module harness
  use, intrinsic :: iso_c_binding
  implicit none
  integer, parameter :: sp = c_float, dp = c_double

  interface
    logical(c_bool) function next_repetition(watch) bind(c)
      import :: c_bool, c_ptr
      type(c_ptr), value :: watch
    end function

    subroutine restart_repetition(watch) bind(c)
      import :: c_ptr
      type(c_ptr), value :: watch
    end subroutine
  end interface
end module harness
