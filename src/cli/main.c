#include <stdio.h>

int main(void)
{
    puts("shale " SHALE_VERSION);
    return 0;
}
