// fails: printed
#include <stdio.h>

int ask(void) {
    int number;
    printf("Number? ");
    scanf("%d", &number);
    return number;
}

int main(void) {
    int a = ask(), b = ask();
    printf("%d remainder %d\n", a / b, a - b);
}
