! One run reports every statement that device code cannot have.
subroutine refused(a, n)
  implicit none
  integer :: n, a(n), i, j
  logical :: flag; real :: x
  real, allocatable :: b(:)
  character(8) :: form
  outer: do j = 1, 2
    !$acc parallel
    if (n == 1) return ! error: 'return' cannot leave a compute construct
    if (n == 2) goto 10 ! error: 'goto' cannot leave a compute construct
    if (n == 3) cycle outer ! error: 'cycle' cannot leave a compute construct
    allocate (b(n)) ! error: 'allocate' is not supported in device code
    read (*, *) i ! error: 'read' is not supported in device code
    write (7, *) n ! error: can write only to standard output
    print form, n ! error: a format must be '*', a constant
    print '(t4, i3)', n ! error: cannot use this format from 't4, i3)'
    !$acc update self(a) ! error: 'update' cannot be used inside a compute construct
    !$acc atomic
    a(1) = a(2) + 1 ! error: must have a form such as
    !$acc loop reduction(+:flag) ! error: does not apply to 'flag'
    do i = 1, n
    end do
    !$acc loop private(a(1:n:2)) ! error: cannot have a stride
    do i = 1, n
    end do
    !$acc loop
    do x = 1, 2 ! error: a parallel loop must count with an integer
    end do
    !$acc end parallel
  end do outer
10 if (n == 4) goto 20 ! error: enters the 'data' construct at line
  !$acc data copy(a)
20 a(1) = 0
  !$acc end data
end subroutine
