! Finds the locations that are close to each observation, as data assimilation does in each of its
! cycles: the command line, the inputs, the check by brute force and the report.
program close_observations
  use, intrinsic :: iso_fortran_env, only: error_unit, int64
  use boxes
  use console
  use search
#ifdef _OPENACC
  use nvtx
#endif
  implicit none

  ! Brute force takes as many observations as give about this many pairs.
  integer, parameter :: checked_pairs = 5000000

  type(search_plan) :: plan
  type(location), allocatable :: locations(:), observations(:)
  real(dp), allocatable :: radii(:), distances(:, :), seconds(:)
  integer, allocatable :: kinds(:), found(:), numbers(:, :)
  integer :: location_count, observation_count, cycles, round, n, checked, status
  integer(int64) :: random_state = 2718281

  call read_arguments()
  allocate (locations(location_count), observations(observation_count), found(observation_count), &
            numbers(location_count, observation_count), &
            distances(location_count, observation_count), seconds(cycles), stat=status)
  if (status /= 0) call refuse('there is no memory for 12 bytes for each location and observation')
  kinds = [(1 + mod(n, size(radii)), n = 1, observation_count)]
  !$acc init

  call begin_range('binning')
  call scatter(locations)
  call make_plan(locations, radii, plan)
  call end_range()

  do round = 1, cycles
    call scatter(observations)
    call begin_range('search')
    seconds(round) = seconds_now()
    call find_close(plan, observations, kinds, found, numbers, distances)
    seconds(round) = seconds_now() - seconds(round)
    call end_range()
    call show_progress('cycle', round, cycles)
  end do

  call begin_range('check')
  call check()
  call end_range()
  call report()

contains

  subroutine read_arguments()
    call set_usage('observations', 'LOCATIONS OBSERVATIONS CYCLES RADIUS...')
    if (command_argument_count() < 4) call refuse('it takes at least 4 arguments')
    location_count = whole_argument(1, 'LOCATIONS', 1, 100000000)
    observation_count = whole_argument(2, 'OBSERVATIONS', 1, 100000000)
    cycles = whole_argument(3, 'CYCLES', 1, 1000000)
    allocate (radii(command_argument_count() - 3))
    do n = 1, size(radii)
      radii(n) = real_argument(3 + n, 'RADIUS', 4)
    end do
  end subroutine

  subroutine begin_range(name)
    character(*), intent(in) :: name
#ifdef _OPENACC
    call nvtxStartRange(name)
#endif
  end subroutine

  subroutine end_range()
#ifdef _OPENACC
    call nvtxEndRange()
#endif
  end subroutine

  ! The same numbers in (0, 1) with every compiler.
  real(dp) function uniform()
    random_state = mod(48271 * random_state, 2147483647_int64)
    uniform = random_state / 2147483647.0_dp
  end function

  ! Evenly over the sphere.
  subroutine scatter(places)
    type(location), intent(out) :: places(:)
    integer :: i

    do i = 1, size(places)
      places(i)%longitude = 2 * pi * uniform()
      places(i)%latitude = asin(2 * uniform() - 1)
    end do
  end subroutine

  subroutine check()
    integer :: stride

    stride = ceiling(real(location_count, dp) * observation_count / checked_pairs)
    checked = 0
    do n = observation_count, 1, -stride
      checked = checked + 1
      if (is_right(n)) cycle
      write (error_unit, '(a, i0)') 'observations: brute force disagrees at observation ', n
      stop 1, quiet=.true.
    end do
  end subroutine

  ! A location within rounding of the radius may be listed or not.
  logical function is_right(observation)
    integer, intent(in) :: observation
    real(dp), parameter :: rounding = 1e-7_dp ! of acos, near 0
    real(dp), allocatable :: exact(:)
    logical, allocatable :: is_listed(:)
    integer :: i, hit, other

    is_right = .false.
    allocate (exact(location_count), is_listed(location_count))
    do i = 1, location_count
      exact(i) = great_circle(observations(observation), locations(i))
    end do
    is_listed = .false.
    do hit = 1, min(found(observation), location_count)
      other = numbers(hit, observation)
      if (other < 1 .or. other > location_count) return
      if (.not. abs(distances(hit, observation) - exact(other)) <= rounding) return
      is_listed(other) = .true.
    end do
    associate (beyond => exact - radii(kinds(observation)))
      is_right = count(is_listed) == found(observation) .and. &
                 all((is_listed .eqv. beyond <= 0) .or. abs(beyond) <= rounding)
    end associate
  end function

  subroutine report()
    print '(a, i0)', 'close pairs     ', sum(int(found, int64))
    print '(a, i0, a)', 'brute force     agrees on ', checked, ' observations'
    print '(a, f9.4, a)', 'first cycle  ', seconds(1), ' s'
    print '(a, f9.4, a)', 'time         ', minval(seconds), ' s for the fastest cycle'
  end subroutine
end program close_observations
