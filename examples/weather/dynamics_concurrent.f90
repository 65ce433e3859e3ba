! The equations of motion by finite volumes, with do concurrent and no directives. The box is
! periodic in x, and has walls above and below.
module dynamics
  use atmosphere
  implicit none
  private
  public :: start_dynamics, take_step, sum_totals, finish_dynamics

  integer :: nx, nz
  real(dp) :: dx, dz
  real(dp), allocatable :: density_at_rest(:), face_density(:), face_pressure(:)
  real(dp), allocatable :: trial(:, :, :), flux(:, :, :), tendency(:, :, :)

contains

  subroutine start_dynamics(rest, q)
    type(profile), intent(in) :: rest
    real(dp), intent(in) :: q(:, :, :)

    nx = size(q, 1) - 4
    nz = size(q, 2) - 4
    dx = box_width / nx
    dz = box_height / nz
    density_at_rest = rest%density
    face_density = rest%face_density
    face_pressure = rest%face_pressure
    allocate (trial(-1:nx + 2, -1:nz + 2, variables), flux(0:nx, 0:nz, variables))
    allocate (tendency(nx, nz, variables))
  end subroutine

  subroutine finish_dynamics(q)
    real(dp), intent(inout) :: q(:, :, :)

    deallocate (trial, flux, tendency)
  end subroutine

  ! The directions take turns to go first, which keeps the splitting to second order.
  subroutine take_step(q, dt, x_first)
    real(dp), intent(inout) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp), intent(in) :: dt
    logical, intent(in) :: x_first

    call sweep(q, dt, x_first)
    call sweep(q, dt, .not. x_first)
  end subroutine

  ! Runge-Kutta in three stages, along one direction.
  subroutine sweep(q, dt, along_x)
    real(dp), intent(inout) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp), intent(in) :: dt
    logical, intent(in) :: along_x

    call find_tendency(q, dt, along_x)
    call make_trial(q, dt / 3)
    call find_tendency(trial, dt, along_x)
    call make_trial(q, dt / 2)
    call find_tendency(trial, dt, along_x)
    call add_tendency(q, dt)
  end subroutine

  subroutine find_tendency(q, dt, along_x)
    real(dp), intent(inout) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp), intent(in) :: dt
    logical, intent(in) :: along_x

    if (along_x) then
      call wrap_sides(q)
      call find_x_fluxes(q, damping * dx / (16 * dt))
      call find_x_tendency(1 / dx)
    else
      call mirror_walls(q)
      call find_z_fluxes(q, damping * dz / (16 * dt))
      call find_z_tendency(q, 1 / dz)
    end if
  end subroutine

  subroutine wrap_sides(q)
    real(dp), intent(inout) :: q(-1:nx + 2, -1:nz + 2, variables)
    integer :: k, v

    do concurrent (v = 1:variables, k = 1:nz)
      q(-1, k, v) = q(nx - 1, k, v)
      q(0, k, v) = q(nx, k, v)
      q(nx + 1, k, v) = q(1, k, v)
      q(nx + 2, k, v) = q(2, k, v)
    end do
  end subroutine

  ! With mirror images behind it, exactly no mass and no heat pass through a wall.
  subroutine mirror_walls(q)
    real(dp), intent(inout) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp) :: parity
    integer :: i, v

    do concurrent (v = 1:variables, i = 1:nx) local(parity)
      parity = merge(-1, 1, v == z_momentum)
      q(i, -1, v) = parity * q(i, 2, v)
      q(i, 0, v) = parity * q(i, 1, v)
      q(i, nz + 1, v) = parity * q(i, nz, v)
      q(i, nz + 2, v) = parity * q(i, nz - 1, v)
    end do
  end subroutine

  subroutine find_x_fluxes(q, hyperviscosity)
    real(dp), intent(in) :: q(-1:nx + 2, -1:nz + 2, variables), hyperviscosity
    real(dp) :: stencil(4), face(variables), smoothing(variables), u, density_theta
    integer :: i, k, v, s

    do concurrent (k = 1:nz, i = 0:nx) local(stencil, face, smoothing, u, density_theta)
      do v = 1, variables
        do s = 1, 4
          stencil(s) = q(i + s - 2, k, v)
        end do
        face(v) = face_value(stencil)
        smoothing(v) = hyperviscosity * third_difference(stencil)
      end do
      u = face(x_momentum) / (density_at_rest(k) + face(mass))
      density_theta = density_at_rest(k) * rest_theta + face(heat)
      flux(i, k, mass) = face(x_momentum) + smoothing(mass)
      flux(i, k, x_momentum) = u * face(x_momentum) + smoothing(x_momentum) + &
                               pressure(density_theta)
      flux(i, k, z_momentum) = u * face(z_momentum) + smoothing(z_momentum)
      flux(i, k, heat) = u * density_theta + smoothing(heat)
    end do
  end subroutine

  subroutine find_z_fluxes(q, hyperviscosity)
    real(dp), intent(in) :: q(-1:nx + 2, -1:nz + 2, variables), hyperviscosity
    real(dp) :: stencil(4), face(variables), smoothing(variables), w, density_theta
    integer :: i, k, v, s

    do concurrent (k = 0:nz, i = 1:nx) local(stencil, face, smoothing, w, density_theta)
      do v = 1, variables
        do s = 1, 4
          stencil(s) = q(i, k + s - 2, v)
        end do
        face(v) = face_value(stencil)
        smoothing(v) = hyperviscosity * third_difference(stencil)
      end do
      w = face(z_momentum) / (face_density(k) + face(mass))
      density_theta = face_density(k) * rest_theta + face(heat)
      flux(i, k, mass) = face(z_momentum) + smoothing(mass)
      flux(i, k, x_momentum) = w * face(x_momentum) + smoothing(x_momentum)
      flux(i, k, z_momentum) = w * face(z_momentum) + smoothing(z_momentum) + &
                               (pressure(density_theta) - face_pressure(k))
      flux(i, k, heat) = w * density_theta + smoothing(heat)
    end do
  end subroutine

  subroutine find_x_tendency(per_dx)
    real(dp), intent(in) :: per_dx
    integer :: i, k, v

    do concurrent (v = 1:variables, k = 1:nz, i = 1:nx)
      tendency(i, k, v) = (flux(i - 1, k, v) - flux(i, k, v)) * per_dx
    end do
  end subroutine

  subroutine find_z_tendency(q, per_dz)
    real(dp), intent(in) :: q(-1:nx + 2, -1:nz + 2, variables), per_dz
    integer :: i, k, v

    do concurrent (v = 1:variables, k = 1:nz, i = 1:nx)
      tendency(i, k, v) = (flux(i, k - 1, v) - flux(i, k, v)) * per_dz
      if (v == z_momentum) tendency(i, k, v) = tendency(i, k, v) - gravity * q(i, k, mass)
    end do
  end subroutine

  subroutine make_trial(q, dt)
    real(dp), intent(in) :: q(-1:nx + 2, -1:nz + 2, variables), dt
    integer :: i, k, v

    do concurrent (v = 1:variables, k = 1:nz, i = 1:nx)
      trial(i, k, v) = q(i, k, v) + dt * tendency(i, k, v)
    end do
  end subroutine

  subroutine add_tendency(q, dt)
    real(dp), intent(inout) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp), intent(in) :: dt
    integer :: i, k, v

    do concurrent (v = 1:variables, k = 1:nz, i = 1:nx)
      q(i, k, v) = q(i, k, v) + dt * tendency(i, k, v)
    end do
  end subroutine

  ! Means over the cells. The mass leaves out that of the state of rest, which would drown its
  ! changes in the sum's rounding. The energy is kinetic, internal and potential.
  subroutine sum_totals(q, extra_mass, energy)
    real(dp), intent(in) :: q(-1:nx + 2, -1:nz + 2, variables)
    real(dp), intent(out) :: extra_mass, energy
    real(dp) :: density
    integer :: i, k

    extra_mass = 0
    energy = 0
    do concurrent (k = 1:nz, i = 1:nx) local(density) reduce(+:extra_mass, energy)
      density = density_at_rest(k) + q(i, k, mass)
      extra_mass = extra_mass + q(i, k, mass)
      energy = energy + (q(i, k, x_momentum)**2 + q(i, k, z_momentum)**2) / (2 * density) + &
               cv / gas_constant * pressure(density_at_rest(k) * rest_theta + q(i, k, heat)) + &
               density * gravity * (k - 0.5_dp) * dz
    end do
    extra_mass = extra_mass / nx / nz
    energy = energy / nx / nz
  end subroutine
end module dynamics
