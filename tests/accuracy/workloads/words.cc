// Streams, strings and containers from the C++ library.
#include <cmath>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

int main()
{
	std::map<std::string, double> weights;

	for (int i = 1; i < 300000; i++) {
		std::ostringstream key;

		key << "a fairly long word " << i * 31 % 5003;
		weights[key.str()] += std::log(i) * std::cos(i);
	}
	std::cout << weights.size() << '\n';
	return 0;
}
