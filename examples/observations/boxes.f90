! Locations on the unit sphere, sorted into boxes of longitude and latitude. Angles are in radians,
! and longitudes lie in [0, 2 pi).
module boxes
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none

  real(dp), parameter :: pi = acos(-1.0_dp)

  ! With an odd number of columns, the widest reach visits each just once.
  integer, parameter :: columns = 141, rows = 72

  type :: location
    real(dp) :: longitude, latitude
  end type

  type :: box_grid
    real(dp) :: radius
    integer, allocatable :: count(:, :), start(:, :) ! of each box's stretch of `sorted`
    integer, allocatable :: sorted(:)                ! the locations' numbers
    ! reach(other, row) is how many columns to each side to search in the other row; -1 for none.
    integer, allocatable :: reach(:, :)
  end type

  ! Each kind of observation has its own radius, and so its own grid.
  type :: search_plan
    type(location), allocatable :: locations(:)
    type(box_grid), allocatable :: grids(:)
  end type

contains

  pure real(dp) function great_circle(a, b)
    !$acc routine seq
    type(location), intent(in) :: a, b
    real(dp) :: cosine

    cosine = sin(a%latitude) * sin(b%latitude) + &
             cos(a%latitude) * cos(b%latitude) * cos(a%longitude - b%longitude)
    great_circle = acos(max(-1.0_dp, min(1.0_dp, cosine)))
  end function

  pure integer function column_of(place)
    !$acc routine seq
    type(location), intent(in) :: place

    column_of = min(columns, 1 + int(place%longitude * (columns / (2 * pi))))
  end function

  pure integer function row_of(place)
    !$acc routine seq
    type(location), intent(in) :: place

    row_of = min(rows, 1 + int((place%latitude + pi / 2) * (rows / pi)))
  end function

  subroutine make_plan(locations, radii, plan)
    type(location), intent(in) :: locations(:)
    real(dp), intent(in) :: radii(:)
    type(search_plan), intent(out) :: plan
    integer :: kind, row, other

    plan%locations = locations
    allocate (plan%grids(size(radii)))
    do kind = 1, size(radii)
      plan%grids(kind)%radius = radii(kind)
      call sort_into_boxes(locations, plan%grids(kind))
      plan%grids(kind)%reach = reshape([((sideways_reach(row, other, radii(kind)), &
                                          other = 1, rows), row = 1, rows)], [rows, rows])
    end do
  end subroutine

  subroutine sort_into_boxes(locations, grid)
    type(location), intent(in) :: locations(:)
    type(box_grid), intent(inout) :: grid
    integer :: n, column, row, next

    allocate (grid%count(columns, rows), source=0)
    allocate (grid%start(columns, rows), grid%sorted(size(locations)))
    do n = 1, size(locations)
      column = column_of(locations(n))
      row = row_of(locations(n))
      grid%count(column, row) = grid%count(column, row) + 1
    end do
    next = 1
    do row = 1, rows
      do column = 1, columns
        next = next + grid%count(column, row)
        grid%start(column, row) = next
      end do
    end do
    ! Each box is filled from its end, which leaves its start.
    do n = size(locations), 1, -1
      column = column_of(locations(n))
      row = row_of(locations(n))
      grid%start(column, row) = grid%start(column, row) - 1
      grid%sorted(grid%start(column, row)) = n
    end do
  end subroutine

  ! From hav(distance) = hav(latitudes' gap) + cos(one) cos(other) hav(longitudes' gap), with the
  ! smallest gap and the smallest cosines that the two rows allow.
  pure integer function sideways_reach(row, other, radius) result(reach)
    integer, intent(in) :: row, other
    real(dp), intent(in) :: radius
    real(dp) :: gap, room, cosines

    gap = max(abs(row - other) - 1, 0) * pi / rows
    room = sin(min(radius, pi) / 2)**2 - sin(gap / 2)**2
    cosines = product(sin(min([row, other] - 1, rows - [row, other]) * pi / rows))
    if (room < 0) then
      reach = -1
    else if (room >= cosines) then
      reach = (columns - 1) / 2
    else
      reach = min((columns - 1) / 2, 1 + int(asin(sqrt(room / cosines)) * columns / pi))
    end if
  end function
end module boxes
