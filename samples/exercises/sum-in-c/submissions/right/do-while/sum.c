#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[80];
    int sum = 0, n;
    do {
        fputs("Next (0 ends)? ", stdout);
        n = fgets(line, sizeof line, stdin) ? atoi(line) : 0;
        sum += n;
    } while (n);
    printf("Sum: %d", sum);
}
