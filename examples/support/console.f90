! What the Fortran applications share: reading arguments, refusing bad ones, a progress line and a
! clock.
module console
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  implicit none
  private
  public :: set_usage, refuse, argument, whole_argument, real_argument, show_progress, seconds_now

  character(:), allocatable :: program_name, usage

contains

  subroutine set_usage(name, arguments)
    character(*), intent(in) :: name, arguments

    program_name = name
    usage = 'usage: ' // name // ' ' // arguments
  end subroutine

  subroutine refuse(reason)
    character(*), intent(in) :: reason

    write (error_unit, '(a, ": ", a, /, a)') program_name, reason, usage
    stop 1, quiet=.true.
  end subroutine

  function argument(position) result(text)
    integer, intent(in) :: position
    character(:), allocatable :: text
    integer :: length

    call get_command_argument(position, length=length)
    allocate (character(length) :: text)
    call get_command_argument(position, text)
  end function

  integer function whole_argument(position, name, lowest, highest) result(number)
    integer, intent(in) :: position, lowest, highest
    character(*), intent(in) :: name
    character(:), allocatable :: text
    character(40) :: range
    integer :: status

    text = argument(position)
    read (text, *, iostat=status) number
    if (status == 0 .and. verify(text, '0123456789') == 0) then
      if (number >= lowest .and. number <= highest) return
    end if
    write (range, '(i0, " to ", i0)') lowest, highest
    call refuse(name // " is '" // text // "'; it must be a whole number from " // trim(range))
  end function

  real(real64) function real_argument(position, name, highest) result(number)
    integer, intent(in) :: position, highest
    character(*), intent(in) :: name
    character(:), allocatable :: text
    character(20) :: limit
    integer :: status

    text = argument(position)
    read (text, *, iostat=status) number
    if (status == 0 .and. verify(text, '0123456789.eE+-') == 0) then
      if (number > 0 .and. number <= highest) return
    end if
    write (limit, '(i0)') highest
    call refuse(name // " is '" // text // "'; it must be a number above 0, up to " // trim(limit))
  end function

  ! A terminal's line is rewritten in place. Anything else gets at most ten lines.
  subroutine show_progress(unit_of_work, done, total)
    character(*), intent(in) :: unit_of_work
    integer, intent(in) :: done, total
    logical :: on_terminal

    on_terminal = isatty(error_unit)
    if (done < total .and. mod(done, 1 + (total - 1) / merge(100, 10, on_terminal)) /= 0) return
    write (error_unit, '(a, 1x, i0, " of ", i0, a)', advance='no') unit_of_work, done, total, &
      merge(achar(13), new_line('a'), on_terminal .and. done < total)
    flush (error_unit)
  end subroutine

  real(real64) function seconds_now()
    integer(int64) :: ticks, rate

    call system_clock(ticks, rate)
    seconds_now = real(ticks, real64) / real(rate, real64)
  end function
end module console
