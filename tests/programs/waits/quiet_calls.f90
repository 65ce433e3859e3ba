! A call whose callee only launches kernels does not wait for them, but nothing can tell.
module steps
  implicit none
contains
  subroutine add(a, amount)
    integer :: a(100), amount, i
    if (amount == 0) return
    !$acc parallel loop present(a)
    do i = 1, 100
      a(i) = a(i) + amount
    end do
    return
  end subroutine

  subroutine add_both(a, step)
    integer :: a(100), step
    call add(a, mod(step, 2))
    call add(a, 10)
  end subroutine
end module

program quiet_calls
  use steps
  implicit none
  integer :: a(100), step
  a = 0
  !$acc data copy(a)
  do step = 1, 40
    call add_both(a, step)
    if (mod(step, 20) == 0) print '(a, i0)', 'after ', step
  end do
  call add(a, 1000)
  print '(a)', 'done'
  !$acc end data
  print '(i0)', a(7)
end program
