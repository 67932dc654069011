#include <stdio.h>

int main(void) {
    int total = 0, last = 0, number;
    while (printf("Number: "), scanf("%d", &number) == 1 && number != 0) {
        total += last;
        last = number;
    }
    printf("The total is %d\n", total);
}
