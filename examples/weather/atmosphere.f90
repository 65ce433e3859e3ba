! The box of dry air: its constants, its state of rest, and the warm bubble.
!
! The state is q(i, k, variable), with two cells of halo on each side. Density and heat (density
! times potential temperature) are kept as departures from the state of rest.
module atmosphere
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none

  integer, parameter :: mass = 1, x_momentum = 2, z_momentum = 3, heat = 4, variables = 4

  real(dp), parameter :: box_width = 20000, box_height = 10000 ! m
  real(dp), parameter :: gravity = 9.81_dp, cp = 1004, cv = 717, gas_constant = cp - cv
  real(dp), parameter :: ground_pressure = 1e5_dp, rest_theta = 300
  real(dp), parameter :: fastest_signal = 360 ! m/s: sound and wind

  ! A step removes this part of a wave that is two cells long.
  real(dp), parameter :: damping = 0.05_dp

  ! The state of rest. Face k is the top of cell k.
  type :: profile
    real(dp), allocatable :: density(:), face_density(:), face_pressure(:)
  end type

contains

  elemental real(dp) function pressure(density_theta)
    !$acc routine seq
    real(dp), intent(in) :: density_theta

    pressure = ground_pressure * (gas_constant / ground_pressure * density_theta)**(cp / cv)
  end function

  ! The value on the middle face of four cells, to fourth order, from their means.
  pure real(dp) function face_value(cells)
    !$acc routine seq
    real(dp), intent(in) :: cells(4)

    face_value = (7 * (cells(2) + cells(3)) - (cells(1) + cells(4))) * (1.0_dp / 12)
  end function

  pure real(dp) function third_difference(cells)
    !$acc routine seq
    real(dp), intent(in) :: cells(4)

    third_difference = (cells(4) - cells(1)) - 3 * (cells(3) - cells(2))
  end function

  ! Hydrostatic balance at a constant potential temperature.
  elemental real(dp) function rest_density(z)
    real(dp), intent(in) :: z
    real(dp) :: exner

    exner = 1 - gravity * z / (cp * rest_theta)
    rest_density = ground_pressure / (gas_constant * rest_theta) * exner**(cv / gas_constant)
  end function

  type(profile) function rest_profile(nz) result(rest)
    integer, intent(in) :: nz
    integer :: k

    allocate (rest%density(nz), rest%face_density(0:nz), rest%face_pressure(0:nz))
    rest%density(:) = rest_density([((k - 0.5_dp) * box_height / nz, k = 1, nz)])
    rest%face_density(:) = rest_density([(k * box_height / nz, k = 0, nz)])
    rest%face_pressure(:) = pressure(rest%face_density * rest_theta)
  end function

  ! A bubble of radius 2 km, 2 km up and 3 K warm at its middle, at the pressure of its surroundings.
  subroutine start_bubble(nx, nz, rest, q)
    integer, intent(in) :: nx, nz
    type(profile), intent(in) :: rest
    real(dp), intent(out) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp) :: x, z, warmth
    integer :: i, k

    q = 0
    do k = 1, nz
      do i = 1, nx
        x = (i - 0.5_dp) * box_width / nx - box_width / 2
        z = (k - 0.5_dp) * box_height / nz - 2000
        warmth = 3 * cos(acos(0.0_dp) * min(hypot(x, z) / 2000, 1.0_dp))**2
        q(i, k, mass) = -rest%density(k) * warmth / (rest_theta + warmth)
      end do
    end do
  end subroutine

  ! The potential temperature above that of rest, in K.
  function warmth_of(nx, nz, rest, q) result(warmth)
    integer, intent(in) :: nx, nz
    type(profile), intent(in) :: rest
    real(dp), intent(in) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp), allocatable :: warmth(:, :)
    integer :: k

    allocate (warmth(nx, nz))
    do k = 1, nz
      warmth(:, k) = (q(1:nx, k, heat) - rest_theta * q(1:nx, k, mass)) / &
                     (rest%density(k) + q(1:nx, k, mass))
    end do
  end function
end module atmosphere
