# Formatting, sorting, hashing and some floating point.
use strict;
use warnings;

my %seen;
for my $i (1 .. 250000) {
	my $key = sprintf '%.3f', sin($i) * exp($i % 7);
	$key =~ s/^-/m/;
	$seen{$key} += log $i;
}
print scalar(() = sort keys %seen), "\n";
