! Pure procedures with no directive, for loops in another file.
module material
  implicit none
  integer :: offset = 0
  integer, allocatable :: table(:)
  type law
    integer :: slope
  contains
    procedure, non_overridable :: at
    procedure :: area
  end type
  interface
    pure module function squared(value)
      integer, intent(in) :: value
      integer :: squared
    end function
  end interface
contains
  elemental integer function looked_up(place)
    integer, intent(in) :: place
    looked_up = table(mod(place, size(table)) + 1) + offset
  end function

  pure integer function at(self, place)
    class(law), intent(in) :: self
    integer, intent(in) :: place
    at = self%slope*place
  end function

  pure integer function area(self, others)
    class(law), intent(in) :: self
    type(law), intent(in) :: others(:)
    integer :: i
    area = 0
    do concurrent (i=1:size(others)) reduce(+:area)
      area = area + self%slope*others(i)%slope
    end do
  end function
end module

submodule(material) material_bodies
contains
  module procedure squared
    squared = value*value
  end procedure
end submodule

pure subroutine split(whole, tens, ones)
  integer, intent(in) :: whole
  integer, intent(out) :: tens, ones
  tens = whole/10
  ones = mod(whole, 10)
end subroutine

pure subroutine note_seven(value, place)
  integer, intent(in) :: value
  integer, intent(inout) :: place
  if (value == 7) place = 70
end subroutine

pure real(10) function too_wide(value)
  real(10), intent(in) :: value
  too_wide = 2*value
end function

pure subroutine only_for_the_host(text)
  character(*), intent(out) :: text
  write (text, '(i0)') 5
end subroutine
