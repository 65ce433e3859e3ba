! declare on module variables, allocatables, common blocks, locals and dummies.
! sources: parts/declared_state.f90
program declared
  use declared_state
  implicit none
  integer :: results(6), i, round

  offset = 1000
  !$acc update device(offset)
  do round = 1, 2
    allocate(table(round:6))
    table = [(round * i, i = round, 6)]
    !$acc update device(table)
    results = 0
    !$acc parallel loop copy(results)
    do i = lbound(table, 1), 6
      results(i) = look_up(i) + table(i)
    end do
    print '(*(i0, :, 1x))', results
    if (allocated(table)) deallocate(table)
  end do
  call double(results, .false.)
  call double(results, .true.)
  print '(*(i0, :, 1x))', results
  call count_calls()
  call count_calls()
contains
  subroutine double(values, stops_early)
    integer :: values(:), work(size(values))
    integer, allocatable :: more(:)
    logical :: stops_early
    !$acc declare copy(values) create(work, more)
    allocate(more(size(values)))
    !$acc kernels default(present)
    work = values
    more = values
    values = work + more
    !$acc end kernels
    if (stops_early) return
    !$acc kernels default(present)
    values = values + 1
    !$acc end kernels
  end subroutine

  subroutine count_calls()
    integer :: calls = 0
    !$acc declare copyin(calls)
    !$acc serial
    calls = calls + 1
    !$acc end serial
    !$acc update self(calls)
    print '(i0)', calls
  end subroutine
end program
