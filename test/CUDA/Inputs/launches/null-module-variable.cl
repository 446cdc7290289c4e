// Pointers of the program that start as null, in each way of writing that.
// LAUNCH: --arg 'i32[1]'
// PRINTS: arg 0: 4
global int *global volatile unset;
global int *global volatile narrowed = (global int *)(generic int *)0;
generic int *global volatile widened = (generic int *)(global int *)0;
global int *global volatile several[2];
kernel void count(global int *nulls) { *nulls = !unset + !narrowed + !widened + !several[1]; }
