#include <stdio.h>

int main(void) {
    long total = 0, number;
    while (printf("Number: "), scanf("%ld", &number) == 1 && number != 0)
        total += number;
    printf("The total is %ld\n", total);
    return 0;
}
