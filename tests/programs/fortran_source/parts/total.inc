      S = 0
!$ACC PARALLEL LOOP REDUCTION(+:S)
      DO 70 I = 1, N
   70 S = S + SUMS(I)
