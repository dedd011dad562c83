// Package stats sums up a benchmark's samples, of which there must be at least one.
package stats

import (
	"fmt"
	"math"
	"slices"
)

// Median is the middle value, or the mean of the middle two.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Sum adds the values up.
func Sum(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

// Mean is the arithmetic mean.
func Mean(values []float64) float64 { return Sum(values) / float64(len(values)) }

// GeometricMean is the mean in which a doubling of any value weighs the same.
func GeometricMean(values []float64) float64 { return math.Exp(Mean(Each(values, math.Log))) }

// Each takes one measure of every item.
func Each[T any](items []T, measure func(T) float64) []float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = measure(item)
	}
	return values
}

// Spread words the median, with the least and greatest where they differ.
func Spread(values []float64, word func(float64) string) string {
	least, greatest := word(slices.Min(values)), word(slices.Max(values))
	if least == greatest {
		return least
	}
	return fmt.Sprintf("%s (%s to %s)", word(Median(values)), least, greatest)
}
