/* SplitMix64: a whole random stream in one word, the same from the same seed on every machine. */
#pragma once

#include <stdint.h>

static inline uint64_t random_scramble(uint64_t bits)
{
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

static inline uint64_t random_next(uint64_t *stream)
{
	return random_scramble(*stream += 0x9e3779b97f4a7c15);
}

static inline int random_below(uint64_t *stream, int count)
{
	return (int)((random_next(stream) >> 32) * (uint32_t)count >> 32);
}
