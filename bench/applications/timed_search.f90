! Runs the search of examples/observations under the stopwatch, whichever version came before.
subroutine observations_solve(problem, watch) bind(c)
  use harness, only: next_repetition
  use search
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: closeness
    integer(c_int) :: location_count, observation_count, capacity, passes
    real(c_double) :: radius
    type(c_ptr) :: locations, observations, found, numbers, distances
  end type

  type(closeness), intent(in) :: problem
  type(c_ptr), value :: watch
  type(search_plan) :: plan
  type(location), pointer :: locations(:), observations(:)
  integer, pointer :: found(:), numbers(:, :)
  real(dp), pointer :: distances(:, :)
  integer, allocatable :: kinds(:)
  integer :: pass

  call c_f_pointer(problem%locations, locations, [problem%location_count])
  call c_f_pointer(problem%observations, observations, [problem%observation_count])
  call c_f_pointer(problem%found, found, [problem%observation_count])
  call c_f_pointer(problem%numbers, numbers, [problem%capacity, problem%observation_count])
  call c_f_pointer(problem%distances, distances, shape(numbers))
  allocate (kinds(problem%observation_count), source=1)
  call make_plan(locations, [problem%radius], plan)

  !$acc data copyin(plan, observations, kinds) copyout(found, numbers, distances)
  do while (next_repetition(watch))
    do pass = 1, problem%passes
      call find_close(plan, observations, kinds, found, numbers, distances)
    end do
  end do
  !$acc end data
end subroutine
