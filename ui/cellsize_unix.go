//go:build unix

package ui

import (
	"image"

	"golang.org/x/sys/unix"
)

// cellSize asks the kernel for the pixels in a cell, as xterm does not answer
// the query for them. It is zero if the terminal has not told the kernel.
func cellSize(fd uintptr) image.Point {
	size, err := unix.IoctlGetWinsize(int(fd), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return image.Point{}
	}
	return image.Pt(int(size.Xpixel/size.Col), int(size.Ypixel/size.Row))
}
