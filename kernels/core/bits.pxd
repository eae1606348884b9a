# Short integer types, bit sets and random numbers.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64
ctypedef int32_t i32
ctypedef int64_t i64

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int ks_lowest(unsigned __int64 x) { unsigned long i; _BitScanForward64(&i, x); return (int)i; }
    #else
    #define ks_lowest(x) __builtin_ctzll(x)
    #endif
    """
    int lowest "ks_lowest"(u64 bits) noexcept nogil  # index of the lowest set bit; bits != 0


cdef inline u64 bit(int index) noexcept nogil:
    return (<u64>1) << index


cdef inline int popcount(u64 bits) noexcept nogil:  # population count
    cdef int count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


cdef inline u64 mix64(u64 x) noexcept nogil:  # the SplitMix64 finalizer
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef inline u64 hash_words(const void* data, size_t words) noexcept nogil:
    cdef const u64* word = <const u64*>data
    cdef u64 total = 0, mixed
    cdef size_t i
    # The terms are independent, so the CPU can pipeline them.
    for i in range(words):
        mixed = (word[i] + (i + 1) * 0x9E3779B97F4A7C15ULL) * 0xD6E8FEB86659FD93ULL
        mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL
        total += mixed ^ (mixed >> 32)
    return mix64(total)


# A uniform integer in [0, limit). `stream` is the caller's SplitMix64 state.
cdef inline u32 random_below(u64* stream, u32 limit) noexcept nogil:
    stream[0] += 0x9E3779B97F4A7C15ULL
    return <u32>(((mix64(stream[0]) >> 32) * limit) >> 32)
