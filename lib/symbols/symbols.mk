# Kernel modules and .gnu_debugdata are compressed with xz.
ALL_LDLIBS += -llzma
