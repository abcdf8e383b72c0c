/* The kiln command. */
int main(void) { return 2; }
