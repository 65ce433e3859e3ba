use offers, renamed => first
type(cell) :: c
type(pair) :: p
!$acc kernels copy(c, c%links)
i = (table(i, 1) .plus. grow(1, b=i)) + len(word)
renamed = c%doubled() + real(unit, wide) + same + scale
c%links(i) = sum(table)
p = blank
call fill(1, second, step=1.0)
!$acc end kernels
end
