# About `mb` megabytes of lprof_functions.csv, in which every row is another function.
BEGIN {
	srand(1)
	split("binary binary libmpi.so.12 libm.so.6 libc.so.6 kernel", modules)
	print "function_id;module;function_name;source_info;time_p;time_s;time_s_min;time_s_avg;" \
		"time_s_max;cov_deviation;time_deviation;nb_threads;cats;label_name;flops;"
	while (size < mb * 1e6) {
		name = sprintf("mesh::Stage%d::relax_%d(double const*, int)", ++id % 97, id)
		time = rand() ^ 8 * 20
		row = sprintf("%d;%s;%s;unit%d.cc:%d-%d;%.14g;%.14g;%.14g;%.14g;%.14g;0;0;%d;" \
			"\"0,0,0,0,0,0,0,0,0,100,0,0\";%s;;", id, modules[id % 6 + 1], name, id % 600,
			id % 900 + 1, id % 900 + 30, time / 7, time, time / 2, time, time * 2, 1 + id % 8, name)
		print row
		size += length(row) + 1
	}
}
