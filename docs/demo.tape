# Makes docs/demo.gif. It needs vhs, ttyd, ffmpeg and gifsicle. From the repository's root:
#   go build && vhs docs/demo.tape && gifsicle -b -O3 --lossy=30 --colors 200 docs/demo.gif
Output docs/demo.gif

Set Shell bash
Set Theme "Catppuccin Mocha"
Set FontFamily "DejaVu Sans Mono"
Set FontSize 14
Set LetterSpacing 0
Set Width 1100
Set Height 660
Set Padding 12
Set Framerate 8
Set CursorBlink false
Set WaitTimeout 60s

# vhs claims sixel but records none.
Env PERUSE_PREVIEW "blocks"
Env PERUSE_NO_MODEL "true"
Env COLORTERM "truecolor"

Hide
Type `PATH="$PWD:$PATH"; cd "$(mktemp -d)"; peruse demo --serve --port 8642 & shop=$!` Enter
Wait+Screen /The demo shop is at/
Type "peruse scan localhost:8642 --plain --max-steps 20; clear; peruse" Enter
Wait+Screen /just now/
Show

# The start screen
Sleep 1s
Type "localhost:8642"
Tab@250ms 2
Space Sleep 400ms Right Space Sleep 400ms Right Space Sleep 900ms
Enter
Hide
Wait+Screen /[1-9]\d* steps/
Show

# The group side by side, then one persona
Sleep 16s
Type "2"
Sleep 7s

# The report, and from a finding to its step
Type "q"
Hide
Wait+Screen /Verdict/
Show
Sleep 2500ms
Type "f"
Sleep 2s
Enter
Sleep 3s

Hide
Type "q"
Wait+Screen /Saved in/
Type "kill $shop" Enter
