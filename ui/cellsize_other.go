//go:build !unix

package ui

import "image"

// cellSize is zero here: only the terminal's answer to a query tells.
func cellSize(uintptr) image.Point { return image.Point{} }
