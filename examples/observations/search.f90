! The search, in OpenACC. It needs -gpu=deepcopy, which brings along what the plan leads to.
module search
  use boxes
  implicit none

contains

  ! Observation n gets found(n) locations, in column n of `numbers` and `distances`.
  subroutine find_close(plan, observations, kinds, found, numbers, distances)
    type(search_plan), intent(in) :: plan
    type(location), intent(in) :: observations(:)
    integer, intent(in) :: kinds(:)
    integer, intent(out) :: found(:), numbers(:, :)
    real(dp), intent(out) :: distances(:, :)
    real(dp) :: distance
    integer :: n, kind, own_column, own_row, column, row, reach, offset, first, slot, other, hits

    !$acc parallel loop copyin(plan, observations, kinds) copyout(found, numbers, distances)
    do n = 1, size(observations)
      kind = kinds(n)
      own_column = column_of(observations(n))
      own_row = row_of(observations(n))
      hits = 0
      do row = 1, rows
        reach = plan%grids(kind)%reach(row, own_row)
        do offset = -reach, reach
          column = 1 + modulo(own_column + offset - 1, columns)
          first = plan%grids(kind)%start(column, row)
          do slot = first, first + plan%grids(kind)%count(column, row) - 1
            other = plan%grids(kind)%sorted(slot)
            distance = great_circle(observations(n), plan%locations(other))
            if (distance <= plan%grids(kind)%radius) then
              hits = hits + 1
              numbers(hits, n) = other
              distances(hits, n) = distance
            end if
          end do
        end do
      end do
      found(n) = hits
    end do
  end subroutine
end module search
