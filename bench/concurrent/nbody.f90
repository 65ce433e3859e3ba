! All-pairs gravity with do concurrent, on assumed-shape arrays.
module nbody
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: n, passes
    real(sp) :: softening
    type(c_ptr) :: x, y, z, mass, ax, ay, az
  end type

contains

  subroutine accelerate(softening, x, y, z, mass, ax, ay, az)
    real(sp), intent(in) :: softening, x(:), y(:), z(:), mass(:)
    real(sp), intent(out) :: ax(:), ay(:), az(:)
    real(sp) :: sum_x, sum_y, sum_z, dx, dy, dz, inverse, pull
    integer :: i, j

    do concurrent (i = 1:size(x))
      sum_x = 0
      sum_y = 0
      sum_z = 0
      do concurrent (j = 1:size(x)) reduce(+:sum_x, sum_y, sum_z)
        dx = x(j) - x(i)
        dy = y(j) - y(i)
        dz = z(j) - z(i)
        inverse = 1 / sqrt(dx**2 + dy**2 + dz**2 + softening)
        pull = mass(j) * inverse * inverse * inverse
        sum_x = sum_x + pull * dx
        sum_y = sum_y + pull * dy
        sum_z = sum_z + pull * dz
      end do
      ax(i) = sum_x
      ay(i) = sum_y
      az(i) = sum_z
    end do
  end subroutine

  subroutine nbody_solve(bodies, watch) bind(c)
    type(problem), intent(in) :: bodies
    type(c_ptr), value :: watch
    real(sp), pointer :: x(:), y(:), z(:), mass(:), ax(:), ay(:), az(:)
    integer :: pass

    call c_f_pointer(bodies%x, x, [bodies%n])
    call c_f_pointer(bodies%y, y, [bodies%n])
    call c_f_pointer(bodies%z, z, [bodies%n])
    call c_f_pointer(bodies%mass, mass, [bodies%n])
    call c_f_pointer(bodies%ax, ax, [bodies%n])
    call c_f_pointer(bodies%ay, ay, [bodies%n])
    call c_f_pointer(bodies%az, az, [bodies%n])

    do while (next_repetition(watch))
      do pass = 1, bodies%passes
        call accelerate(bodies%softening, x, y, z, mass, ax, ay, az)
      end do
    end do
  end subroutine
end module nbody
