# Hints that make memory arrive sooner. Where a system has none, they do nothing.

cdef extern from *:
    """
    #if defined(__linux__)
    #include <sys/mman.h>
    #define prefer_huge_pages(start, size) madvise((void*)((uintptr_t)(start) & -4096), size, MADV_HUGEPAGE)
    #else
    #define prefer_huge_pages(start, size) ((void)0)
    #endif
    #if defined(__GNUC__)
    #define prefetch(address) __builtin_prefetch(address)
    #else
    #define prefetch(address) ((void)0)
    #endif
    """
    void prefer_huge_pages(const void* start, size_t size) noexcept nogil
    void prefetch(const void* address) noexcept nogil
