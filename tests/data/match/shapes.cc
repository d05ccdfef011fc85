// A program whose time is spread over templates, lambdas, operators and the standard library.
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace {
struct Shape {
	virtual ~Shape() = default;
	virtual double area() const = 0;
};

template <int Sides> struct Polygon : Shape {
	double side;
	explicit Polygon(double length) : side(length) {}
	double area() const override { return Sides * side * side / 4; }
};

double measure(int count)
{
	std::vector<std::unique_ptr<Shape>> shapes;
	for (int i = 0; i < count; i++) {
		shapes.push_back(std::make_unique<Polygon<3>>(i * 7919 % 1000));
		shapes.push_back(std::make_unique<Polygon<4>>(i * 104729 % 1000));
	}
	std::sort(shapes.begin(), shapes.end(), [](auto &a, auto &b) { return a->area() < b->area(); });
	return shapes.back()->area();
}

template <typename Map> size_t count_words(int count)
{
	Map seen;
	for (int i = 0; i < count; i++) {
		const std::string word = "w" + std::to_string(i * 31 % 5003);
		seen[word] += word.find_last_of("02468") == word.size() - 1;
	}
	return seen.size();
}
} // namespace

int main(int argc, char **argv)
{
	double sum = 0;
	for (int rounds = argc > 1 ? std::stoi(argv[1]) : 1; rounds > 0; rounds--)
		sum += measure(20000) + count_words<std::map<std::string, int>>(10000) +
		       count_words<std::unordered_map<std::string, int>>(10000);
	std::printf("%g\n", sum);
}
