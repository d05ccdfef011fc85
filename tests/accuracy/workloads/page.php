<?php
// Regular expressions, XML and floating point.
$sum = 0;
for ($i = 1; $i < 50000; $i++) {
	$xml = new SimpleXMLElement("<a n='$i'><b>item $i</b></a>");
	$sum += strlen(preg_replace('/\d/', '#', (string) $xml->b));
	for ($j = 1; $j < 8; $j++)
		$sum += sin($i * $j) + log($i + $j);
}
echo $sum, "\n";
