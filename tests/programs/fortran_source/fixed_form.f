! Fixed form: every sentinel, continuation marks, sequence numbers, tabs and labelled loops.
      PROGRAM FIXED
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      INCLUDE 'parts/sizes.inc'
      DIMENSION A(N,M), B(N,M), W(4)
      CHARACTER*8 TAG(N)
      DATA W /1.D0, 2*2.D0, 3.D0/
      F(U,V) = U*V + ALPHA
C$ACC ROUTINE(DOT) SEQ
      ALPHA = 2
C$ACC PARALLEL LOOP COLLAPSE(2) COPYOUT(                                OLD00010
C     A comment between the lines of a directive
C$ACC&  A,
*$ACC1  B)
      DO 10 J = 1, M                                                    OLD00020
      D O 1 0 I=1,N
         A(I,J) = F(DBLE(I),                                            OLD00030

     $      DBLE(J)) + 1 000
     0   B(I,J) = W(MOD(I,4) ! a comment
     !      + 1)
   10 CONTINUE
      S = 0
*$acc kernels
	DO 30, J = 1, M
	   DO 20 I = 1, N
	      IF (A(I,J)
	1         - 1014) 20, 15, 16
15	      S = S + 1000; GO TO 20
   16         S = S + B(I,J)
   20    END DO
   30 CONTINUE
c$acc end kernels
      PRINT *, NINT(S)
!$acc0parallel loop
      DO 50 I = 1, N
         TAG(I) = 'A!;'                                           // 'it
     +''s'
         DO 50 J = 1, M
            IF (I .EQ. J) GOTO 50
            DO50K = 1.5
            B(I,J) = B(I,J) + DO50K
   50 A(I,J) = A(I,J) + B(I,J)
!$ACC END PARALLEL LOOP
      PRINT *, NINT(SUM(A)), NINT(2 * SUM(B)), TAG(N)
C$ACC PARALLEL LOOP
      DO 60 I = 1, N
   60 SUMS(I) = DOT(M, A(I,1), N)
      INCLUDE 'parts/total.inc'
      PRINT *, NINT(S)
      END

      DOUBLE PRECISION FUNCTION DOT(N, X, INC)
C$ACC ROUTINE
      REAL*8 X(1)
      DOT = 0
      IF (N .LE. 0) GO TO 99
      DO 10 I = 1, N
   10 DOT = DOT + X(1 + (I-1)*INC) * I
   99 END
