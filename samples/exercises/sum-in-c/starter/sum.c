#include <stdio.h>

int main(void) {
    /* Your code goes here. */
    return 0;
}
