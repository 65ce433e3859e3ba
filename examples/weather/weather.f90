! A warm bubble rising through dry, compressible air: the command line, the time loop, the report
! and the picture.
program weather
  use atmosphere
  use console
  use dynamics
  implicit none

  integer, parameter :: largest_side = 20000
  type(profile) :: rest
  real(dp), allocatable :: q(:, :, :), warmth(:, :)
  real(dp) :: duration, extra_mass(2), energy(2), seconds
  integer :: nx, nz, steps, step, picture, status

  call read_arguments()
  allocate (q(-1:nx + 2, -1:nz + 2, variables), stat=status)
  if (status /= 0) call refuse('there is no memory for so many cells')
  rest = rest_profile(nz)
  call start_bubble(nx, nz, rest, q)

  call start_dynamics(rest, q)
  call sum_totals(q, extra_mass(1), energy(1))
  seconds = seconds_now()
  do step = 1, steps
    call take_step(q, duration / steps, x_first=mod(step, 2) == 1)
    call show_progress('step', step, steps)
  end do
  seconds = seconds_now() - seconds
  call sum_totals(q, extra_mass(2), energy(2))
  call finish_dynamics(q)

  warmth = warmth_of(nx, nz, rest, q)
  call report()
  if (command_argument_count() == 4) call draw()

contains

  subroutine read_arguments()
    character(300) :: reason

    call set_usage('weather', 'NX NZ SECONDS [PICTURE.ppm]')
    if (all(command_argument_count() /= [3, 4])) call refuse('it takes 3 or 4 arguments')
    nx = whole_argument(1, 'NX', 8, largest_side)
    nz = whole_argument(2, 'NZ', 8, largest_side)
    duration = real_argument(3, 'SECONDS', 100000)
    steps = ceiling(duration * fastest_signal / min(box_width / nx, box_height / nz))
    if (command_argument_count() < 4) return
    open (newunit=picture, file=argument(4), access='stream', action='write', status='replace', &
          iostat=status, iomsg=reason)
    if (status /= 0) call refuse(trim(reason))
  end subroutine

  subroutine report()
    real(dp) :: layers(nz), heights(nz)
    integer :: k

    layers = sum(max(warmth, 0.0_dp)**2, dim=1)
    heights = [((k - 0.5_dp) * box_height / nz, k = 1, nz)]
    print '(a, es9.2)', 'mass change    ', (extra_mass(2) - extra_mass(1)) / (sum(rest%density) / nz)
    print '(a, es9.2)', 'energy change  ', energy(2) / energy(1) - 1
    print '(a, f9.3, a)', 'bubble height  ', sum(layers * heights) / sum(layers), ' m'
    print '(a, f9.4, a, i0, a)', 'time           ', seconds, ' s for ', steps, ' steps'
  end subroutine

  ! White at rest, through orange to dark red at 2 K.
  subroutine draw()
    character(40) :: size_line
    real(dp) :: level
    integer :: i, k

    write (size_line, '(i0, 1x, i0, 1x, i0)') nx, nz, 255
    write (picture) 'P6 ' // trim(size_line) // new_line('a')
    do k = nz, 1, -1
      do i = 1, nx
        level = min(max(warmth(i, k) / 2, 0.0_dp), 1.0_dp)
        write (picture) char(nint(255 * [1 - 0.4_dp * level**2, 1 - level, (1 - level)**3]))
      end do
    end do
    close (picture)
  end subroutine
end program weather
