// Types and enumerators that gcc takes and the analysis cannot read are refused, not guessed.
typedef _Decimal32 Money; // error: decimal
typedef _Float64x Wide;   // error: _Float64x
typedef Wide Real;
enum { THREE = (int)3.0dd }; // error: suffix

int main(void) {
    static int a[3];
    Money money = 5;
    Real real = 5;
#pragma acc serial
    a[0] = money;
#pragma acc serial
    a[1] = real;
#pragma acc serial
    a[2] = THREE;
    return a[0];
}
