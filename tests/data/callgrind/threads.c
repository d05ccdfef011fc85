#include <pthread.h>
#include <stddef.h>

static int leaf(int n)
{
	return n + 1;
}

static void *work(void *sum)
{
	for (int i = 0; i < 100; i++)
		*(int *)sum += leaf(i);
	return sum;
}

int main(void)
{
	pthread_t thread;
	int sum = 0;

	if (pthread_create(&thread, NULL, work, &sum) || pthread_join(thread, NULL))
		return 1;
	return work(&sum) == NULL;
}
