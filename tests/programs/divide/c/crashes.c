// fails: segmentation fault
#include <stdio.h>

int ask(void) {
    int number;
    printf("Number? ");
    scanf("%d", &number);
    return number;
}

int main(void) {
    int a = ask(), b = ask();
    *(volatile int *)0 = a;
    printf("%d remainder %d\n", a / b, a % b);
}
