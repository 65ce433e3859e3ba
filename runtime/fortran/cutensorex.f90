! A scope that can see the module cutensorEx has its array statements run where their data is. The
! compiler looks for the constant, and does the rest.

module cutensorex
  use, intrinsic :: iso_c_binding, only: c_int32_t
  implicit none
  private :: c_int32_t

  ! Tells the runtime to follow which copy of present data is the latest.
  integer(c_int32_t), private :: in_use
  common /gangway_module_in_use/ in_use
  bind(c) :: /gangway_module_in_use/

  logical, parameter :: gangway_offloads_statements = .true.

  interface
    ! From now on statements come after the work of all queues, whichever the stream belongs to.
    function cutensorExSetStream(stream) result(status) bind(c, name="gangway_set_statement_stream")
      use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
      integer(c_int64_t), value :: stream
      integer(c_int) :: status
    end function cutensorExSetStream
  end interface
end module cutensorex
