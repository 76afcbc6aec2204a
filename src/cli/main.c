#include <stdio.h>

int main(void)
{
    puts("shale");
    return 0;
}
