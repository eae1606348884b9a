"""The commands' exit statuses."""

DONE = 0
FALLS_SHORT = 1
BAD_INPUT = 2
# What a shell reports for a program that is ended by SIGINT, or by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141
