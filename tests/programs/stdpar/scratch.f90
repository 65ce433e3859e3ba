! flags: -stdpar
! remark: Generating implicit local(column)
! remark: Generating implicit local(own)
! remark: Generating implicit local_init(small)
! remark: warning: this 'do concurrent' runs sequentially: sums
! remark: hoisted out of the host loop [if not managed or already present]
! no-remark: local(history)
! no-remark: Hoisted data
! Arrays and records in no locality list that iterations write, directly or through a procedure.
module scratch_procedures
  implicit none
  type sample
    integer :: place, value = 7
  end type
contains
  pure subroutine take(i, taken)
    integer, intent(in) :: i
    type(sample), intent(out) :: taken
    taken = sample(i, 0)
  end subroutine
  pure subroutine fill(i, work)
    integer, intent(in) :: i
    integer, intent(out) :: work(:)
    work = i
  end subroutine
  pure subroutine start(i, work)
    integer, intent(in) :: i
    integer, intent(inout) :: work(4)
    work(1) = i
    work(2) = 2*i
  end subroutine
  pure recursive subroutine solve(i, work, answer)
    integer, intent(in) :: i
    integer, intent(inout) :: work(:)
    integer, intent(out) :: answer
    if (i < 0) call solve(-i, work, answer)
    work(1) = i
    answer = work(1) + work(2)
  end subroutine
  pure subroutine set_own(i, all)
    integer, intent(in) :: i
    integer, intent(inout) :: all(:)
    all(i) = i
  end subroutine
end module

program scratch
  use scratch_procedures
  implicit none
  integer, parameter :: n = 200
  integer :: b(n), small(4), sums(3), history(n), rows, step, i, k
  integer, allocatable :: column(:), space(:)
  type(sample) :: probe, own

  probe = sample(-1, -1)
  do concurrent (i=1:n)
    if (i /= 17) cycle
    call take(i, probe)
    probe%value = 5
  end do
  small = 3
  do concurrent (i=1:n)
    if (probe%value == 0) call fill(i, small)
    b(i) = small(2)*i
  end do
  print *, probe, sum(b)
  do concurrent (i=1:n)
    call start(i, small)
    b(i) = small(1) + small(2) + small(3)
  end do
  print *, sum(b)
  allocate (space(2), source=1)
  do concurrent (i=1:n)
    call solve(i, space, b(i))
  end do
  sums = 0
  do concurrent (i=1:n)
    sums = sums + [1, 2, 3]*b(i)
  end do
  print *, sums

  do concurrent (i=1:n)
    own%place = i
    b(i) = own%place + own%value
  end do
  print *, sum(b)

  rows = 1100 + probe%value
  allocate (column(rows))
  do step = 1, 2
    do concurrent (i=1:n)
      do k = 1, rows
        column(k) = i + k
      end do
      k = n + 1 - i
      if (step == 1) history(k) = 0
      history(k) = history(k) + column(i)
      call set_own(i, b)
      b(i) = b(i) + history(k)
    end do
    if (step == 2) write (*, *) sum(b)
  end do
end program
