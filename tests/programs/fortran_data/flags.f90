! A logical that a loop may set to one constant is a reduction.
! remark: Generating implicit reduction(.or.:found)
! remark: Generating implicit reduction(.and.:sorted)
program flags
  implicit none
  integer :: i, a(1000), wanted
  logical :: found, sorted
  a = [(i, i = 1, 1000)]
  do wanted = 999, 1001, 2
    found = .false.
    sorted = .true.
    !$acc kernels
    do i = 2, 1000
      if (a(i) == wanted) found = .true.
      if (a(i) < a(i - 1)) sorted = .false.
    end do
    !$acc end kernels
    print *, found, sorted
    a(500) = 0
  end do
end program
