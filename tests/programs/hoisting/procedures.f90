! Hoisting through Fortran's procedures, arguments and statements. Each long loop runs 30 times.
! remark: Copies of next, previous hoisted out of the host loop
! remark: goes home before a copy of the argument a + 1
module fields
  implicit none
  integer, parameter :: n = 40, steps = 30
  type state
    integer :: count = n
    integer, allocatable :: values(:)
  end type
contains
  ! transfers: advance 4
  subroutine advance(s, step)
    type(state), intent(inout) :: s
    integer, intent(in) :: step
    integer :: i
    !$acc parallel loop copy(s%values)
    do i = 1, n
      s%values(i) = mod(s%values(i) * 3 + step, 1000)
    end do
  end subroutine

  subroutine add(values, count, amount)
    integer :: count, values(count), amount, work(count), i
    !$acc parallel loop
    do i = 1, count
      work(i) = amount + i
    end do
    !$acc parallel loop
    do i = 1, count
      values(i) = mod(values(i) + work(i), 1000)
    end do
  end subroutine

  subroutine pass_on(values, extra)
    integer :: values(:)
    integer, optional :: extra(:)
    integer :: i
    call add(values, size(values), 2)
    do i = 1, 2
      if (present(extra)) extra(i) = extra(i) + values(i)
    end do
  end subroutine

  ! transfers: swapping 6
  subroutine swapping()
    integer, allocatable :: old(:), new(:), spare(:)
    integer :: i, step
    allocate (old(n), new(n))
    old = 1
    do step = 1, steps
      !$acc parallel loop
      do i = 1, n
        new(i) = mod(old(n + 1 - i) * 2 + i, 1000)
      end do
      call move_alloc(old, spare)
      call move_alloc(new, old)
      call move_alloc(spare, new)
    end do
    print '(i0)', sum(old)
  end subroutine
end module

program procedures
  use fields
  implicit none
  integer :: next(0:n + 1, 0:n + 1), previous(0:n + 1, 0:n + 1), a(n), b(n), i, j, step
  integer, allocatable :: grown(:)
  character(8) :: text
  type(state) :: s
  namelist /group/ b

  previous = 1
  next = 0
  call relax()
  allocate (s%values(n), source=1)
  do step = 1, steps
    call advance(s, step)
    if (step == 20) s%values(3) = s%values(4) + 1
  end do
  print '(i0)', sum(s%values)
  call swapping()

  a = [(i, i=1, n)]
  b = 0
  grown = a
  step = 0
  outer: do while (a(2) < 400 .and. step < 9)
    step = step + 1
    call add(a, n, step)
    call add(a(11:), 30, a(5))
    call add(a(1:n:2), n / 2, 1)
    call pass_on(a(2:n:2))
    call pass_on(a, b)
    call add(grown, size(grown), 3)
    if (step == 3) call add(a + 1, n, 1)
    if (step == 1) then
      grown = [grown, a]
    else if (mod(a(7), 2) == 0) then
      write (text, '(i8)') a(9)
      print '(a)', text
      cycle outer
    end if
    associate (part => a(3:30), last => a(n))
      call add(part, 28, 4)
      part(2) = last
    end associate
    if (step == 6) where (a > 900) a = 0
  end do outer
  print '(4(i0, 1x))', step, sum(a), sum(b), sum(grown)

  do step = 1, 3
    call add(b, n, 1)
    !$acc kernels
    b = step
    !$acc end kernels
    if (step == 2) write (*, group)
    if (b(1) == 3) goto 10
  end do
10 print '(i0)', sum(b)

contains

  ! transfers: relax 10
  subroutine relax()
    integer :: sweep
    do sweep = 1, steps
      !$acc kernels
      do j = 1, n
        do i = 1, n
          next(i, j) = mod(previous(i - 1, j) + previous(i + 1, j) + previous(i, j - 1), 97)
        end do
      end do
      !$acc end kernels
      !$acc kernels
      previous(1:n, 1:n) = next(1:n, 1:n) + sweep
      !$acc end kernels
      if (mod(sweep, 15) == 0) call track(next, sweep)
    end do
  end subroutine
end program

subroutine track(cells, sweep)
  integer :: cells(0:41, 0:41), sweep, k
  write (*, '(i0, ":")', advance='no') sweep
  write (*, '(3(1x, i0))') (cells(k, k), k=38, 40)
end subroutine
