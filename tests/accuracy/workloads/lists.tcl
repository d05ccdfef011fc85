# Lists, dictionaries and expressions.
proc main {} {
	for {set i 1} {$i < 150000} {incr i} {
		set x [expr {sin($i) * log($i) + pow($i, 0.3)}]
		dict lappend groups [format %.1f $x] $i
	}
	puts [llength [lsort [dict keys $groups]]]
}
main
