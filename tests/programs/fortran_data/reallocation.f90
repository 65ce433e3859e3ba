! Arrays under declare that are allocated by an assignment, by move_alloc or in a callee.
module fields
  implicit none
  real(8), allocatable :: a(:), b(:), c(:, :)
  !$acc declare create(a, b, c)
contains
  real(8) function element(i)
    !$acc routine seq
    integer, intent(in) :: i
    element = a(i)
  end function

  real(8) function total()
    integer :: i
    real(8) :: sum
    sum = 0
    !$acc parallel loop reduction(+:sum)
    do i = lbound(a, 1), ubound(a, 1)
      sum = sum + element(i)
    end do
    total = sum
  end function

  subroutine make(x, n)
    real(8), allocatable, intent(out) :: x(:, :)
    integer, intent(in) :: n
    allocate (x(0:n, 2))
  end subroutine
end module

program reallocation
  use fields
  implicit none
  real(8), allocatable :: spare(:)
  integer :: i, n

  a = [1, 2, 3]
  print '(f6.1)', total()
  a = [a, 10.0_8, 20.0_8]
  print '(f6.1)', total()

  allocate (b(-1:2))
  !$acc parallel loop
  do i = -1, 2
    b(i) = 100 * i
  end do
  call move_alloc(a, spare)
  call move_alloc(b, a)
  call move_alloc(spare, b)
  print '(f6.1)', total()

  do n = 2, 40, 38
    call make(c, n)
    !$acc kernels
    c = n
    !$acc end kernels
    !$acc update self(c)
    print '(f7.1)', sum(c)
  end do
end program
